"""Tests `mrclean run --schema` and named checks from outside: schema_test.py MRCLEAN"""

import csv
import json
import random
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

MRCLEAN = Path(sys.argv.pop(1)).resolve()

# A field, the values that meet it, and those that break one rule each.
FIELDS = [
    ({"type": "integer"}, ["007", "-3", " +4 ", ""], {"type": ["5.0", "1e3", "1,000", "NA"]}),
    ({"type": "integer", "groupChar": ".", "bareNumber": False}, ["€1.200", "5%"], {"type": ["x"]}),
    (
        {"type": "number", "constraints": {"exclusiveMinimum": 0, "maximum": "1E3"}},
        [".5", "1e3", "2."],
        {"type": ["1,5", "."], "exclusiveMinimum": ["0.0", "-INF"], "maximum": ["1000.01", "inf"]},
    ),
    (
        {"type": "number", "bareNumber": False, "constraints": {"enum": [0.5, -0.5, -5, 50]}},
        ["$.50", "EUR .5", ".50%", "-$.50", "$-.5", "-$5", "−5 kr", "Rs.50", "Rs. 50."],
        {"enum": ["$5", "$.05"], "type": ["$", "1-2"]},
    ),
    (
        {"type": "number", "bareNumber": False, "decimalChar": ",", "constraints": {"maximum": 1}},
        ["€,50"],
        {"maximum": ["€50"]},
    ),
    (
        {"type": "integer", "categories": [{"value": 1, "label": "yes"}, {"value": 2}]},
        ["01", "2", ""],
        {"categories": ["3"], "type": ["yes"]},
    ),
    ({"categories": ["S", "L"], "categoriesOrdered": True}, ["S", ""], {"categories": ["s"]}),
    (
        {"type": "datetime", "constraints": {"unique": True}},
        ["2024-03-01T10:00:00+0000", "2024-03-01T10:00:00+01", "2024-03-01T10:00:00.5Z"],
        {"unique": ["2024-03-01T18:00:00+08:00", "2024-03-01T09:00:00.000Z"]},
    ),
    ({"type": "time"}, ["10:00:00+0530"], {"type": ["10:00:00+053"]}),
    ({"type": "number"}, ["NaN", "-inf"], {"type": ["infinity"]}),
    (
        {
            "type": "number",
            "decimalChar": ",",
            "groupChar": " ",
            "constraints": {"enum": [1.5, "2 000"]},
        },
        ["1,50", "2 000,0"],
        {"type": ["1.5"], "enum": ["3"]},
    ),
    (
        {"type": "number", "missingValues": ["-1"], "constraints": {"minimum": 0}},
        ["-1"],
        {"type": [""], "minimum": ["-2"]},
    ),
    ({"type": "boolean"}, ["true", "0", "FALSE"], {"type": ["yes", "tRue"]}),
    (
        {"type": "boolean", "trueValues": ["Y"], "constraints": {"enum": [True]}},
        ["Y"],
        {"enum": ["0"]},
    ),
    (
        {"type": "date", "constraints": {"exclusiveMaximum": "2024-03-01"}},
        ["2024-02-29"],
        {"type": ["2023-02-29", "2/3/2024", "2024-1-1"], "exclusiveMaximum": ["2024-03-01"]},
    ),
    (
        {"type": "date", "format": "%d/%m/%Y", "constraints": {"minimum": "13/01/2024"}},
        ["01/02/2024"],
        {"minimum": ["12/01/2024"]},
    ),
    (
        {"type": "date", "format": "any"},
        ["14 Mar 2024", "31/1/2024", "1/31/2024"],
        {"type": ["soon"]},
    ),
    (
        {"type": "time", "constraints": {"minimum": "08:00:00"}},
        ["23:59:59.5"],
        {"type": ["8:00", "25:00:00"], "minimum": ["07:59:59"]},
    ),
    (
        {"type": "datetime"},
        ["2024-03-01T10:00:00", "2024-03-01T10:00:00.3-05:00"],
        {"type": ["2024-03-01 10:00:00", "2024-03-01"]},
    ),
    (
        {"type": "year", "constraints": {"maximum": 2024}},
        ["1999"],
        {"type": ["99"], "maximum": ["2025"]},
    ),
    (
        {"type": "yearmonth", "constraints": {"minimum": "2020-06"}},
        ["2020-06"],
        {"type": ["2020-13"], "minimum": ["2020-05"]},
    ),
    (
        {"type": "string", "format": "email"},
        ["a.b+c@mail.example.org"],
        {"type": ["a@b", "a b@c.de", "a..b@c.de"]},
    ),
    (
        {"type": "string", "format": "uri"},
        ["urn:x:1", "https://example.org/?a=1"],
        {"type": ["example.org"]},
    ),
    (
        {"type": "string", "format": "uuid"},
        ["123e4567-e89b-12d3-a456-426614174000"],
        {"type": ["123e4567"]},
    ),
    (
        {
            "type": "string",
            "constraints": {
                "required": True,
                "minLength": 2,
                "maxLength": 3,
                "pattern": 'NA|[^"\\\\]+',
            },
        },
        ["NA", "北京市"],
        {"required": [""], "minLength": ["a"], "maxLength": ["abcd"], "pattern": ["a\\", 'a"']},
    ),
    (
        {"constraints": {"enum": ["31/1/2024", "a\tb"]}},
        ["31/1/2024", "a\tb"],
        {"enum": ["2024-01-31"]},
    ),
    (
        {"type": "integer", "constraints": {"unique": True}},
        ["7", "", "", "8"],
        {"unique": ["007"], "type": ["x", "x"]},
    ),
]


