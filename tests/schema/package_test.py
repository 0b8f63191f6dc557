"""Tests `mrclean run --schema datapackage.json` from outside: package_test.py MRCLEAN"""

import gzip
import json
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

MRCLEAN = Path(sys.argv.pop(1)).resolve()


def at_most(limit):
    return {"fields": [{"name": "n", "type": "integer", "constraints": {"maximum": limit}}]}


def refers(fields, resource, theirs):
    return {"fields": fields, "reference": {"resource": resource, "fields": theirs}}


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict):
            content = json.dumps(content)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def package(self, *resources):
        self.write("pack/datapackage.json", {"resources": resources})

    def check(self, *words, status=0, text=""):
        """Returns the rows that pass, or the message if the run is to fail."""
        job = ["run", "--schema", "pack/datapackage.json", "--no-out-header", *words]
        done = subprocess.run(
            [MRCLEAN, *job, "--rejects", "lost"],
            cwd=self.folder,
            input=text,
            capture_output=True,
            text=True,
        )
        self.assertEqual(done.returncode, status, done.stderr)
        self.said = done.stderr
        return done.stderr if status else done.stdout.split()

    def failed(self):
        lost = map(json.loads, (self.folder / "lost").read_text().splitlines())
        return {each["line"]: each["failed"] for each in lost if "failed" in each}


class Resources(Case):
    ROWS = "n\n1\n2\n3\n4\n"

    def setUp(self):
        super().setUp()
        self.write("pack/schemas/third.json", at_most(3))
        self.package(
            {"name": "first", "path": "2023/sales.csv", "schema": at_most(1)},
            {"name": "second", "path": ["2024/sales.csv", "more.csv"], "schema": at_most(2)},
            {"name": "third", "path": "https://example.org/c.csv", "schema": "schemas/third.json"},
            {"name": "outside", "path": "d.csv", "schema": "../schema.json"},
            {"name": "notes", "path": "notes.txt"},
        )

    def test_the_input_s_name_finds_its_resource(self):
        for name, passing in [
            ("pack/2023/sales.csv", 1),
            ("new/2024/sales.csv", 2),
            ("More.tsv.gz", 2),
            ("first.csv", 1),
            ("c.csv", 3),
        ]:
            self.write(name, gzip.compress(self.ROWS.encode()) if ".gz" in name else self.ROWS)
            self.assertEqual(len(self.check(name)), passing, name)

    def test_any_other_input_needs_the_option(self):
        for name in ("sales.csv", "other.csv", "-"):
            self.write(name, self.ROWS)
            said = self.check(name, status=2, text=self.ROWS)
            self.assertIn("give --resource with one of: first, second, third, outside\n", said)
            self.assertEqual(self.check(name, "--resource", "second", text=self.ROWS), ["1", "2"])

    def test_a_pipe_is_the_only_resource(self):
        self.write("pack/datapackage.json", {"name": "lone", "schema": at_most(1)})
        self.assertEqual(self.check(text=self.ROWS), ["1"])

    def test_what_is_refused(self):
        for name in ("first.csv", "more.csv", "c.csv", "d.csv", "notes.txt"):
            self.write(name, self.ROWS)
        for words, said in [
            (["first.csv", "more.csv"], "different resources"),
            (["first.csv", "--resource", "fourth"], "no resource is named 'fourth'"),
            (["d.csv"], "outside the package's folder"),
            (["notes.txt"], "has no schema"),
            (["c.csv", "-o", "pack/schemas/third.json"], "is also the input"),
        ]:
            self.assertIn(said, self.check(*words, status=2))


