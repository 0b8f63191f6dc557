"""Spark's driver for `mrclean --spark`, which starts it and tells it what stages to run.

It knows nothing of the job: orders, tasks, blocks and outcomes are bytes to it.
"""

import io
import json
import os
import re
import select
import socket
import sys
import tarfile
import tempfile
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from channel import Channel, Failure, Reply
from executor import BUNDLE, FAILURE_MARK, Block, Stage
from hadoop import Hadoop
from py4j.protocol import Py4JJavaError
from pyspark import RDD, SparkConf, SparkContext

_SECONDS_BETWEEN_CANCELS = 0.2


class Driver(Hadoop):
    """Adds the requests that need Spark itself to those that Hadoop's client answers."""

    def __init__(self, spark: SparkContext, folder: Path) -> None:
        super().__init__(spark._jvm, spark._jsc.hadoopConfiguration())
        self._spark = spark
        self._folder = folder
        self._stages: list[bytes] = []
        self._shuffled: RDD[Block] | None = None
        xml = spark._jvm.java.io.StringWriter()
        self._configuration.writeXml(xml)
        self._hadoop_xml: bytes = xml.toString().encode()

    def describe(self) -> Reply:
        default = self._spark._jvm.org.apache.hadoop.fs.FileSystem.getDefaultUri(
            self._configuration
        )
        split = self._spark.getConf().get("spark.sql.files.maxPartitionBytes", "128m")
        return [default.getScheme(), str(self._spark.defaultParallelism), split]

    def make_stage(self, folder: bytes) -> Reply:
        self._stages.append(folder)
        return self.make_folder(folder)

    def remove_stages(self) -> None:
        for folder in self._stages:
            with suppress(Failure):
                self.remove(folder)

    def replace(self, new: bytes, target: bytes, old: bytes) -> Reply:
        if not self.status(target):
            return self.rename(new, target)
        self.rename(target, old)
        # While a stage holds the only copy of the old output, none may be removed.
        stages = self._stages
        self._stages = []
        try:
            self.rename(new, target)
        except Failure:
            self.rename(old, target)
            self._stages = stages
            raise
        self._stages = stages
        return []

    def ship(self, spec_name: bytes, spec: bytes, *files: bytes) -> Reply:
        """`files` is each path, followed by the name of its copy."""
        archive = self._folder / "bundle.tgz"  # Spark unpacks a plain .tar without its modes
        with tarfile.open(archive, "w:gz", compresslevel=1, dereference=True) as bundle:
            entry = tarfile.TarInfo(spec_name.decode())
            entry.size = len(spec)
            bundle.addfile(entry, io.BytesIO(spec))
            for path, name in zip(files[::2], files[1::2], strict=True):
                bundle.add(os.fsdecode(path), os.fsdecode(name))
        self._spark.addArchive(f"{archive.as_uri()}#{BUNDLE}")
        for module in ("channel.py", "executor.py", "hadoop.py"):
            self._spark.addPyFile(Path(__file__).with_name(module).as_uri())
        return []

    def run(self, order: bytes, ranges: bytes, merging: bytes, *tasks: bytes) -> Reply:
        """The `merging` tasks each take a range of the last shuffle, and come before `tasks`."""
        stage = Stage(order, int(ranges), self._hadoop_xml)
        blocks = self._start(stage, int(merging), tasks)
        try:
            if stage.ranges:
                # Only the last partition is fetched now. It holds the outcomes.
                self._shuffled = blocks.partitionBy(stage.ranges + 1, int)
                outcomes = self._spark.runJob(self._shuffled, iter, [stage.ranges])
            else:
                outcomes = blocks.collect()
        except Py4JJavaError as error:
            raise Failure(_explain(error.java_exception.toString())) from None
        return [outcome for _, outcome in outcomes]

    def _start(self, stage: Stage, merging: int, tasks: tuple[bytes, ...]) -> "RDD[Block]":
        def run_range(index: int, blocks: Iterable[Block]) -> Iterable[Block]:
            return stage.run(index, b"", blocks) if index < merging else []

        def run_task(task: tuple[int, bytes]) -> Iterable[Block]:
            return stage.run(task[0], task[1], [])

        parts: list[RDD[Block]] = []
        if merging:
            assert self._shuffled
            parts.append(self._shuffled.mapPartitionsWithIndex(run_range))
        if tasks:
            numbered = self._spark.parallelize(enumerate(tasks, merging), len(tasks))
            parts.append(numbered.flatMap(run_task))
        return parts[0] if len(parts) == 1 else parts[0].union(parts[1])


def _explain(account: str) -> str:
    """Cuts Spark's long account of a failed job down to what a user needs."""
    found = re.search(re.escape(FAILURE_MARK) + '(".*")$', account, re.MULTILINE)
    if found:
        message = f"a task failed {json.loads(found[1])}"
        if re.search("cannot (open|create) /", message):
            message += "\nEvery executor must reach the inputs and the folder of -o by these paths."
        return message
    first, *rest = account.splitlines()
    causes = [line for line in rest if re.match(r"[\w.]+(Error|Exception)\b", line)]
    return "\n  ".join(["the job failed on Spark; -v shows its log", first, *causes[:1]])


def _cancel_on_hang_up(
    connection: socket.socket, spark: SparkContext, idle: threading.Event
) -> None:
    """mrclean hangs up when it is interrupted or killed, even in the middle of a stage."""
    poller = select.poll()
    poller.register(connection, select.POLLHUP)
    poller.poll()
    # The cancelling is repeated, since a stage that was asked for may not have started yet.
    while not idle.wait(_SECONDS_BETWEEN_CANCELS):
        spark.cancelAllJobs()


def main() -> None:
    spark = SparkContext(conf=SparkConf().setIfMissing("spark.ui.showConsoleProgress", "false"))
    with socket.socket(socket.AF_UNIX) as connection, tempfile.TemporaryDirectory() as folder:
        driver = Driver(spark, Path(folder))
        idle = threading.Event()
        try:
            connection.connect("\0" + sys.argv[1])
            threading.Thread(
                target=_cancel_on_hang_up, args=(connection, spark, idle), daemon=True
            ).start()
            channel = Channel(connection)
            for name, fields in channel.requests():
                channel.answer(getattr(driver, name), fields)
        finally:
            idle.set()
            spark.stop()
            driver.remove_stages()


if __name__ == "__main__":
    main()
