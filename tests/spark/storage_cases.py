"""Inputs and outputs that are URIs, archives or nested folders."""

import bz2
import gzip
import lzma
import shutil
import sys
import zipfile

import samples
from spark_case import HERE, SparkCase, files_in, spark

sys.path.append(str(HERE.parent / "inputs"))
from books import sheet, write_book, write_zip  # noqa: E402


class Storage(SparkCase):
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
        self.assertNotIn(r"\x0A", said)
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
        self.write("in.csv", b"day,shop,n\n1,a:b,5\n2,50%,6\n")
        job = ["run", "in.csv", "--partition-by", "day,shop"]
        self.mrclean(*job, "-o", "one")
        self.mrclean(*job, "--set", "day=day + 1", "-o", "out")
        job += ["-o", "viewfs://test/data/out", *spark(settings=[self.mount()])]
        self.assertIn("not on a local or mounted", self.mrclean(*job, "--update", status=2))
        self.assertIn("removed 2 of the 2 files", self.mrclean(*job))
        self.assertEqual(files_in(self.folder / "out"), files_in(self.folder / "one"))

    def test_file_uris(self):
        self.write("in", b"a\n b\n")
        self.write("out/.mrclean", b"mrclean folder 1\npart-00007\n")
        self.write("out/part-00007", b"old")
        self.mrclean("lines", f"file://{self.folder}/in", "-o", f"file:{self.folder}/out", *spark())
        self.assertEqual(files_in(self.folder / "out"), {"part-00000": b"a\n"})