class ForeignKeys(Case):
    def test_keys_compare_as_values_and_a_missing_one_needs_no_match(self):
        goods = {
            "fields": [
                {"name": "number", "type": "integer"},
                {"name": "länd"},
                {"name": "since", "type": "datetime", "format": "%d.%m.%Y %H"},
                {"name": "shape", "type": "geojson"},
            ]
        }
        rows = ["number;länd;since;shape", "7;NA;01.02.2024 09;", "7;NA;;", "08;Ö;;", "x;DE;;"]
        self.write("pack/goods.csv", "\n".join(rows).encode("latin-1"))
        sales = {
            "fields": [
                {"name": "id", "type": "integer"},
                {"name": "number", "type": "integer"},
                {"name": "land"},
                {"name": "at", "type": "datetime"},
            ],
            "missingValues": ["", "-"],
            "primaryKey": "id",
            "foreignKeys": [
                refers(["number", "land"], "goods", ["number", "länd"]),
                refers("at", "goods", "since"),
            ],
        }
        self.package(
            {"name": "goods", "path": "goods.csv", "encoding": "iso-8859-1", "schema": goods},
            {"name": "sales", "schema": sales},
        )
        rows = [
            "id,number,land,at",
            "1,007,NA,2024-02-01T10:00:00+01:00",
            "2,8,Ö,",
            "3,8,NA,",
            "3,9,-,-",
            "4,x,DE,",
            "5,7,NA,2024-02-01T10:00:00Z",
            "1,9,DE,",
        ]
        self.write("sales.csv", "\n".join(rows))
        self.assertEqual(self.check("sales.csv"), [rows[1], rows[2], rows[4]])
        self.assertEqual(
            self.failed(),
            {
                4: ["foreignKeys"],
                6: ["number:type"],
                7: ["foreignKeys"],
                8: ["foreignKeys", "primaryKey"],
            },
        )
        self.assertNotIn("no match", self.said)
        self.assertIn(
            "is also the input", self.check("sales.csv", "-o", "pack/goods.csv", status=2)
        )

    def test_a_key_to_the_table_itself(self):
        fields = [{"name": "id"}, {"name": "boss"}]
        schema = {"fields": fields, "foreignKeys": [refers("boss", "", "id")]}
        rows = "id,boss\nann,bo\nbo,\ncy,di\n"
        self.write("staff.csv", rows)
        for descriptor in (schema, {"resources": [{"name": "staff", "schema": schema}]}):
            self.write("pack/datapackage.json", descriptor)
            self.assertEqual(self.check("staff.csv"), ["ann,bo", "bo,"])
            self.assertIn("pipe", self.check(status=2, text=rows))

    def test_tables_that_the_package_does_not_hold_are_named_at_once(self):
        tables = ["here", "remote", "outside", "inline", "lost", "unknown"]
        schema = {
            "fields": [{"name": name} for name in tables],
            "foreignKeys": [refers(name, name, "k") for name in tables],
        }
        self.write("pack/a.csv", "k\nx\n")
        self.write("pack/b.csv", "k\ny\n")
        self.package(
            {"name": "in", "schema": schema},
            {"name": "here", "path": ["a.csv", "b.csv"]},
            {"name": "remote", "path": "https://example.org/a.csv"},
            {"name": "outside", "path": "../a.csv"},
            {"name": "inline", "data": [["k"], ["x"]]},
            {"name": "lost", "path": "lost.csv"},
        )
        self.write("in.csv", ",".join(tables) + "\nx,,,,,\ny,,,,,\nz,,,,,\n")
        said = self.check("in.csv", status=2)
        self.assertIn("5 things", said)
        advised = shlex.split(said.partition("To check all the rest, give:")[2])
        self.assertEqual(len(self.check("in.csv", *advised)), 2)
        self.assertEqual(len(self.check("in.csv", "--unchecked", "foreignKeys")), 3)

    def test_a_key_whose_field_may_be_absent(self):
        fields = [{"name": "id"}, {"name": "boss"}]
        keys = [refers("boss", "", "id")]
        schema = {"fields": fields, "fieldsMatch": "superset", "foreignKeys": keys}
        self.package({"name": "staff", "schema": schema})
        self.write("staff.csv", "id\nann\n")
        self.assertEqual(self.check("staff.csv"), ["ann"])

    def test_a_large_table_spills(self):
        fields = [{"name": "n", "type": "integer"}]
        self.write("pack/even.csv", "n\n" + "".join(f"{2 * n}\n" for n in range(300_000)))
        self.package(
            {"name": "even", "path": "even.csv", "schema": {"fields": fields}},
            {"name": "in", "schema": {"fields": fields, "foreignKeys": [refers("n", "even", "n")]}},
        )
        self.write("in.csv", "n\n599998\n3\n0\n600000\n")
        self.assertEqual(self.check("in.csv", "--memory", "8M"), ["599998", "0"])


if __name__ == "__main__":
    unittest.main()
