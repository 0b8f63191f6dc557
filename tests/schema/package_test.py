"""Tests `mrclean run --schema datapackage.json` from outside: package_test.py MRCLEAN"""

import gzip
import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

MRCLEAN = Path(sys.argv.pop(1)).resolve()


def at_most(limit):
    return {"fields": [{"name": "n", "type": "integer", "constraints": {"maximum": limit}}]}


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


if __name__ == "__main__":
    unittest.main()
