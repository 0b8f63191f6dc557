"""What is measured for each table, and the target that stands beside each figure."""

import shlex
import statistics
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import awkward
from everyday import EVERYDAY
from exports import EXPORTS
from files import FILE_JOBS
from inputs import Input
from jobs import CLASSIC, PEERS, mrclean
from race import Command, Result, Track

JOBS = CLASSIC | EVERYDAY | EXPORTS | FILE_JOBS
RACED_EVERYDAY = [name for name, job in JOBS.items() if job.is_everyday and job.peers]
TASKS = ("bike", "weather", "lines", "ncdc", "phone")
MB = 10**6
# The manual allows --memory, 16 MB, and 4 MB for each thread.
_BOUND_AT_64M = 64 + 16 + 64 * 4
Row = Sequence[str]


@dataclass(frozen=True)
class Plan:
    track: Track
    relay: Path
    size: int
    seed: int
    peers: bool
    slow_peers: bool
    large: bool
    everyday_ratios: list[float] = field(default_factory=list)

    def input(self, kind: str) -> Input:
        return Input(kind, self.size, self.seed)


@dataclass(frozen=True)
class Table:
    title: str
    header: Row
    rows: Callable[[Plan, str], Iterator[Row]]  # for one job


def _cost(result: Result) -> str:
    return f"{result.seconds:.2f} s, {result.peak_bytes / MB:,.0f} MB"


def _at_least(figure: float, target: float) -> Row:
    return f"{figure:.2f}x", f"≥ {target:g}x", "ok" if figure >= target else "**MISS**"


def _at_most(figure: float, target: float, unit: str = "x") -> Row:
    shown = f"{figure:.2f}" if unit == "x" else f"{figure:.1f}"
    return shown + unit, f"≤ {target:g}{unit}", "ok" if figure <= target else "**MISS**"


def _peer_rows(plan: Plan, name: str) -> Iterator[Row]:
    job = JOBS[name]
    commands = {"mrclean": job.mrclean}
    if plan.peers:
        commands |= job.peers
        commands |= job.slow_peers if plan.slow_peers else {}
    source = job.input(plan.size, plan.seed)
    results = plan.track.race(name, {tool: (command, source) for tool, command in commands.items()})
    costs = [_cost(results[tool]) if tool in results else "" for tool in ("mrclean", *PEERS)]
    ours = results.pop("mrclean")
    verdict: Row = ("", "", "")
    if results:
        fastest = min(result.seconds for result in results.values())
        verdict = _at_least(fastest / ours.seconds, job.least)
        if job.is_everyday:
            plan.everyday_ratios.append(fastest / ours.seconds)
    yield name, *costs, *verdict, f"{job.aim:g}x"
    if name == RACED_EVERYDAY[-1] and len(plan.everyday_ratios) == len(RACED_EVERYDAY):
        mean = statistics.geometric_mean(plan.everyday_ratios)
        yield "everyday jobs, geometric mean", *[""] * len(costs), *_at_least(mean, 4), "5x"


def _against(name: str, result: Result, base: Result) -> Row:
    return name, _cost(result), _cost(base)


def _thread_rows(plan: Plan, name: str, task: str, source: Input) -> Iterator[Row]:
    runners = {threads: (mrclean(f"{task} in {threads}"), source) for threads in ("-j1", "-j2")}
    one, two = plan.track.race(name, runners).values()
    speed_up = _at_least(one.seconds / two.seconds, 1.7)
    yield *_against(f"{name}: speed of `-j2` over `-j1`", two, one), *speed_up


def _spill_rows(plan: Plan, size: int, in_memory: Result) -> Iterator[Row]:
    name = f"bike, {size / MB:,.0f} MB with `--memory 64M`"
    runners = {"spilling": (mrclean("bike in --memory 64M"), Input("bike", size, plan.seed))}
    if size == plan.size:
        runners["in memory"] = (JOBS["bike"].mrclean, plan.input("bike"))
    results = plan.track.race(name, runners)
    spilling, base = results["spilling"], results.get("in memory", in_memory)
    slowdown = spilling.seconds_per_byte / base.seconds_per_byte
    yield *_against(f"{name}: time per byte over in memory", spilling, base), *_at_most(slowdown, 3)
    yield f"{name}: peak", _cost(spilling), "", *_at_most(spilling.peak_bytes / MB, 96, " MB")


