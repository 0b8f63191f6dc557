"""Runs the ```console blocks of the manual: docs_test.py MRCLEAN [PAGE...]

A page is one bash session, in a new folder with a copy of testdata/. A line that starts with "$ "
is a command, which goes on for as long as bash wants more. The lines after it are its standard
output and then its standard error. The account's summary counts only where the page shows it.
"""

import difflib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^( *)```console\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
SUMMARY = re.compile(r"^read \d+ (\+ added \d+ )?= written .*\n(  .*\n)*", re.MULTILINE)


@dataclass
class Example:
    line: int
    command: str
    shown: str = ""


def is_whole(command):
    if command.endswith("\\\n"):
        return False
    # An open here-document is only a warning.
    check = subprocess.run(["bash", "-n"], input=command.encode(), capture_output=True)
    return check.returncode == 0 and not check.stderr


def examples_in(page):
    text = page.read_text(encoding="utf-8")
    for block in BLOCK.finditer(text):
        first_line = text.count("\n", 0, block.start(2)) + 1
        lines = enumerate(textwrap.dedent(block[2]).splitlines(keepends=True), first_line)
        examples = []
        for number, line in lines:
            if line.startswith("$ "):
                command = line[2:]
                while not is_whole(command):
                    if (more := next(lines, None)) is None:
                        sys.exit(f"{page}:{number}: bash cannot read this command to its end")
                    command += more[1]
                examples.append(Example(number, command))
            elif examples:
                examples[-1].shown += line
            else:
                sys.exit(f"{page}:{number}: a console block must begin with '$ '")
        yield from examples


def run(examples, mrclean):
    """Returns what each example printed."""
    with tempfile.TemporaryDirectory() as name:
        top = Path(name)
        shutil.copytree(ROOT / "testdata", top / "work/testdata")
        (top / "bin").mkdir()
        (top / "bin/mrclean").symlink_to(mrclean)
        script = "".join(
            f'{{ {example.command}}} >"$PRINTED/{i}.out" 2>"$PRINTED/{i}.err"\n'
            for i, example in enumerate(examples)
        )
        (top / "page.sh").write_text(script, encoding="utf-8")
        path = f"{top}/bin:{os.environ['PATH']}"
        subprocess.run(
            ["bash", top / "page.sh"],
            cwd=top / "work",
            env=os.environ | {"PATH": path, "LC_ALL": "C.UTF-8", "PRINTED": name},
            stdin=subprocess.DEVNULL,
        )
        printed = []
        for i, example in enumerate(examples):
            out, err = (
                (top / f"{i}.{stream}").read_bytes().decode(errors="backslashreplace")
                for stream in ("out", "err")
            )
            printed.append(out + (err if SUMMARY.search(example.shown) else SUMMARY.sub("", err)))
        return printed


def main():
    mrclean = Path(sys.argv[1]).resolve()
    pages = [Path(name) for name in sys.argv[2:]]
    count = failures = 0
    for page in pages or sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")]):
        examples = list(examples_in(page))
        count += len(examples)
        for example, printed in zip(examples, run(examples, mrclean), strict=True):
            if printed != example.shown:
                failures += 1
                print(f"{page}:{example.line}: $ {example.command}", end="")
                sides = (text.split("\n") for text in (example.shown, printed))
                print(*difflib.unified_diff(*sides, "shown", "printed", lineterm=""), sep="\n")
    print(f"{count} examples, {failures} failed")
    return 1 if failures or not count else 0


if __name__ == "__main__":
    sys.exit(main())
