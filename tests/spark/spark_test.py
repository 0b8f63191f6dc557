"""Runs jobs on real Spark, and compares them with one machine: spark_test.py BINARY [TEST...]"""

import bz2
import gzip
import json
import lzma
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest
import zipfile
from pathlib import Path

import samples

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "inputs"))
from books import sheet, write_book, write_zip  # noqa: E402

TESTDATA = HERE.parents[1] / "testdata"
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
            [BINARY, *words],
            cwd=self.folder,
            env=env or ENVIRONMENT,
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


class Tasks(SparkCase):
    def test_bike_with_one_huge_city_when_every_first_attempt_fails(self):
        self.write("trips", samples.trips(20_000))
        options = spark(CLUSTER, "512k", self.fault("first attempts"))
        self.assertEqual(len(self.compare(["bike", "trips"], options)), 6)
        self.assertGreater(self.faults_struck(), 10)

    def test_weather_from_lines_an_array_and_gzip(self):
        objects = samples.weather(15_000)
        self.write("in/a", "\n".join([*objects[:7000], "{broken", *objects[:2000]]).encode())
        self.write("in/b", ("[" + ",\n".join(objects[5000:12_000]) + "]").encode())
        self.write("in/c/d", gzip.compress("\n".join(objects[10_000:]).encode(), 0))
        self.write("in/_SUCCESS", b"not an input")
        self.assertGreater(len(self.compare(["weather", "in"], spark())), 1)

    def test_lines_to_compressed_parts(self):
        self.write("text", samples.lines(100_000))
        self.write("empty", b"")
        files = self.compare(["lines", "empty", "text"], spark(), ending=".gz")
        self.assertEqual(list(files)[:3], ["part-00000.gz", "part-00001.gz", "part-00002.gz"])

    def test_ncdc(self):
        self.write("in", gzip.decompress((TESTDATA / "hadoop/ncdc.in.gz").read_bytes()) * 4)
        self.compare(["ncdc", "in", "--by", "year,month", "--stat", "max,mean,count"], spark())

    def test_phone_keeps_the_first_carrier_of_all_splits(self):
        self.write("in", gzip.decompress((TESTDATA / "hadoop/phone.in.gz").read_bytes()) * 2)
        self.compare(["phone", "in", "--first-carrier"], spark(split="64k"))


