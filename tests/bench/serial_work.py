"""The table of the CPU time that more threads could not share, as mrclean's -v measures it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from race import Failure
from tables import JOBS, Plan, Row, Table

_SHARES = re.compile(r"serial ([\d.]+)%, writing ([\d.]+)%, reading a stream ([\d.]+)%")
_MOST_SERIAL_PERCENT = 5
_MANY_CORES = 16


def _rows(plan: Plan, name: str) -> Iterator[Row]:
    job = JOBS[name]
    source = job.input(plan.size, plan.seed)
    # One thread, so that no share holds the kernel's spinning on a lock.
    command = replace(job.mrclean, text=job.mrclean.text.replace(" -o out", " -v -j1 -o out"))
    shares = _SHARES.search(plan.track.said_by(name, command, source))
    if not shares:
        raise Failure(f"{name}: -v printed no shares")
    serial, writing, streaming = map(float, shares.groups())
    gain = 100 / max(serial, writing, streaming, 100 / _MANY_CORES)
    verdict = "ok" if serial <= _MOST_SERIAL_PERCENT else "**MISS**"
    percents = (f"{share:.1f}%" for share in (serial, writing, streaming))
    yield name, *percents, f"{gain:.1f}x", f"≤ {_MOST_SERIAL_PERCENT}%", verdict


SERIAL_TABLE = Table(
    "Shares of the CPU time that take turns",
    (
        "job",
        "serial",
        "writing",
        "reading a stream",
        f"most gain on {_MANY_CORES} cores, estimated",
        "target for serial",
        "",
    ),
    _rows,
)
