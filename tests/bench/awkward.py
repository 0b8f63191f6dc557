"""Awkward input at two sizes: its time, its peak memory and its peak spill."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from race import Failure

MB = 10**6


@dataclass(frozen=True)
class Case:
    """Bash texts. `make` writes the input at a scale $N of 1 or 10; `run` calls mrclean as m."""

    name: str
    make: str
    run: str
    status: int = 0


# rows COUNT AWK_TEXT... prints that for each i from 1 to COUNT. noise is hard to compress.
PRELUDE = r"""
m() { command time --format=%M --output=peak "$MRCLEAN" "$@"; }
rows() { mawk "BEGIN { for (i = 1; i <= $1; i++) print ${*:2} }"; }
noise() { head -c $(($1 * $2 * 3 / 4)) /dev/urandom | base64 -w "$2"; }
"""

_GROUPS = r"""
    { echo key,n,price,day; rows $((N * 550000)) '"u-" 1000000 + i * 7919 %' $((N * 500000)) \
      '"," i % 97 "," i % 1000 "." i % 89 ",2024-01-" 10 + i % 19'; } >in.csv
"""
_FIVE = "--group key --agg 'count(),sum(n),mean(price),min(price),last(day)'"
_LONG = "{ echo id,t; noise 19 $((N * 1500000)) | cat -n | tr -d ' ' | tr '\t' ,; } >in.csv"
_BIKE = '"$GENERATE" bike $((N * 20000000)) 1'

CASES = (
    Case(
        "a file that shrinks, with `--encoding`",
        "rows $((N * 1000000)) '\"1234567,\" i' >in.csv",
        "m run in.csv --encoding gb18030 | { head -c 1 >/dev/null; : >in.csv; cat >/dev/null; }",
        1,
    ),
    Case(
        "SIGTERM just after publishing",
        '{ echo k; seq $((N * 2000)); } >in.csv; "$MRCLEAN" run -q in.csv --split-by k -o out',
        "was=$(stat -c%i out); m run in.csv --top 3 --split-by k -o out & "
        'while [ "$(stat -c%i out)" = "$was" ]; do :; done; '
        "pkill -nx mrclean -s 0 || true; wait $!",
    ),
    Case(
        "a lookup with one 10 KB value, `--memory 8M`",
        "printf 'id,text\\n1,%010000d\\n' 0 >t.csv; { echo id; rows $((N * 30000)) 1; } >in.csv",
        "m run in.csv --lookup t.csv:id --memory 8M >/dev/null",
    ),
    Case(
        "a join of up to 2 GB with 2 GB, `--memory 256M`",
        '"$GENERATE" sales $((N * 200000000)) 1 >in.csv; '
        '"$GENERATE" parcels $((N * 200000000)) 1 >in-parcels.csv',
        "m run in.csv --join in-parcels.csv:id --memory 256M >/dev/null",
    ),
    Case(
        "up to 100,000 columns",
        "{ seq -f c%g $((N * 10000)) | paste -sd,; seq $((N * 10000)) | paste -sd,; } >in.csv",
        "m run in.csv --sort '*' --to jsonl -o out",
    ),
    *(
        Case(
            f"up to 5 M groups, `--memory {size}`",
            _GROUPS,
            f"m run in.csv {_FIVE} --memory {size} -o out",
        )
        for size in ("64M", "8M")
    ),
    Case(
        "short rows, sorted, `--memory 8M`",
        "{ echo n; rows $((N * 2000000)) 'i * 7919 % 1000003'; } >in.csv",
        "m run in.csv --sort n --memory 8M -o out",
    ),
    Case(
        "rows of one digit, in a window, `--memory 8M`",
        "{ echo n; rows $((N * 1000000)) 'int(rand() * 10)'; } >in.csv",
        "m run in.csv --window 'c=count()' --over n --memory 8M -o out",
    ),
    Case(
        "100 KB rows, `--dedupe '*' --memory 8M`",
        "{ echo t; noise $((N * 280)) 100000; } >in.csv",
        "m run in.csv --dedupe '*' --memory 8M -o out",
    ),
    Case("19 rows of up to 15 MB, sorted", _LONG, "m run in.csv --sort t --memory 8M -o out"),
    Case("the same, grouped", _LONG, "m run in.csv --group t --agg 'count()' --memory 8M -o out"),
    Case(
        "a lookup table of up to 17 MB",
        "{ echo id,name; rows $((N * 60000)) 'i \",a name of some length\"'; } >t.csv; printf 'id\\n5\\n' >in.csv",
        "m run in.csv --lookup t.csv:id --memory 8M -o out",
    ),
    Case(
        "`--skip` of nearly all lines, from a pipe",
        "rows $((N * 1000000)) 'i \",some text to pass over\"' >in.csv",
        "cat in.csv | m run --no-header --skip $((N * 1000000 - 5)) --memory 8M -o out",
    ),
    Case(
        "up to 50,000 empty files",
        "mkdir in; (cd in; seq $((N * 5000)) | xargs touch; printf 'a,b\\n1,2\\n' >z.csv)",
        "m run in --memory 8M -o out",
    ),
    Case(
        "`zstd --long=31`, `--memory 8M`",
        "rows $((N * 2000000)) '\"a line, number \" i' | zstd -q -1 --long=31 >in.zst",
        "m lines in.zst --memory 8M -o out",
        1,
    ),
    Case(
        "a sort under `ulimit -v 100000`",
        f"{_BIKE} >in.tsv",
        "ulimit -v 100000; m run in.tsv --no-header --sort c5 -o out",
    ),
    Case(
        "up to 300 MB of blank lines, in gzip",
        "{ echo a,b; head -c $((N * 30000000)) /dev/zero | tr '\\0' '\\n'; echo 1,2; } | gzip -1 >in.gz",
        "m run in.gz --memory 8M -o out",
    ),
    Case(
        "a line feed in a file's name",
        "{ echo a,b; rows $((N * 1000000)) 'i \",1\"'; echo 3; } >$'in\\nread 9.csv'",
        'm run in* -o out 2>&1 | test "$(grep -c ^read)" = 1',
    ),
    Case(
        "bike: every row bad, with `--rejects`",
        f"{_BIKE} | sed 's|/2017 |/20?7 |' >in.tsv",
        "m bike in.tsv --rejects rejects --max-rejects 100% -o out",
    ),
    Case(
        "bike: a quote on every line",
        f"{_BIKE} | sed 's/ St at /\" St at /' >in.tsv",
        "m bike in.tsv -o out",
    ),
    Case("bike: up to 100,000 cities", f"{_BIKE} $((N * 10000)) >in.tsv", "m bike in.tsv -o out"),
    Case(
        "ncdc: up to 20,000 gzip files",
        'mkdir in; "$GENERATE" ncdc $((N * 20000000)) 1 | split -a 5 -l 75 - in/; gzip -1r in',
        "m ncdc in -o out",
    ),
)


def _spilled(folder: Path) -> int:
    """The disk that processes hold in spill files of this folder, which have no names."""
    total = 0
    for name in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError):
            if Path("/proc", name, "comm").read_text() != "mrclean\n":
                continue
            for link in Path("/proc", name, "fd").iterdir():
                with suppress(OSError):
                    if os.readlink(link).startswith(f"{folder}/.mrclean-spill"):
                        total += link.stat().st_blocks * 512
    return total


def _measure(case: Case, scale: int, programs: dict[str, str], scratch: Path) -> str:
    with tempfile.TemporaryDirectory(dir=scratch) as name:
        folder = Path(name)
        settings = os.environ | programs | {"N": str(scale), "TMPDIR": name}
        shell = ["bash", "-euo", "pipefail", "-c"]
        subprocess.run([*shell, PRELUDE + case.make], cwd=folder, env=settings, check=True)
        size = sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
        os.sync()
        spill, start = 0, time.perf_counter()
        with (folder / "said").open("w") as said:
            run = subprocess.Popen(
                [*shell, PRELUDE + case.run],
                cwd=folder,
                env=settings,
                stderr=said,
                start_new_session=True,
            )
            while run.poll() is None:
                spill = max(spill, _spilled(folder))
                with suppress(subprocess.TimeoutExpired):
                    run.wait(0.03)
        seconds = time.perf_counter() - start
        if run.returncode != case.status:
            raise Failure(
                f"{case.name} ended with status {run.returncode}\n{(folder / 'said').read_text()}"
            )
        peak = int((folder / "peak").read_text().split()[-1]) * 1024
    print(f"{case.name}, {scale}x: {seconds:.2f} s", file=sys.stderr)
    return f"{size / MB:,.1f} MB: {seconds:.2f} s, {peak / MB:,.0f} MB, {spill / MB:,.0f} MB"


def rows(binary: Path, generator: Path, scratch: Path) -> Iterator[tuple[str, ...]]:
    programs = {"MRCLEAN": str(binary), "GENERATE": str(generator.resolve())}
    for case in CASES:
        yield (
            case.name,
            str(case.status),
            *(_measure(case, scale, programs, scratch) for scale in (1, 10)),
        )
