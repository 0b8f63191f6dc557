"""What the tests on Spark share: a folder of their own, and ways to run a job and compare it."""

import gzip
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
CLUSTER = "local-cluster[2,1,1024]"


def loopback_environment():
    home = os.environ.get("SPARK_HOME")
    if not home and shutil.which("find_spark_home.py"):
        home = subprocess.check_output(["find_spark_home.py"], text=True).strip()
    return os.environ | {
        "SPARK_HOME": home or str(Path(shutil.which("spark-submit")).resolve().parents[1]),
        "SPARK_SCALA_VERSION": "2.13",
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_HOSTNAME": "localhost",
        "LC_ALL": "C.UTF-8",
        # The jobs are too short to repay the optimising compiler.
        "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
    }


def spark(master="local[2]", split="256k", settings=()):
    settings = [
        "spark.ui.enabled=false",
        "spark.locality.wait=0",
        f"spark.sql.files.maxPartitionBytes={split}",
        *settings,
    ]
    return ["--spark", master, *(word for each in settings for word in ("--spark-conf", each))]


def files_in(folder):
    files = sorted(path for path in folder.rglob("[!.]*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


class SparkCase(unittest.TestCase):
    # spark_test.py sets these.
    binary: Path
    environment: dict[str, str]

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        (self.folder / "faults").mkdir()

    def write(self, name, data):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)

    def read(self, name):
        return (self.folder / name).read_bytes()

    def start(self, *words, env=None):
        return subprocess.Popen(
            [self.binary, *words],
            cwd=self.folder,
            env=env or self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )

    def mrclean(self, *words, status=0, env=None):
        """Returns all that it says. Nothing hidden may be left."""
        with self.start(*words, env=env) as process:
            said = process.stdout.read()
        self.assertEqual(process.returncode, status, said)
        self.assertEqual(list(self.folder.rglob("*.mrclean-*")), [])
        return said

    def fault(self, kind):
        return [
            f"spark.executorEnv.PYTHONPATH={HERE / 'faults'}",
            f"spark.executorEnv.FAULT={kind}",
            f"spark.executorEnv.FAULT_LOG={self.folder / 'faults'}",
        ]

    def mount(self):
        """A setting by which Hadoop's client sees the test's folder as viewfs://test/data."""
        return f"spark.hadoop.fs.viewfs.mounttable.test.link./data={self.folder.as_uri()}"

    def faults_struck(self):
        return len(list((self.folder / "faults").iterdir()))

    def assert_same(self, actual, expected):
        self.assertTrue(actual == expected, "the bytes differ")  # a diff would take minutes

    def compare(self, job, options, status=0, ending=""):
        """Runs the job both ways, and returns the files that Spark wrote."""

        def targets(name):
            return ["-o", name + ending, "--rejects", f"{name}.rejects", "--report", f"{name}.json"]

        said = self.mrclean(*job, *targets("one"), status=status)
        self.assertEqual(self.mrclean(*job, *targets("spark"), *options, status=status), said)
        if status in (0, 3):
            self.assertEqual(self.read("spark.json"), self.read("one.json"))
            self.assert_same(self.read("spark.rejects"), self.read("one.rejects"))
        one, files = self.folder / f"one{ending}", files_in(self.folder / f"spark{ending}")
        if one.is_dir():
            self.assertEqual(list(files), list(files_in(one)))
            self.assert_same(files, files_in(one))
            self.assertEqual(self.read("spark/.mrclean"), self.read("one/.mrclean"))
        elif status == 0:
            unpack = gzip.decompress if ending.endswith(".gz") else bytes
            self.assert_same(unpack(b"".join(files.values())), unpack(one.read_bytes()))
        return files
