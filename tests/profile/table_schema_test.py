"""Tests `mrclean profile --table-schema`: table_schema_test.py MRCLEAN"""

import json
import random
import subprocess
import sys
import tempfile
import unittest

from tables import DIRT, as_csv, clean_rows, plant

MRCLEAN = sys.argv.pop(1)


def run_by(schema, text):
    with tempfile.NamedTemporaryFile("w") as file:
        json.dump(schema, file)
        file.flush()
        command = [MRCLEAN, "run", "--schema", file.name, "--max-rejects", "0"]
        return subprocess.run(command, input=text.encode(), capture_output=True)


class TableSchema(unittest.TestCase):
    def schema_of(self, text):
        """The schema, once the text has passed it."""
        command = [MRCLEAN, "profile", "-q", "--table-schema"]
        schema = json.loads(subprocess.check_output(command, input=text.encode()))
        done = run_by(schema, text)
        self.assertEqual(done.returncode, 0, done.stderr)
        return schema

    def test_each_column_gets_the_narrowest_type_that_it_fits(self):
        for values, expected in [
            (["1", "-20", "NA"], {"type": "integer"}),
            (["1", "007"], {"type": "string"}),
            (["1", "9" * 40], {"type": "string"}),
            (["1", " 2"], {"type": "string"}),
            (["1", "2.5", "1e-3"], {"type": "number"}),
            (["1,200.5", "3"], {"type": "number", "groupChar": ","}),
            (["1,5", "3"], {"type": "number", "decimalChar": ","}),
            (["1", "?", "2"], {"type": "integer", "missingValues": ["", "?"]}),
            (["TRUE", "false"], {"type": "boolean"}),
            (["2021-02-28", ""], {"type": "date"}),
            (["2021-02-28", "2021-02-30"], {"type": "string"}),
            (["1/2/2021", "13/2/2021"], {"type": "date", "format": "%d/%m/%Y"}),
            (["1/2/2021", "2/13/2021"], {"type": "date", "format": "%m/%d/%Y"}),
            (["2021-02-28T10:00:00Z"] * 2, {"type": "datetime"}),
            (["2021-02-28 10:00"] * 2, {"type": "datetime", "format": "%Y-%m-%d %H:%M"}),
            (["10:00:00", "23:59:59.5"], {"type": "time"}),
            (["", "NA"], {"type": "any"}),
        ]:
            rows = [{"n": i, "x": value} for i, value in enumerate(values)]
            field = self.schema_of(as_csv(rows))["fields"][1]
            field.pop("constraints", None)
            self.assertEqual(field, {"name": "x"} | expected, values)

    def test_it_guards_the_key_the_categories_and_what_is_always_there(self):
        text = "id,size\n" + "".join(f"{i},{'SML'[i % 3]}\n" for i in range(30))
        schema = self.schema_of(text)
        for row, rule in [("3,S", "primaryKey"), ("30,XL", "size:enum"), ("30,", "size:required")]:
            done = run_by(schema, f"{text}{row}\n")
            self.assertEqual(done.returncode, 3)
            self.assertIn(rule, done.stderr.decode())

    def test_dirty_tables_pass(self):
        for seed in range(6):
            dice = random.Random(seed)
            rows = clean_rows(dice, 600)
            for _, column, spoil, count, _ in {
                each[1]: each for each in dice.sample(DIRT, 20)
            }.values():
                plant(dice, rows, column, spoil, count)
            self.schema_of(as_csv(rows, ",;"[seed % 2]))

    def test_json_and_awkward_names_pass(self):
        records = (
            '{"id":1,"u":{"a":1},"t":true,"m":1}\n{"id":2,"u":[1],"t":null,"m":"x"}\n{"id":3}\n'
        )
        types = [field["type"] for field in self.schema_of(records)["fields"]]
        self.assertEqual(types, ["integer", "any", "boolean", "any"])
        self.schema_of(',x,x,"a`""b\nc"\n1,2,a,3\n4,5,b,6\n')

    def test_a_schema_allows_for_late_keys(self):
        early = "".join(f'{{"a":{i}}}\n' for i in range(300))
        self.assertNotIn("fieldsMatch", self.schema_of(early))
        self.assertEqual(self.schema_of(early + '{"a":1,"b":2}\n')["fieldsMatch"], "subset")


if __name__ == "__main__":
    unittest.main()
