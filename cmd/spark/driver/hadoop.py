"""Files that only Hadoop's client can reach, through a JVM that has Spark's jars and settings."""

import os
import resource
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from channel import Failure, Reply
from py4j.java_gateway import GatewayParameters, JavaGateway
from py4j.protocol import Py4JJavaError
from pyspark import SparkFiles

Java = Any
_BUFFER = 1 << 18
_HEAP_MB = 256
# Under a limit on addresses, the heap gets one part in this many.
_HEAP_SHARE = 8


class Hadoop:
    """A method that returns a Reply answers the request of its name, and takes its fields."""

    def __init__(self, jvm: Java, configuration: Java) -> None:
        self._configuration = configuration
        # Each look-up of a name is a call to the JVM.
        self._new_path = jvm.org.apache.hadoop.fs.Path
        self._copy = jvm.org.apache.hadoop.io.IOUtils.copyBytes
        self._bounded = jvm.org.apache.hadoop.util.LimitInputStream
        self._file_input = jvm.java.io.FileInputStream
        self._file_output = jvm.java.io.FileOutputStream
        self._reading: tuple[bytes, Java] | None = None
        self._writing: dict[bytes, Java] = {}

    @contextmanager
    def _at(self, action: str, location: bytes) -> Iterator[tuple[Java, Java]]:
        """Yields a location's file system and path, and turns Java's errors into a Failure."""
        text = location.decode(errors="replace")
        try:
            path = self._new_path(text)
            yield path.getFileSystem(self._configuration), path
        except Py4JJavaError as error:
            reason = error.java_exception.toString().partition("\n")[0]
            raise Failure(f"cannot {action} {_on_one_line(text)}: {reason}") from None

    def qualify(self, location: bytes) -> Reply:
        with self._at("use", location) as (system, path):
            return [system.makeQualified(path).toString()]

    def status(self, location: bytes) -> Reply:
        with self._at("examine", location) as (system, path):
            return _describe([system.getFileStatus(path)] if system.exists(path) else [])

    def glob(self, pattern: bytes) -> Reply:
        with self._at("match", pattern) as (system, path):
            return _describe(system.globStatus(path) or [])

    def list(self, folder: bytes) -> Reply:
        with self._at("list", folder) as (system, path):
            return _describe(system.listStatus(path))

    def make_folder(self, folder: bytes) -> Reply:
        with self._at("create", folder) as (system, path):
            system.mkdirs(path)
        return []

    def remove(self, location: bytes) -> Reply:
        with self._at("remove", location) as (system, path):
            system.delete(path, True)
        return []

    def rename(self, old: bytes, new: bytes) -> Reply:
        with self._at("write", new) as (system, path):
            # Hadoop would move it into a folder that is there, and some systems replace a file.
            if system.exists(path) or not system.rename(self._new_path(old.decode()), path):
                names = _on_one_line(f"{old.decode()} to {new.decode()}")
                raise Failure(f"cannot rename {names}; is the name taken?")
        return []

    # Blocks cross to the JVM in a file, as Py4J would spell them out in base 64.

    def read(self, location: bytes, offset: bytes, size: bytes) -> Reply:
        with self._at("read", location) as (system, path), tempfile.NamedTemporaryFile() as block:
            if not self._reading or self._reading[0] != location:
                self.stop_reading()
                self._reading = location, system.open(path)
            _, stream = self._reading
            sink = self._file_output(block.name, True)
            stream.seek(int(offset))
            self._copy(self._bounded(stream, int(size)), sink, _BUFFER, False)
            sink.close()
            return [block.read()]

    def write(self, location: bytes, data: bytes) -> Reply:
        with self._at("write", location) as (system, path), tempfile.NamedTemporaryFile() as block:
            if location not in self._writing:
                self._writing[location] = system.create(path, False)
            block.write(data)
            block.flush()
            source = self._file_input(block.name)
            self._copy(source, self._writing[location], _BUFFER, False)
            source.close()
        return []

    def close(self, location: bytes) -> Reply:
        with self._at("write", location):
            self._writing.pop(location).close()
        return []

    def stop_reading(self) -> None:
        if self._reading:
            _, stream = self._reading
            self._reading = None
            stream.close()


