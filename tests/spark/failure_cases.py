"""A run on Spark that fails says why, and leaves the old output as it was."""

import signal
import time

import samples
from spark_case import SparkCase, files_in, spark


class Failures(SparkCase):
    OLD = {"old.txt": b"old"}

    def setUp(self):
        super().setUp()
        self.write("spark/.mrclean", b"mrclean folder 1\nold.txt\n")
        self.write("spark/old.txt", b"old")
        self.write("trips", samples.trips(8000))

    def tearDown(self):
        self.assertEqual(files_in(self.folder / "spark"), self.OLD)

    def test_too_many_rejects(self):
        self.compare(["bike", "trips", "--max-rejects", "3"], spark(), status=3)

    def test_an_error_in_a_late_split_names_its_line(self):
        self.write("in.jsonl", b'{"a":1}\n' * 100_000 + b'{"a":1,"b":2}\n')
        self.compare(["run", "in.jsonl", "--to", "csv"], spark(), status=2)

    def test_columns_must_fit_the_memory_of_a_task(self):
        self.write("wide", b",".join(b"c%d" % i for i in range(250_000)) + b"\n")
        job = ["run", "wide", "--header", "--memory", "8M", "-o", "spark"]
        self.assertIn("too many columns", self.mrclean(*job, *spark(split="8m"), status=1))

    def test_a_task_that_always_fails(self):
        options = spark(settings=self.fault("every attempt"))
        self.assertIn(
            "a task failed", self.mrclean("lines", "trips", "-o", "spark", *options, status=1)
        )

    def test_an_interrupt_leaves_nothing(self):
        with self.start(
            "lines", "trips", "-o", "spark", *spark(settings=self.fault("hang"))
        ) as run:
            while not self.faults_struck() and run.poll() is None:
                time.sleep(0.1)
            run.terminate()
        self.assertEqual(run.returncode, -signal.SIGTERM)
        self.assertEqual(list(self.folder.glob("*.mrclean-*")), [])

    def test_a_wrong_master(self):
        said = self.mrclean("lines", "trips", "-o", "spark", "--spark", "nonsense", status=1)
        self.assertIn("Master must", said)
        self.assertIn("for its log\n  ", said)

    def test_what_is_refused_before_spark_starts(self):
        for status, expected, *words in [
            (1, "pip install pyspark", "lines", "trips", "-o", "spark"),
            (2, "-o DIR", "lines", "trips"),
            (2, "standard input", "lines", "-o", "spark"),
            (2, "one machine", "profile", "trips", "-o", "spark"),
            (2, "KEY=VALUE", "lines", "trips", "-o", "spark", "--spark-conf", "x"),
        ]:
            said = self.mrclean(*words, *spark(), status=status, env={"PATH": "/nowhere"})
            self.assertIn(expected, said)
