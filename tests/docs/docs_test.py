"""Runs the ```console blocks of the manual: docs_test.py MRCLEAN [PAGE...]

A page is one bash session, in a new folder with a copy of testdata/. A line that starts with "$ "
is a command, which goes on for as long as bash wants more. The lines after it are its standard
output and then its standard error. The account's summary counts only where the page shows it.

Every command must end with status 0, also within a list or a pipeline. An example that is meant to
fail shows its status, as in `mrclean ... || echo "status $?"`.

Each page's links to other files, and to their headings, must also lead somewhere.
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
FENCE = re.compile(r"^ *```.*?^ *```$", re.MULTILINE | re.DOTALL)
HEADING = re.compile(r"^#+ (.*)$", re.MULTILINE)
LINK = re.compile(r'\]\(([^):]+)\)|<img src="([^":]+)"')

# Bash runs the ERR trap after each command that fails, unless || or the like tests its status.
PREAMBLE = """set -o errtrace -o pipefail
trap 'echo "$?" >"$PRINTED/$EXAMPLE.status"' ERR
"""


@dataclass
class Example:
    line: int
    command: str
    shown: str = ""


@dataclass
class Result:
    printed: str
    status: int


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


def result_of(example, stem):
    """Reads the files that the example has left at the path `stem`."""
    out, err = (
        stem.with_suffix(suffix).read_bytes().decode(errors="backslashreplace")
        for suffix in (".out", ".err")
    )
    if not SUMMARY.search(example.shown):
        err = SUMMARY.sub("", err)
    status = stem.with_suffix(".status")
    return Result(out + err, int(status.read_text()) if status.exists() else 0)


def run(examples, mrclean):
    with tempfile.TemporaryDirectory() as name:
        top = Path(name)
        shutil.copytree(ROOT / "testdata", top / "work/testdata")
        (top / "bin").mkdir()
        (top / "bin/mrclean").symlink_to(mrclean)
        script = PREAMBLE + "".join(
            f'EXAMPLE={i}\n{{ {example.command}}} >"$PRINTED/{i}.out" 2>"$PRINTED/{i}.err"\n'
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
        return [result_of(example, top / str(i)) for i, example in enumerate(examples)]


def report_failure(page, example, result):
    print(f"{page}:{example.line}: $ {example.command}", end="")
    if result.status != 0:
        print(f"a command ended with status {result.status}")
    sides = (text.split("\n") for text in (example.shown, result.printed))
    print(*difflib.unified_diff(*sides, "shown", "printed", lineterm=""), sep="\n")


def prose_of(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def anchors_in(page):
    """Returns the names that GitHub gives to the page's headings."""
    headings = HEADING.findall(prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links_in(page):
    for match in LINK.finditer(prose_of(page)):
        link = match[1] or match[2]
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors_in(target)):
            yield link


def main():
    mrclean = Path(sys.argv[1]).resolve()
    pages = [Path(name) for name in sys.argv[2:]]
    count = failures = 0
    for page in pages or sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]):
        examples = list(examples_in(page))
        count += len(examples)
        for example, result in zip(examples, run(examples, mrclean), strict=True):
            if result != Result(example.shown, 0):
                failures += 1
                report_failure(page, example, result)
        for link in broken_links_in(page):
            failures += 1
            print(f"{page}: the link to {link} leads nowhere")
    print(f"{count} examples, {failures} failed")
    return 1 if failures or not count else 0


if __name__ == "__main__":
    sys.exit(main())
