"""Tests the columns that Hive's folders give: partitions_test.py MRCLEAN"""

import os
import unittest

from books import sheet, write_book, write_zip
from running import InFolder, write


class Partitions(InFolder):
    def test_each_folder_gives_a_column_after_the_files_own(self):
        write("in/year=2024/plain/_day=1/a=b.csv", "n\n5\n6\n")
        write("in/year=2024/plain/_day=2/part.csv", "n\n7\n")
        write("in/_temporary/year=0/part.csv", "n\n0\n")
        expected = ["n,year,_day", "5,2024,1", "6,2024,1", "7,2024,2"]
        self.assertEqual(self.lines("run", "in"), expected)
        self.assertEqual(self.lines("run", "in/"), expected)
        self.assertEqual(
            self.lines("run", "in", "--where", "_day == 2", "--select", "n"), ["n", "7"]
        )
        self.assertEqual(self.lines("lines", "in"), ["n", "5", "6", "n", "7"])

    def test_the_inputs_own_path_gives_none(self):
        write("year=2024/day=1/part.csv", "n\n5\n")
        self.assertEqual(self.lines("run", "year=2024"), ["n,day", "5,1"])
        self.assertEqual(self.lines("run", "year=2024/day=1/part.csv"), ["n", "5"])

    def test_awkward_keys(self):
        values = {
            "__HIVE_DEFAULT_PARTITION__": None,
            "a%2Fb%3Dc": "a/b=c",
            "100%": "100%",
            "a+b c=d": "a+b c=d",
            "%E5%8C%97京": "北京",
            "x%0A%22,": 'x\n",',
            "007": "007",
        }
        for number, name in enumerate(values):
            write(f"in/my%20key={name}/part.csv", f"n\n{number}\n")
        records = self.records("in", "--sort", "n")
        self.assertEqual([record["my key"] for record in records], list(values.values()))

    def test_a_name_that_is_not_utf8_is_refused(self):
        write("in/city=K%F6ln/part.csv", "n\n1\n")
        self.refused(3, "rename the folder", "run", "in")
        os.rename("in/city=K%F6ln", "in/city=Köln")
        self.assertEqual(self.lines("run", "in"), ["n,city", "1,Köln"])

    def test_a_file_keeps_a_column_of_its_own(self):
        write("in/day=1/part.csv", "Day,n\nmine,5\n,6\n")
        write("in/day=2/part.csv", "n\n7\n")
        done = self.mrclean("run", "in")
        self.assertEqual(done.stdout.decode().splitlines(), ["Day,n", "mine,5", ",6", "2,7"])
        self.assertNotIn(b"left empty", done.stderr)

    def test_a_later_file_may_be_the_one_that_has_it(self):
        write("in/day=1/part.csv", "n\n5\n")
        write("in/day=2/part.csv", "day,n\nmine,6\n")
        records = self.records("in", "--select", "n,day")
        self.assertEqual(records, [{"n": "5", "day": "1"}, {"n": "6", "day": "mine"}])

    def test_a_file_outside_the_folders_has_the_column_empty(self):
        write("in/day=1/part.csv", "n\n" + "5\n" * 1000)
        write("in/rest.csv", "n\n6\n")
        done = self.mrclean("run", "in", "--group", "day", "--agg", "n=sum(n)", "-j1")
        self.assertEqual(sorted(done.stdout.decode().splitlines()), [",6", "1,5000", "day,n"])
        self.assertIn(b"no folder gives it the column 'day'", done.stderr)

    def test_every_format(self):
        write("json/day=1/part.jsonl", '{"n":5}\n' * 200 + '{"n":6,"day":"mine"}\n')
        self.assertEqual(self.records("json")[-2:], [{"n": 5, "day": "1"}, {"n": 6, "day": "mine"}])
        for day in "12":
            write(f"text/day={day}/part", "5,6\n7,8\n")
        for options, last in {
            ("--from", "lines"): {"line": "7,8"},
            ("--pattern", r"(?P<a>\d),\d"): {"a": "7"},
            ("--columns", "a@1"): {"a": "7"},
            ("--columns", "a,b"): {"a": "7", "b": "8"},
            (): {"c1": "7", "c2": "8"},
        }.items():
            self.assertEqual(self.records("text", *options)[3:], [last | {"day": "2"}])
        os.makedirs("books/day=1")
        write_book("books/day=1/a.xlsx", sheet([["n"], [5]]))
        self.assertEqual(self.lines("run", "books"), ["n,day", "5,1"])

    def test_within_an_archive_and_in_a_table(self):
        os.makedirs("in/year=2024")
        write_zip("in/year=2024/a.zip", {"day=1/part.csv": "n\n5\n"})
        self.assertEqual(self.lines("run", "in"), ["n,year,day", "5,2024,1"])
        output = self.lines("run", "--lookup", "in:day", stdin=b"day,k\n1,x\n")
        self.assertEqual(output, ["day,k,n,year", "1,x,5,2024"])


if __name__ == "__main__":
    unittest.main()