class Jobs(SparkCase):
    def test_a_file_with_quoted_line_breaks_is_read_by_several_tasks(self):
        self.write("a.csv", b"a title\n" + samples.orders(110_000))
        job = ["run", "a.csv", "--skip", "1", "--check", "amount < 49"]
        self.assertGreater(len(self.compare(job, spark(split="700k"), ending=".jsonl")), 2)

    def test_dedupe_and_a_stable_sort_across_inputs(self):
        self.write("a.csv", samples.orders(60_000))
        self.write("b.csv", samples.orders(1000, seed=5))
        job = ["run", "a.csv", "b.csv", "--dedupe", "id", "--sort", "shop:desc"]
        files = self.compare(job, spark(split="700k"), ending=".csv")
        self.assertGreater(len(files), 2)

    def test_four_shuffles_when_an_executor_is_lost(self):
        self.write("a.csv", samples.orders(60_000))
        job = ["run", "a.csv", "--dedupe", "id,shop", "--group", "customer,shop"]
        job += ["--agg", "n=count(),sum=sum(amount),first=first(note)", "--sort", "n:desc"]
        job += ["--top", "2000", "--per", "shop", "--split-by", "shop"]
        options = spark(CLUSTER, "600k", self.fault("lost executor"))
        self.assertEqual(len(self.compare(job, options)), 7)
        self.assertEqual(self.faults_struck(), 1)

    def test_a_recipe_a_table_and_an_encoding_are_shipped(self):
        self.write("订单 $(x).csv", samples.orders(20_000).decode().encode("gb18030"))
        self.write("tables/#1, é.csv", "shop,town\ns1,北京\ns2,雄安\n".encode("gb18030"))
        self.write("job", "lookup tables/#1, é.csv:shop\nencoding gb18030\ntop 9000\n".encode())
        job = ["run", "订单 $(x).csv", "-f", "job", "--set", 'x=concat(town, "\'; `y` $z")']
        files = self.compare([*job, "--sort", "amount"], spark())
        self.assertIn("北京'; `y` $z".encode(), b"".join(files.values()))

    def test_stages_of_every_kind_list_their_rejects_as_one_machine_does(self):
        self.write("a.csv", samples.orders(40_000) + b"Total,,,,\n")
        fields = [{"name": name} for name in ("customer", "shop", "amount", "note")]
        self.write(
            "s.json", json.dumps({"fields": [{"name": "id"}, *fields], "primaryKey": "id"}).encode()
        )
        job = ["run", "a.csv", "--skip-last", "1", "--schema", "s.json", "--max-rejects", "100%"]
        job += ["--explode", 'word=split(note, " ")', "--drop", "note"]
        job += [
            "--window",
            "nth=row_number(),sum=running_sum(amount),all=count()",
            "--over",
            "shop",
        ]
        job += ["--then", "--check", "early: nth < all - 9", "--dedupe", "customer,word"]
        job += ["--keep", "last", "--set", 'at=in_zone(time(nth, "%s"), "Asia/Shanghai")']
        self.assertGreater(len(self.compare(job, spark(split="600k"), ending=".csv")), 1)

    def test_changed_cells_and_paths_are_those_of_one_machine(self):
        self.write("a.csv", samples.orders(20_000))
        self.write("b.csv", samples.orders(300))
        job = ["run", "a.csv", "b.csv", "--trim", "--set", "shop=upper(shop)", "--set", "f=file()"]
        job += ["--dedupe", "customer,f", "--set", "shop=concat(file(), shop)"]
        job += ["--group", "f,shop", "--agg", "n=count()", "--set", "n=concat(n, file(), 0)"]
        said = self.mrclean(*job, "-o", "one", "--changes", "one.changes")
        there = ["-o", "spark", "--changes", "spark.changes", *spark(split="300k")]
        self.assertEqual(self.mrclean(*job, *there), said)
        self.assert_same(self.read("spark.changes"), self.read("one.changes"))
        self.assert_same(b"".join(files_in(self.folder / "spark").values()), self.read("one"))
        for part in (b'"file":"a.csv"', b'"after":"b.csv', b'"row":{'):
            self.assertIn(part, self.read("spark.changes"))

    def test_compressed_partitions_are_written_and_updated(self):
        rows = (f"{n % 2 if n % 1000 else ''},{n},a/{n % 3}\n" for n in range(60_000))
        self.write("in.csv", ("day,n,shop\n" + "".join(rows)).encode())
        job = ["run", "in.csv", "--partition-by", "day,shop", "--to", "csv.gz", "--update"]
        for target in ("one", "spark"):
            self.mrclean(*job, "--top", "4", "--set", "day=day + 1", "-o", target)
        self.mrclean(*job, "-o", "one")
        self.assertIn("kept 2 of the 4 files", self.mrclean(*job, "-o", "spark", *spark()))
        files = files_in(self.folder / "spark")
        self.assertEqual(len(files), 11)
        self.assert_same(files, files_in(self.folder / "one"))

    def test_a_package_with_several_keys_is_shipped(self):
        self.write(
            "in.csv", b"a,b\n" + b"".join(b"%d,%d\n" % (n // 2, n % 9973) for n in range(60_000))
        )
        fields = [{"name": "a", "type": "integer"}, {"name": "b"}]
        known = {"fields": "a", "reference": {"resource": "known", "fields": "k"}}
        schema = {"fields": fields, "uniqueKeys": [["a"], ["b"]], "foreignKeys": [known]}
        resources = [{"name": "in", "schema": "in.json"}, {"name": "known", "path": "known.csv"}]
        self.write("pack/datapackage.json", json.dumps({"resources": resources}).encode())
        self.write("pack/in.json", json.dumps(schema).encode())
        self.write("pack/known.csv", b"k\n" + b"".join(b"%d\n" % n for n in range(0, 30_000, 3)))
        job = ["run", "in.csv", "--schema", "pack/datapackage.json", "--max-rejects", "100%"]
        self.compare(job, spark(), ending=".csv")

    def test_a_total_of_no_rows_is_one_row(self):
        self.write("a.csv", b"n\n" + b"1\n" * 400_000)
        job = ["run", "a.csv", "--no-quotes", "--where", "n > 1", "--agg", "rows=count()"]
        self.assertEqual(self.compare(job, spark()), {"part-00000": b"rows\n0\n"})


class Joins(SparkCase):
    def test_a_small_table_is_shipped_and_large_ones_are_shuffled(self):
        def lines(header, count, line):
            return (header + "\n" + "".join(line(i) + "\n" for i in range(count))).encode()

        self.write("a.csv", lines("k,v", 40_000, lambda i: f"{i * 7 % 50_021},{i % 89}"))
        self.write("small.csv", b"v;name\n7;caf\xe9\n7;tea\n8\n9;rice\n10;oil\n")
        self.write(
            "large.csv",
            lines("k,w,pad", 60_000, lambda i: f"{i * 3 % 45_007 if i % 9 else 14},{i},some text"),
        )
        job = ["run", "a.csv", "--memory", "8M", "--max-rejects", "5"]
        job += ["--join", "small.csv:v", "--how", "left", "--with", "encoding latin1"]
        job += ["--join", "large.csv:k", "--how", "full", "--with", "drop pad"]
        job += ["--join", f"{self.folder}/large.csv:w", "--where", 'not w ~ "7$"']
        job += ["--group", "v", "--pivot", "name=tea,null", "--agg", "median(w),count_distinct(k)"]
        self.compare(job, spark(split="600k"), ending=".csv")

    def test_a_pivot_needs_its_values(self):
        self.write("a.csv", b"k,v\na,1\n")
        job = ["run", "a.csv", "--pivot", "k", "--agg", "sum(v)", "-o", "out"]
        self.assertIn("--pivot k=a,b", self.mrclean(*job, *spark(), status=2))


class Storage(SparkCase):
    def mount(self):
        """A setting by which Hadoop's client sees the test's folder as viewfs://test/data."""
        return f"spark.hadoop.fs.viewfs.mounttable.test.link./data={self.folder.as_uri()}"

    def test_files_that_only_hadoop_reaches(self):
        settings = [
            self.mount(),
            "spark.hadoop.fs.defaultFS=viewfs://test/",
            *self.fault("who am I"),
        ]
        options = spark(split="512k", settings=[*settings, "spark.executorEnv.SPARK_USER=ann"])
        self.write("in/1", samples.trips(15_000))
        self.write("in/2.gz", gzip.compress(samples.trips(100)))
        for name in ("in/.hidden", "in/_x.gz", "in/3.gz._COPYING_", "_temporary/4.gz", ".x/5.gz"):
            self.write(name, b"not an input")
        self.write("out/.mrclean", b"mrclean folder 1\nstale.txt\n")
        self.write("out/stale.txt", b"old")
        said = self.mrclean("bike", "in", "in/2.gz", "-o", "one", "--rejects", "one.rejects")
        job = ["bike", "/data/in", "viewfs://test/data/*/*.gz*", "-o", "/data/out", *options]
        said_there = self.mrclean(*job, "--rejects", "viewfs://test/data/rejects")
        self.assertEqual(said_there.replace("viewfs://test/data/", ""), said)
        self.assert_same(files_in(self.folder / "out"), files_in(self.folder / "one"))
        rejects = self.read("rejects").replace(b"viewfs://test/data/", b"")
        self.assert_same(rejects, self.read("one.rejects"))
        self.assertEqual({note.read_text() for note in (self.folder / "faults").iterdir()}, {"ann"})

        self.write("out/notes", b"mine")
        self.assertIn("holds 'notes'", self.mrclean(*job, status=2))

    def test_hadoops_client_within_a_limit_on_pythons_memory(self):
        def job(memory):
            limit = f"spark.executor.pyspark.memory={memory}"
            return [
                "lines",
                "viewfs://test/data/in",
                "-o",
                "out",
                *spark(settings=[self.mount(), limit]),
            ]

        self.write("in", b"a\n")
        said = self.mrclean(*job("200m"), status=1)
        self.assertIn("did not start", said)
        self.assertIn("\nspark.executor.pyspark.memory leaves", said)
        self.mrclean(*job("1g"))
        self.assertEqual(files_in(self.folder / "out"), {"part-00000": b"a\n"})

    def test_archives_workbooks_and_hives_folders(self):
        rows = b"item,n\n" + b"".join(b"tea,%d\n" % i for i in range(60_000))
        self.write("in/_day=1/a.csv", rows)
        self.write("in/_day=a%2Fb/b.csv.bz2", bz2.compress(rows))
        self.write(
            "in/_day=__HIVE_DEFAULT_PARTITION__/c.csv.xz", lzma.compress(rows[:7] + b"ink,1\n")
        )
        write_book(self.folder / "in/_day=1/d.xlsx", sheet([["item", "n"], ["oil", 2.5]]))
        members = {"_day=2/e.csv": rows + b"short\n", "_day=3/f.csv": rows, "__MACOSX/g": b"\0"}
        write_zip(self.folder / "in/h.zip", members, zipfile.ZIP_STORED)
        self.compare(["run", "in", "--to", "csv"], spark(settings=[self.mount()]))

        shutil.rmtree(self.folder / "spark")
        job = ["run", "viewfs://test/data/in", "-o", "spark", *spark(settings=[self.mount()])]
        self.mrclean(*job)
        self.assert_same(b"".join(files_in(self.folder / "spark").values()), self.read("one"))

        write_zip(self.folder / "year.zip", {"h.zip": self.read("in/h.zip")})
        said = self.mrclean("run", "year.zip", "-o", "spark", *spark(), status=2)
        self.assertIn("an archive within an archive", said)

    def test_partitions_that_only_hadoop_reaches(self):
        mount = f"spark.hadoop.fs.viewfs.mounttable.test.link./data={self.folder.as_uri()}"
        self.write("in.csv", b"day,shop,n\n1,a:b,5\n2,50%,6\n")
        job = ["run", "in.csv", "--partition-by", "day,shop"]
        self.mrclean(*job, "-o", "one")
        self.mrclean(*job, "--set", "day=day + 1", "-o", "out")
        job += ["-o", "viewfs://test/data/out", *spark(settings=[mount])]
        self.assertIn("not on a local or mounted", self.mrclean(*job, "--update", status=2))
        self.assertIn("removed 2 of the 2 files", self.mrclean(*job))
        self.assertEqual(files_in(self.folder / "out"), files_in(self.folder / "one"))

    def test_file_uris(self):
        self.write("in", b"a\n b\n")
        self.write("out/.mrclean", b"mrclean folder 1\npart-00007\n")
        self.write("out/part-00007", b"old")
        self.mrclean("lines", f"file://{self.folder}/in", "-o", f"file:{self.folder}/out", *spark())
        self.assertEqual(files_in(self.folder / "out"), {"part-00000": b"a\n"})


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


if __name__ == "__main__":
    BINARY = Path(sys.argv.pop(1)).resolve()
    ENVIRONMENT = loopback_environment()
    unittest.main(verbosity=2)