class Schema(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def run_on(self, rows, schema, *options, before=()):
        with (self.folder / "in.csv").open("w") as file:
            csv.writer(file, lineterminator="\n").writerows(rows)
        (self.folder / "s.json").write_text(
            schema if isinstance(schema, str) else json.dumps(schema)
        )
        command = [
            MRCLEAN,
            "run",
            "in.csv",
            *before,
            "--schema",
            "s.json",
            "--max-rejects",
            "100%",
            "--rejects",
            "lost",
        ]
        return subprocess.run([*command, *options], cwd=self.folder, capture_output=True, text=True)

    def failed(self):
        lost = map(json.loads, (self.folder / "lost").read_text().splitlines())
        return {each["line"]: each["failed"] for each in lost if "failed" in each}

    def test_each_type_and_constraint(self):
        name = "a `b`"
        for field, good, bad in FIELDS:
            broken = [(value, rule) for rule, values in bad.items() for value in values]
            rows = [[name, "other"]] + [
                [value, "n"] for value in good + [value for value, _ in broken]
            ]
            done = self.run_on(
                rows,
                {"fields": [{"name": name} | field, {"name": "other"}]},
                "--header",
                "--null",
                "0",
            )
            self.assertEqual(
                list(csv.reader(done.stdout.splitlines())),
                rows[: 1 + len(good)],
                (field, done.stderr),
            )
            expected = {2 + len(good) + i: [f"{name}:{rule}"] for i, (_, rule) in enumerate(broken)}
            self.assertEqual(self.failed(), expected, field)

    def test_a_primary_key_and_further_checks_are_all_tried(self):
        schema = {
            "fields": [{"name": "a", "type": "integer"}, {"name": "b"}],
            "primaryKey": ["a", "b"],
        }
        rows = [
            ["b", "a"],
            ["x", 1],
            ["y", 1],
            ["x", "01"],
            ["", 2],
            ["z", "q"],
            ["x", 2],
            ["x", "02"],
        ]
        done = self.run_on(rows, schema, "--check", "owner's rule: a > 1", "--report", "report")
        own = "owner's rule"
        self.assertEqual(
            self.failed(),
            {
                2: [own],
                3: [own],
                4: [own],
                5: ["primaryKey"],
                6: ["a:type", own],
                8: ["primaryKey"],
            },
        )
        self.assertEqual(
            json.loads((self.folder / "report").read_text())["rules"],
            {"a:type": 1, "primaryKey": 2, own: 4},
        )
        self.assertRegex(done.stderr, r"broke +2 primaryKey +first at in.csv:5")

    def test_only_a_row_that_is_kept_takes_its_keys(self):
        dice = random.Random(1)
        for keys, count, options in [
            (["a"], 300, []),
            (["a", "b"], 300, ["--sort", "n:desc"]),
            (["a", "b", "bc"], 300, []),
            (["a", "b"], 150_000, ["--memory", "8M", "-j3"]),
        ]:
            values = ["", *map(str, range(count // 3))]
            rows = [
                {
                    "a": dice.choice(values),
                    "b": dice.choice(values),
                    "c": dice.choice("xy!"),
                    "n": n,
                }
                for n in range(count)
            ]
            expected, taken = {}, set()
            for row in reversed(rows) if "--sort" in options else rows:
                own = {(key, *map(row.get, key)) for key in keys if all(map(row.get, key))}
                failed = ["c:enum"] * (row["c"] == "!") + ["uniqueKeys"] * bool(own & taken)
                if failed:
                    expected[row["n"] + 2] = failed
                else:
                    taken |= own
            fields = [
                {"name": "a", "type": "integer"},
                {"name": "b"},
                {"name": "c", "constraints": {"enum": ["x", "y"]}},
                {"name": "n"},
            ]
            done = self.run_on(
                [list("abcn"), *(row.values() for row in rows)],
                {"fields": fields, "uniqueKeys": [list(key) for key in keys]},
                before=options,
            )
            self.assertTrue(self.failed() == expected, keys)
            kept = [int(line.rpartition(",")[2]) for line in done.stdout.splitlines()[1:]]
            self.assertEqual(len(kept), count - len(expected))
            self.assertTrue(kept == sorted(kept, reverse="--sort" in options))

    def test_each_fields_match(self):
        headers = ["ab", "ba", "abc", "a", "ac", "c"]
        for match, passing in [
            ("exact", ["ab"]),
            (["equal"], ["ab", "ba"]),
            ("subset", ["ab", "ba", "abc"]),
            ("superset", ["ab", "ba", "a"]),
            ("partial", ["ab", "ba", "abc", "a", "ac"]),
        ]:
            fields = [{"name": name, "type": "integer"} for name in "ab"]
            schema = {"fields": fields, "fieldsMatch": match, "uniqueKeys": [["a", "b"]]}
            for header in headers:
                done = self.run_on(
                    [header, "1" * len(header), "x" * len(header)], schema, "--header"
                )
                self.assertEqual(done.returncode, 0 if header in passing else 3, (match, header))
                if header in passing:
                    rules = [f"{name}:type" for name in "ab" if name in header]
                    self.assertEqual(self.failed(), {3: rules})
        fields = [{"name": "a"}, {"name": "b", "constraints": {"required": True}}]
        done = self.run_on([["a"]], {"fields": fields, "fieldsMatch": "superset"})
        self.assertEqual(done.returncode, 3)

    def test_all_faults_are_named_at_once_with_the_options_that_pass_over_them(self):
        schema = {
            "fields": [
                {"name": "it's here", "type": "array", "constraints": {"minLength": 1}},
                {"name": "b", "format": "binary", "type": "string", "required": True},
                {"name": "c", "type": "integer", "constraints": {"pattern": "x", "maximum": 5}},
            ],
            "foreignKeys": [{"fields": "b", "reference": {"resource": "other", "fields": "b"}}],
        }
        rows = [["it's here", "b", "c"], ["[]", "", 5], ["[]", "", 6], ["[]", "", "x"]]
        done = self.run_on(rows, schema)
        self.assertEqual(done.returncode, 2)
        self.assertIn("6 things", done.stderr)
        advised = shlex.split(done.stderr.partition("give:")[2])
        kinds = ["type", "minLength", "binary", "required", "pattern", "foreignKeys"]
        for options in (advised, [f"--unchecked={kind}" for kind in kinds]):
            self.assertEqual(self.run_on(rows, schema, *options).returncode, 0)
            self.assertEqual(self.failed(), {3: ["c:maximum"], 4: ["c:type"]})
        self.assertEqual(self.run_on(rows, schema, *advised[2:]).returncode, 2)
        self.run_on(rows, schema, *advised, "--unchecked", "c:type")
        self.assertEqual(self.failed(), {3: ["c:maximum"]})

    def test_columns_must_match_in_every_input(self):
        (self.folder / "more.csv").write_text("a\n1\n")
        schema = {"fields": [{"name": "a"}, {"name": "b"}]}
        for rows, more, named in [
            ([["a"]], [], "'b'"),
            ([["a", "b", "c"]], [], "'c'"),
            ([["a", "b"]], ["more.csv"], "'b'"),
        ]:
            done = self.run_on(rows, schema, *more)
            self.assertEqual(done.returncode, 3)
            self.assertIn(named, done.stderr)

    def test_what_cannot_be_checked_is_refused_with_its_place(self):
        for schema, said in [
            ('{"fields":\n [}', "s.json:2:3"),
            (
                {"fields": [{"name": "a", "type": "duration"}]},
                "fields[0].type: the type 'duration'",
            ),
            (
                {"fields": [{"name": "a", "constraints": {"jsonSchema": {}}}]},
                "constraints.jsonSchema",
            ),
            ({"fields": [{"name": "a", "constraint": {}}]}, "did you mean constraints"),
            ({"fields": [{"name": "a", "required": True}]}, "wrong place"),
            ({"fields": [{"name": "a", "constraints": {"pattern": "("}}]}, "constraints.pattern"),
            (
                {"fields": [{"name": "a", "type": "date", "constraints": {"minimum": "x"}}]},
                "'x' is not a value",
            ),
            ({"fields": [{"name": "a"}], "foreignKeys": [{}]}, "foreignKeys"),
            ({"fields": [{"name": "a"}], "primaryKey": "b"}, "no field is named 'b'"),
        ]:
            done = self.run_on([["a"]], schema)
            self.assertEqual(done.returncode, 2)
            self.assertIn(said, done.stderr)
        notes = {
            "$schema": "x",
            "title": "x",
            "fields": [{"name": "a", "description": "x", "example": 1, "rdfType": "x"}],
        }
        self.assertEqual(self.run_on([["a"]], notes).returncode, 0)


if __name__ == "__main__":
    unittest.main()