def _on_one_line(name: str) -> str:
    """A Failure's line breaks are shown as they are, so a file's name must not bring any."""
    return name.replace("\n", r"\x0A")


def _describe(statuses: Iterable[Java]) -> Reply:
    fields = []
    for status in statuses:
        kind = "folder" if status.isDirectory() else "file"
        fields += [status.getPath().toString(), kind, str(status.getLen())]
    return fields


def _parent_of(process: Path) -> Path:
    # The program's name, in brackets, may hold spaces. The state and the parent's id follow it.
    _, _, after_name = (process / "stat").read_text().rpartition(")")
    _, parent, *_ = after_name.split()
    return Path("/proc", parent)


def _executor_jvm() -> tuple[Path, str]:
    """The program and the class path of the JVM from which this process descends."""
    process = Path("/proc/self")
    while (process / "exe").resolve().name != "java":
        process = _parent_of(process)
    words = os.fsdecode((process / "cmdline").read_bytes()).split("\0")
    class_path = words[words.index("-cp") + 1] if "-cp" in words else os.environ["CLASSPATH"]
    return (process / "exe").resolve(), class_path


def _address_limit_mb() -> int | None:
    """The limit that spark.executor.pyspark.memory sets for this Python, and so for its children."""
    limit, _ = resource.getrlimit(resource.RLIMIT_AS)
    return None if limit == resource.RLIM_INFINITY else limit >> 20


def _memory_options() -> list[str]:
    limit = _address_limit_mb()
    if limit is None:
        return [f"-Xmx{_HEAP_MB}m"]
    # Left alone, a JVM reserves over a gigabyte of addresses for classes and compiled code.
    return [
        f"-Xmx{min(_HEAP_MB, limit // _HEAP_SHARE)}m",
        "-XX:CompressedClassSpaceSize=32m",
        "-XX:ReservedCodeCacheSize=24m",
        "-XX:TieredStopAtLevel=1",
        "-Xshare:off",
    ]


def _cannot_start(words: str) -> Failure:
    message = f"the JVM for Hadoop's client did not start: {words or 'it gave no reason'}"
    limit = _address_limit_mb()
    if limit:
        message += (
            f"\nspark.executor.pyspark.memory leaves each task {limit} MB. "
            "Raise it to 1g for each of an executor's cores, or leave it out."
        )
    return Failure(message)


@cache
def start_jvm(configuration_xml: bytes) -> tuple[Java, Java]:
    """A JVM and its Hadoop configuration, for an executor's Python, which cannot call the executor.

    It serves all of this Python's tasks, and ends when that does.
    """
    java, class_path = _executor_jvm()
    added_jars = os.path.join(SparkFiles.getRootDirectory(), "*")
    options = [*_memory_options(), "-XX:+UseSerialGC", "-cp", f"{class_path}:{added_jars}"]
    # The JVM's log would come before the port on its output. Java 8 has neither log nor option.
    options += ["-XX:+IgnoreUnrecognizedVMOptions", "-Xlog:disable"]
    # Spark's own tasks act as this user, whoever owns the container. Kerberos overrules it.
    name = os.environ.get("SPARK_USER")
    user = {"HADOOP_USER_NAME": name} if name else {}
    server = ["py4j.GatewayServer", "--die-on-broken-pipe", "--enable-auth", "0"]
    process = subprocess.Popen(
        [java, *options, *server],
        # glibc would reserve 64 MB of addresses for each thread's allocations.
        env=os.environ | user | {"MALLOC_ARENA_MAX": "1"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )
    assert process.stdout
    port = process.stdout.readline().strip()
    token = process.stdout.readline().strip()
    if not port.isdigit():
        # The JVM has written its complaint in their place.
        process.kill()
        process.wait()
        raise _cannot_start(f"{port} {token}".strip())
    parameters = GatewayParameters(port=int(port), auth_token=token)
    jvm = JavaGateway(gateway_parameters=parameters, java_process=process).jvm
    configuration = jvm.org.apache.hadoop.conf.Configuration()
    configuration.addResource(jvm.java.io.ByteArrayInputStream(configuration_xml))
    jvm.org.apache.hadoop.security.UserGroupInformation.setConfiguration(configuration)
    return jvm, configuration