def _self_rows(plan: Plan, task: str) -> Iterator[Row]:
    if task not in TASKS:
        return
    plain, command = plan.input(task), JOBS[task].mrclean
    relay = shlex.quote(str(plan.relay))
    runners = {
        "file": (command, plain),
        "pipe from cat": (Command(f"cat in | {mrclean(task).text}"), plain),
        "pipe from splice": (Command(f"{relay} <in | {mrclean(task).text}"), plain),
        "CRLF": (command, replace(plain, rewrite="crlf")),
    }
    if task in ("bike", "phone"):
        runners["quoted TSV"] = (command, replace(plain, rewrite="quoted"))
        runners["quoted CSV"] = (command, replace(plain, rewrite="quoted-csv"))
    results = plan.track.race(task, runners)
    base = results.pop("file")
    for form, result in results.items():
        slowdown = _at_most(result.seconds_per_byte / base.seconds_per_byte, 1.5)
        yield *_against(f"{task}, {form}: time per byte over plain file", result, base), *slowdown
    unread = {"cat alone": (Command(f"cat in | {relay} >/dev/null; touch out"), plain)}
    (floor,) = plan.track.race(task, unread, same_output=False).values()
    name = f"{task}: cat's pipe into a reader that does nothing, over plain file"
    yield *_against(name, floor, base), f"{floor.seconds / base.seconds:.2f}x", "", ""

    if task in ("bike", "weather"):
        share = _at_most(base.peak_bytes / base.input_bytes, 1.2)
        yield f"{task}: peak over input size", _cost(base), "", *share
        yield from _thread_rows(plan, task, task, plain)
    else:
        yield f"{task}: peak", _cost(base), "", *_at_most(base.peak_bytes / MB, 32, " MB")
    if task == "bike":
        yield from _thread_rows(plan, "bike, one city", task, replace(plain, cities=1))
        for size in (plan.size, 10 * plan.size) if plan.large else (plan.size,):
            yield from _spill_rows(plan, size, base)

    seconds = plan.track.seconds_to_start([task], replace(plain, size=10_000, lines=10))
    yield f"{task}: ten lines", "", "", *_at_most(seconds * 1000, 10, " ms")


def _pipe_rows(plan: Plan, name: str) -> Iterator[Row]:
    job = JOBS[name]
    if not job.is_everyday or job.files:
        return
    source = job.input(plan.size, plan.seed)
    piped = job.mrclean.text.replace(" in ", " ", 1)
    # A profile names its input.
    rows = "none" if "profile" in name else "bytes"
    relay = shlex.quote(str(plan.relay))
    runners = {
        "file": (job.mrclean, source),
        "cat": (replace(job.mrclean, text=f"cat in | {piped}", rows=rows), source),
        "splice": (replace(job.mrclean, text=f"{relay} <in | {piped}", rows=rows), source),
    }
    file, cat, splice = plan.track.race(name, runners).values()
    yield (
        name,
        _cost(file),
        f"{cat.seconds / file.seconds:.2f}x",
        *_at_most(splice.seconds / file.seconds, 1.5),
    )


def _many_thread_rows(plan: Plan, name: str) -> Iterator[Row]:
    """The race fails unless all three write the same bytes."""
    job = JOBS[name]
    source = job.input(plan.size, plan.seed)
    runners = {
        options: (
            replace(job.mrclean, text=job.mrclean.text.replace(" -o out", f" {options} -o out")),
            source,
        )
        for options in ("-j1", "-j64", "-j64 --memory 64M")
    }
    one, many, bounded = plan.track.race(name, runners).values()
    yield (
        name,
        _cost(one),
        _cost(many),
        _cost(bounded),
        *_at_most(bounded.peak_bytes / MB, _BOUND_AT_64M, " MB")[1:],
    )


def _awkward_rows(plan: Plan, job: str) -> Iterator[Row]:
    if job == next(iter(JOBS)):
        yield from awkward.rows(
            plan.track.binary, plan.relay.with_name("bench_generate"), plan.track.scratch
        )


TABLES = {
    "peers": Table(
        "Against other tools",
        ("job", "mrclean", *PEERS, "speed over the fastest", "target", "", "aim"),
        _peer_rows,
    ),
    "self": Table(
        "Against itself", ("measure", "run", "compared with", "figure", "target", ""), _self_rows
    ),
    "pipes": Table(
        "From a pipe, over the time from a file",
        ("job", "file", "`cat`", "`splice`", "target", ""),
        _pipe_rows,
    ),
    "threads": Table(
        "The same bytes on 1 thread and on 64",
        ("job", "`-j1`", "`-j64`", "`-j64 --memory 64M`", "target for its peak", ""),
        _many_thread_rows,
    ),
    "awkward": Table(
        "Awkward input. Each cell has its size, and then the time, peak memory and peak spill",
        ("input", "status", "one size", "ten times it"),
        _awkward_rows,
    ),
}
