"""On an executor: starts mrclean for one task, and moves its blocks to and from Spark."""

import json
import os
import socket
import subprocess
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from channel import Channel, Failure
from hadoop import Hadoop, start_jvm
from pyspark import SparkFiles

BUNDLE = "mrclean-bundle"
# The driver finds a task's message, a JSON string, after this mark in Spark's account of a failure.
FAILURE_MARK = "mrclean failed: "

Block = tuple[int, bytes]  # its partition and its bytes


@dataclass(frozen=True)
class Stage:
    order: bytes
    # Outcomes take the partition after the last range, so Spark keeps an attempt's counts exactly
    # if it keeps its records.
    ranges: int
    hadoop_xml: bytes

    def run(self, index: int, task: bytes, blocks: Iterable[Block]) -> Iterator[Block]:
        ours, theirs = socket.socketpair()
        with theirs:
            worker = _start_worker(theirs)
        # The socket closes first, which ends a worker that is still waiting.
        with worker, ours:
            yield from self._serve(Channel(ours), [self.order, str(index).encode(), task], blocks)
            assert worker.stderr
            complaint = worker.stderr.read().decode(errors="replace").strip()
        if worker.returncode != 0:
            reason = complaint.removeprefix("mrclean: ") or f"it ended with {worker.returncode}"
            raise RuntimeError(FAILURE_MARK + json.dumps(f"on {socket.gethostname()}: {reason}"))

    def _serve(
        self, channel: Channel, assignment: list[bytes], blocks: Iterable[Block]
    ) -> Iterator[Block]:
        waiting = iter(blocks)
        hadoop = None
        for name, fields in channel.requests():
            if name == "emit":
                yield int(fields[0]), fields[1]
            elif name == "outcome":
                yield self.ranges, fields[0]
            elif name == "next":
                block = next(waiting, None)
                channel.reply([block[1]] if block else [])
            elif name == "assignment":
                channel.reply(assignment)
            else:
                try:
                    hadoop = hadoop or Hadoop(*start_jvm(self.hadoop_xml))
                except Failure as failure:
                    channel.reply([], error=str(failure))
                    continue
                channel.answer(getattr(hadoop, name), fields)
        if hadoop:
            hadoop.stop_reading()


def _start_worker(channel: socket.socket) -> "subprocess.Popen[bytes]":
    """Starts mrclean with the shipped loader and libraries, so it needs only the machine's kernel."""
    folder = Path(SparkFiles.get(BUNDLE))
    loader = ["./loader", "--library-path", "lib"] if (folder / "loader").exists() else []
    spill_folder = os.path.abspath(os.environ["SPARK_LOCAL_DIRS"].split(",")[0])
    return subprocess.Popen(
        [*loader, "./mrclean", "spark-worker"],
        cwd=folder,
        env={"GCONV_PATH": "lib", "TMPDIR": spill_folder, "TZDIR": "zoneinfo"},
        stdin=channel.fileno(),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )
