"""Times `mrclean bike --spark` beside the same job in Spark's DataFrame API, on one master.

It needs spark-submit on PATH, and a build with the targets mrclean and bench_generate.
"""

import argparse
import json
import os
import shlex
import tempfile
from pathlib import Path

from bench import markdown, size
from inputs import Input, Store
from race import Command, Track
from tables import MB


def per_run(events: Path) -> tuple[float, float]:
    """From Spark's event logs: the mean bytes of shuffle files, and the mean seconds in tasks."""
    logs = list(events.glob("[!.]*"))
    shuffled = milliseconds = 0
    for log in logs:
        for event in map(json.loads, log.read_text().splitlines()):
            if metrics := event.get("Task Metrics"):
                shuffled += metrics["Shuffle Write Metrics"]["Shuffle Bytes Written"]
                milliseconds += metrics["Executor Run Time"]
    return shuffled / len(logs), milliseconds / 1000 / len(logs)


def settings(option: str, events: Path) -> str:
    events.mkdir()
    pairs = ["ui.enabled=false", "eventLog.enabled=true", f"eventLog.dir={events.as_uri()}"]
    pairs += ["eventLog.compress=false", "eventLog.rolling.enabled=false"]
    return " ".join(f"{option} {shlex.quote(f'spark.{pair}')}" for pair in pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("--master", default="local[2]", help="default: %(default)s")
    parser.add_argument("--size", type=size, default="2G", help="default: %(default)s")
    parser.add_argument("--rounds", type=int, default=3, help="default: %(default)s")
    options = parser.parse_args()
    build, master = options.build.resolve(), shlex.quote(options.master)
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "mrclean/bench"
    cache.mkdir(parents=True, exist_ok=True)
    store = Store(cache / "inputs", build / "tests/bench_generate")
    trips = Input("bike", options.size, seed=1)

    with tempfile.TemporaryDirectory(prefix="outputs-", dir=cache) as folder:
        scratch = Path(folder)
        ours = settings("--spark-conf", scratch / "mrclean")
        theirs = settings("--conf", scratch / "DataFrame")
        commands = {
            "mrclean": f'"$MRCLEAN" bike in -o out --spark {master} {ours}',
            "DataFrame": f'spark-submit --master {master} {theirs} "$BENCH/spark_dataframe.py" in out',
        }
        # The JVM needs this locale to name a folder after a city.
        runners = {
            name: (Command(f"LC_ALL=C.UTF-8 {text}"), trips) for name, text in commands.items()
        }
        results = Track(store, scratch, build / "mrclean", options.rounds).race("bike", runners)
        rows = []
        for name, result in results.items():
            shuffled, busy = per_run(scratch / name)
            rate = result.input_bytes / MB / busy
            figures = [f"{result.seconds:.1f} s", f"{busy:.1f} s", f"{rate:.0f} MB/s"]
            rows.append([name, *figures, f"{shuffled / MB:.0f} MB"])
    print(markdown(["job", "wall time", "in tasks", "input a core", "shuffle files"], rows))


if __name__ == "__main__":
    main()
