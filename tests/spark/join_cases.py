"""Joins and pivots on Spark, whose tables are shipped or shuffled."""

import gzip

from spark_case import SparkCase, spark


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

    def write_dirty_tables(self):
        """Under --memory 8M the first is shipped and the second is shuffled."""
        self.write("a.csv", b"k,v\n1,x\nragged\n2,y\n")
        self.write("small.csv", b"k,name\n1,tea\nshort\n2,oil\n")
        rows = b"".join(b"%d,some text to fill it\n" % n for n in range(50_000))
        self.write("large.csv", b"k,w\n" + rows + b"cut\n")

    def compare_rejects_at_a_uri(self, job, status):
        job = ["run", "a.csv", "--memory", "8M", *job]
        self.mrclean(*job, "-o", "one", "--rejects", "one.gz", status=status)
        there = ["--rejects", "viewfs://test/data/spark.gz", *spark(settings=[self.mount()])]
        self.mrclean(*job, "-o", "spark", *there, status=status)
        self.assertEqual(self.read("spark.gz"), self.read("one.gz"))
        return gzip.decompress(self.read("spark.gz"))

    def test_the_tables_rejected_lines_reach_a_list_that_is_a_uri(self):
        self.write_dirty_tables()
        job = ["--join", "small.csv:k", "--join", "large.csv:k", "--max-rejects", "5"]
        listed = self.compare_rejects_at_a_uri(job, status=0)
        for line in (b"short", b"cut", b"ragged"):
            self.assertIn(line, listed)

    def test_a_refused_table_leaves_the_list_that_says_why(self):
        self.write_dirty_tables()
        self.assertIn(b"short", self.compare_rejects_at_a_uri(["--join", "small.csv:k"], status=3))
        self.assertIn(b"cut", self.compare_rejects_at_a_uri(["--join", "large.csv:k"], status=3))
