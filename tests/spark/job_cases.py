"""Jobs of `run` give on Spark what they give on one machine."""

import json

import samples
from spark_case import CLUSTER, SparkCase, files_in, spark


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
