"""Times mrclean beside other tools and against itself, and prints Markdown tables.

A cell holds the median wall time and the peak memory of the largest process. A missed target is
marked. The exit status is 1 only if a command fails or two outputs disagree. Inputs are generated
once, into $XDG_CACHE_HOME/mrclean/bench (by default under ~/.cache), which is safe to delete.
"""

import argparse
import os
import platform
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from inputs import Store
from race import Failure, Track
from serial_work import SERIAL_TABLE
from tables import JOBS, MB, Plan, Row
from tables import TABLES as TIMED_TABLES

TABLES = TIMED_TABLES | {"serial": SERIAL_TABLE}
USUAL_TABLES = ("peers", "self", "serial")

PEER_VERSIONS = {
    "DuckDB": ["duckdb", "--version"],
    "Polars": ["python3", "-c", "import polars; print(polars.__version__)"],
    "tsv-utils": ["tsv-uniq", "--version"],
    "coreutils": ["sort", "--version"],
    "grep": ["grep", "--version"],
    "mawk": ["mawk", "-W", "version"],
    "jq": ["jq", "--version"],
}


def size(text: str) -> int:
    match = re.fullmatch(r"(\d+(?:\.\d+)?)([MG])B?", text.upper())
    if not match or (count := round(float(match[1]) * (MB if match[2] == "M" else 1000 * MB))) < MB:
        raise argparse.ArgumentTypeError("give a size of at least 1M, such as 50M or 1.5G")
    return count


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("./dev bench", description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("jobs", nargs="*", metavar="JOB", help=f"default: all of {', '.join(JOBS)}")
    add(
        "--table",
        action="append",
        choices=TABLES,
        help=f"repeatable; default: {', '.join(USUAL_TABLES)}",
    )
    add(
        "--size",
        type=size,
        default="500M",
        help="of each input, halved for an everyday job; default: %(default)s",
    )
    add("--seed", type=int, default=1, help="default: %(default)s")
    add("--rounds", type=int, default=3, help="default: %(default)s")
    add("--binary", type=Path, help="time this mrclean, and build none")
    add("--no-peers", action="store_true", help="run only mrclean")
    add(
        "--slow-peers", action="store_true", help="also run qsv, and Unix tools on bike and weather"
    )
    add("--large", action="store_true", help="also run bike --memory 64M at ten times the size")
    # ./dev supplies these two.
    add("--cache", type=Path, required=True, help=argparse.SUPPRESS)
    add("--build", type=Path, required=True, help=argparse.SUPPRESS)
    options = parser.parse_intermixed_args()
    if unknown := [job for job in options.jobs if job not in JOBS]:
        parser.error(f"no job is called {unknown[0]}; choose from {', '.join(JOBS)}")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    options.binary = (options.binary or options.build / "mrclean").resolve()
    if not os.access(options.binary, os.X_OK):
        parser.error(f"cannot run {options.binary}")
    return options


def version(command: Sequence[str]) -> str:
    match = re.search(
        r"\d+(\.\d+)+", subprocess.run(command, capture_output=True, text=True).stdout
    )
    return match[0] if match else "(unknown version)"


def describe(plan: Plan) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    tools = {"mrclean": [str(plan.track.binary), "--version"]} | (
        PEER_VERSIONS if plan.peers else {}
    )
    return (
        f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores, "
        f"{memory:.0f} GiB, {platform.system()} {platform.release()}.\n"
        f"{', '.join(f'{name} {version(command)}' for name, command in tools.items())}.\n"
        f"Inputs of {plan.size / MB:,.0f} MB, seed {plan.seed}. "
        f"Median wall time of {plan.track.rounds}, and peak memory."
    )


def markdown(header: Row, rows: Sequence[Row]) -> str:
    widths = [max(3, *map(len, column)) for column in zip(header, *rows, strict=True)]
    rule = ["-" * width for width in widths]
    lines = (" | ".join(map(str.ljust, row, widths)) for row in (header, rule, *rows))
    return "\n".join(f"| {line} |" for line in lines)


def main() -> int:
    options = parse_options()
    cache = options.cache.resolve()
    cache.mkdir(parents=True, exist_ok=True)
    store = Store(cache / "inputs", options.build / "tests/bench_generate")
    status = 0
    with tempfile.TemporaryDirectory(prefix="outputs-", dir=cache) as scratch:
        track = Track(store, Path(scratch), options.binary, options.rounds)
        plan = Plan(
            track,
            options.build / "tests/bench_relay",
            options.size,
            options.seed,
            peers=not options.no_peers,
            slow_peers=options.slow_peers,
            large=options.large,
        )
        sections = [describe(plan)]
        for table in (TABLES[name] for name in options.table or USUAL_TABLES):
            rows: list[Row] = []
            for job in options.jobs or JOBS:
                try:
                    rows.extend(table.rows(plan, job))
                except Failure as failure:
                    print(f"bench: {failure}", file=sys.stderr)
                    rows.append([job, "**FAILED**"] + [""] * (len(table.header) - 2))
                    status = 1
            if rows:
                sections += [f"### {table.title}", markdown(table.header, rows)]
    print("\n\n".join(sections))
    return status


if __name__ == "__main__":
    sys.exit(main())
