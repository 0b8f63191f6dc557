"""Times shell commands in turns, and checks that they write the same output."""

import csv
import filecmp
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import unquote

from inputs import TABLES, Input, Store

_NUMBER = re.compile(r"-?\d+(\.\d+)?(e-?\d+)?")


class Failure(Exception):
    """A command failed, or its output is wrong."""


@dataclass(frozen=True)
class Command:
    """Bash text that reads `in` and writes `out`, both in its working folder."""

    text: str
    # What the tool is known to get wrong. All else must match byte for byte.
    # csv, tsv and json compare values, whatever their spelling. words compares a row's words in any
    # order, and none compares nothing.
    rows: str = "bytes"
    loose_order: bool = False  # the order of the rows in a file
    then: str = ""  # makes `out` fit to compare, and is not timed
    tables: tuple[str, ...] = ()  # that it reads besides `in`


@dataclass(frozen=True)
class Result:
    seconds: float  # the median
    peak_bytes: int  # the most that one process held in any round
    input_bytes: int

    @property
    def seconds_per_byte(self) -> float:
        return self.seconds / self.input_bytes


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return [file for file in path.rglob("[!.]*") if file.is_file()]


def _load_into_page_cache(path: Path) -> None:
    for file in _files(path):
        with file.open("rb", buffering=0) as data:
            while data.read(2**20):
                pass


def _files_by_key(out: Path) -> dict[str, Path]:
    """DuckDB writes city=KEY/data_0.csv where the others write KEY.txt."""
    return {unquote(file.parent.name.partition("=")[2] or file.stem): file for file in _files(out)}


def _number(field: str) -> str | float:
    return float(field) if field[-1:].isdigit() and _NUMBER.fullmatch(field) else field


def _rows(file: Path, command: Command) -> list[int]:
    """A hash of each row's values."""
    with file.open(newline="") as lines:
        if command.rows == "json":
            rows = [hash(json.dumps(json.loads(line))) for line in lines]
        elif command.rows == "words":
            rows = [hash(tuple(sorted(re.findall(r"\w+", line)))) for line in lines]
        elif command.rows == "bytes":
            rows = list(map(hash, lines))
        else:
            fields = (
                csv.reader(lines)
                if command.rows == "csv"
                else (line[:-1].split("\t") for line in lines)
            )
            rows = [hash(tuple(map(_number, row))) for row in fields]
    return sorted(rows) if command.loose_order else rows


def _difference(expected: Path, actual: Path, command: Command) -> str | None:
    ours, theirs = _files_by_key(expected), _files_by_key(actual)
    if ours.keys() != theirs.keys():
        return f"only one has a file for {min(ours.keys() ^ theirs.keys())}"
    if not any(file.stat().st_size for file in ours.values()):
        return "there is no output to compare"
    for key, file in ours.items():
        if command.rows == "none" or filecmp.cmp(file, theirs[key], shallow=False):
            continue
        # Lines are much quicker to compare than values, and are often enough.
        ways = (replace(command, rows="bytes"), command)
        if all(_rows(file, way) != _rows(theirs[key], way) for way in ways):
            return f"{file.name} differs"
    return None


@dataclass(frozen=True)
class Track:
    store: Store
    scratch: Path
    binary: Path
    rounds: int

    def race(
        self, title: str, runners: Mapping[str, tuple[Command, Input]], same_output: bool = True
    ) -> dict[str, Result]:
        """With `same_output`, each runner must write what the first one writes."""
        sources = {name: self.store.path(wanted) for name, (_, wanted) in runners.items()}
        laps: dict[str, list[tuple[float, int]]] = {name: [] for name in runners}
        first = next(iter(runners))
        # Freshly generated input would otherwise be written back while the clock runs.
        os.sync()
        for round_ in range(self.rounds):
            with ExitStack() as whole_round:
                reference = None
                for name, (command, _) in runners.items():
                    with ExitStack() as lap:
                        folder = self._folder(lap, sources[name], command)
                        laps[name].append(self._time(f"{title}, {name}", command, folder))
                        if reference:
                            if why := _difference(reference, folder / "out", command):
                                raise Failure(f"{title}: {name} and {first} disagree: {why}")
                        elif same_output and round_ == 0:
                            reference = folder / "out"
                            whole_round.push(lap.pop_all())
        return {name: _summarise(laps[name], sources[name]) for name in runners}

    def seconds_to_start(self, arguments: Sequence[str], wanted: Input) -> float:
        """The median of many short runs, with no shell or meter in the way."""
        command = [str(self.binary), *arguments, str(self.store.path(wanted))]
        times = []
        for _ in range(50):
            start = time.perf_counter()
            _run(arguments[0], command, self.scratch)
            times.append(time.perf_counter() - start)
        return statistics.median(times)

    def said_by(self, title: str, command: Command, wanted: Input) -> str:
        """Runs a command once, and returns its standard error."""
        with ExitStack() as owner:
            folder = self._folder(owner, self.store.path(wanted), command)
            self._time(title, replace(command, text=f"{{ {command.text}; }} 2>said"), folder)
            said = (folder / "said").read_text()
        return said

    def _folder(self, owner: ExitStack, source: Path, command: Command) -> Path:
        folder = Path(owner.enter_context(tempfile.TemporaryDirectory(dir=self.scratch)))
        (folder / "in").symlink_to(source)
        for name, table in TABLES.items():
            if name in command.tables:
                (folder / name).symlink_to(self.store.path(table))
                _load_into_page_cache(folder / name)
        _load_into_page_cache(source)
        return folder

    def _time(self, title: str, command: Command, folder: Path) -> tuple[float, int]:
        # A process inherits its parent's peak memory, so the parent is GNU time and not Python.
        meter = ["time", "--format=%M", "--output=peak"]
        settings = ["LC_ALL=C", f"TMPDIR={folder}", f"MRCLEAN={self.binary}"]
        settings.append(f"BENCH={Path(__file__).resolve().parent}")
        shell = ["bash", "-euo", "pipefail", "-c", command.text]
        start = time.perf_counter()
        _run(title, ["env", *settings, *meter, *shell], folder)
        seconds = time.perf_counter() - start
        _run(title, ["bash", "-euc", command.then], folder)
        if not (folder / "out").exists():
            raise Failure(f"{title} wrote no output")
        print(f"{title}: {seconds:.2f} s", file=sys.stderr)
        return seconds, int((folder / "peak").read_text()) * 1024


def _run(title: str, command: Sequence[str], folder: Path) -> None:
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode != 0:
        message = done.stderr.decode(errors="replace")
        raise Failure(f"{title} ended with status {done.returncode}\n{message}".rstrip())


def _summarise(laps: Iterable[tuple[float, int]], source: Path) -> Result:
    times, peaks = zip(*laps, strict=True)
    size = sum(file.stat().st_size for file in _files(source))
    return Result(statistics.median(times), max(peaks), size)
