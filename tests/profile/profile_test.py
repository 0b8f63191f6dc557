"""Tests `mrclean profile` from outside: profile_test.py MRCLEAN"""

import collections
import contextlib
import fcntl
import gzip
import json
import os
import pty
import random
import re
import struct
import subprocess
import sys
import tempfile
import termios
import unicodedata
import unittest
from pathlib import Path

MRCLEAN = Path(sys.argv.pop(1)).resolve()


def width_of(line):
    wide = sum(unicodedata.east_asian_width(c) in "WF" for c in line)
    return len(line) + wide - sum(unicodedata.combining(c) > 0 for c in line)


def many_rows(count):
    dice = random.Random(1)
    return [
        [
            str(i),
            "-9999" if dice.random() < 0.1 else f"{dice.gauss(0, 300):.3f}",
            dice.choice(["北京", "Oslo", "Lima", "NA", " Oslo"]),
            f"2020-{dice.randint(1, 12)}-{dice.randint(1, 28)} {dice.randint(0, 23)}:05",
            "long" * 30 + str(dice.randint(1, 50)),
        ]
        for i in range(count)
    ]


def as_csv(rows):
    return "id,level,city,at,note\n" + "".join(",".join(row) + "\n" for row in rows)


class Profile(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, text, name="in.csv"):
        (self.folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return name

    def run_on(self, *arguments, **more):
        command = [MRCLEAN, "profile", *arguments]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, **more)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done

    def profile(self, *arguments):
        return json.loads(self.run_on("--json", *arguments).stdout)

    def column(self, values, *options):
        """The profile of one column, and its findings by kind."""
        text = "x,y\n" + "".join(f'"{value}",y {i}\n' for i, value in enumerate(values))
        whole = self.profile(self.write(text, "in.csv"), *options)
        return whole["columns"][0], {each["kind"]: each for each in whole["findings"]}

    def on_terminal(self, name, width, **environment):
        ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 24, width, 0, 0))
        command = [MRCLEAN, "profile", "-q", name]
        with subprocess.Popen(command, cwd=self.folder, stdout=theirs, env=environment):
            os.close(theirs)
            shown = b""
            with open(ours, "rb", buffering=0) as terminal, contextlib.suppress(OSError):
                while block := terminal.read(4096):
                    shown += block
        return shown.decode().replace("\r\n", "\n")

    def test_a_column_of_numbers(self):
        column, _ = self.column(["10", "9", "", "abc", "1e1", "-0.50", "NA", "10", "1/2"])
        self.assertEqual(
            [column[key] for key in ("type", "nulls", "misfits", "distinct", "min", "max")],
            ["number", 2, 2, 6, -0.5, 10],
        )
        self.assertEqual(column["first_misfit"], {"file": "in.csv", "line": 5, "value": "abc"})
        self.assertEqual(column["commonest"][0], {"value": "10", "count": 2})
        counts = [1] + [0] * 9 + [1, 3]
        self.assertEqual(column["histogram"], {"start": -1, "width": 1, "counts": counts})

    def test_times_are_ordered_as_times(self):
        column, _ = self.column(["12/25/2016 8:00", "2017年1月2日", "2/30/2017", "9/1/2016"])
        self.assertEqual(
            [column[key] for key in ("type", "misfits", "min", "max")],
            ["time", 1, "2016-09-01 00:00:00", "2017-01-02 00:00:00"],
        )

    def test_extreme_numbers_fit_the_histogram(self):
        column, _ = self.column(["1e300", "-1e300", "1e-300", "-1e-300", "0", "9" * 30])
        self.assertEqual((column["misfits"], sum(column["histogram"]["counts"])), (0, 6))

    def test_nothing_to_measure(self):
        self.assertEqual(self.profile(self.write("")), {"rows": 0, "columns": [], "findings": []})
        self.assertIn(b"0 rows, 2 columns", self.run_on(self.write("a,b\n")).stdout)
        column, _ = self.column(["", "NULL"])
        self.assertEqual((column["nulls"], column["min"], column["histogram"]), (2, None, None))

    def test_the_advice_mends_what_was_found(self):
        for values, kind, option in [
            (["1,5", "2,250", "3"], "decimal-comma", "--decimal-comma"),
            (["1", " 2", "NA "], "spaces", "--trim"),
            (["13/1/2020", "2/3/2020"], "day-first", "--day-first"),
        ]:
            self.assertIn(option, self.column(values)[1][kind]["advice"])
            self.assertEqual(self.column(values, option)[1], {})

    def test_a_stray_is_not_hidden_behind_decimal_commas(self):
        column, findings = self.column(["1,5", "2", "3", "four"])
        self.assertEqual((column["misfits"], column["first_misfit"]["value"]), (2, "1,5"))
        self.assertEqual(findings["misfits"]["first"]["value"], "four")

    def test_thousands_are_not_taken_for_decimals(self):
        self.assertEqual(list(self.column(["1,234", "12,345", "7"])[1]), ["grouped-digits"])

    def test_day_first_dates_get_a_pattern_that_run_reads(self):
        for spelling in ("{}/{}/2020 9:30", "{}-{}-2020 9:30:01.5 PM"):
            column, findings = self.column([spelling.format(31, 1), spelling.format(1, 2)])
            self.assertEqual((column["min"][:10], column["max"][:10]), ("2020-01-31", "2020-02-01"))
            step = findings["day-first"]["step"].removeprefix("set ")
            job = [
                MRCLEAN,
                "run",
                "-q",
                "in.csv",
                "--set",
                step,
                "--agg",
                "max(time(x))",
                "--no-out-header",
            ]
            self.assertEqual(subprocess.check_output(job, cwd=self.folder)[:10], b"2020-02-01")

    def test_dates_that_fit_both_ways_follow_the_other_columns(self):
        for other, least in [("31/1/2020", "2020-02-01"), ("1/31/2020", "2020-01-02")]:
            columns = self.profile(self.write(f"a,b\n1/2/2020,{other}\n"))["columns"]
            self.assertEqual(columns[0]["min"][:10], least)

    def test_faults_of_whole_rows(self):
        for text, kind, line in [
            (b"a,b\n1,2\n3\n4,5\n", "field-count", 3),
            (b"a,b\n1,2\n3,4\n\xff,5\n", "bad-encoding", 4),
            (
                b"".join(b'{"a":%d}\n' % (i + 2) for i in range(200)) + b'{"a":1,"b":2}\n',
                "late-keys",
                201,
            ),
        ]:
            (finding,) = self.profile(self.write(text, "in"), "--encoding", "utf-8")["findings"]
            self.assertEqual(finding["kind"], kind)
            self.assertEqual(finding["first"] and finding["first"]["line"], line)

    def test_the_account_balances(self):
        done = self.run_on(self.write("a,b\n1,2\n\n3\n4,5\n"))
        self.assertIn(b"read 5 = written 0 + merged 2 + dropped 2 + rejected 1", done.stderr)

    def test_first_lines_are_true_in_a_later_chunk_of_a_later_file(self):
        clean = "n,s\n" + '1,"two\nlines"\n' * 50_000
        names = self.write(clean, "a.csv"), self.write(clean + "x,s\n" + clean + "y,s\n", "b.csv")
        first = self.profile(*names, "-j4")["columns"][0]["first_misfit"]
        self.assertEqual(first, {"file": "b.csv", "line": 100_002, "value": "x"})
        self.assertIn(b"first at b.csv:100002: 'x'", self.run_on(*names).stdout)

    def test_figures_are_exact_or_marked_and_near(self):
        rows = many_rows(30_000)
        columns = self.profile(self.write(as_csv(rows)), "-j3")["columns"]
        self.assertEqual([each["estimated"] for each in columns], [True, True, False, False, False])
        for column, values in zip(columns, zip(*rows, strict=True), strict=True):
            counts = collections.Counter(value for value in values if value != "NA")
            error = 0.03 if column["estimated"] else 0
            self.assertAlmostEqual(column["distinct"], len(counts), delta=error * len(counts))
            self.assertEqual(sum(column["histogram"]["counts"]), counts.total())
            for shown, (_, count) in zip(column["commonest"], counts.most_common(), strict=False):
                self.assertAlmostEqual(shown["count"], count, delta=error * count)
        self.assertEqual(columns[0]["commonest"], [])
        self.assertEqual([each["value"] for each in columns[1]["commonest"]], ["-9999"])
        start, width, counts = columns[1]["histogram"].values()
        bins = collections.Counter((float(row[1]) - start) // width for row in rows)
        self.assertEqual(counts, [bins[i] for i in range(len(counts))])
        self.assertIn(b"~ marks an estimate", self.run_on("in.csv").stdout)

    def test_the_bytes_do_not_depend_on_how_the_work_is_cut(self):
        rows = many_rows(30_000)
        text = as_csv(rows).encode()
        expected = self.run_on("--json", "-j1", input=text).stdout
        self.assertEqual(self.run_on("--json", "-j4", "--memory=8M", input=text).stdout, expected)
        parts = [
            self.write(gzip.compress(as_csv(rows[at : at + 5000]).encode(), 1), f"{at}.gz")
            for at in range(0, len(rows), 5000)
        ]
        for inputs in ([self.write(text)], parts):
            for threads in ("-j2", "-j7"):
                columns = self.profile(*inputs, threads)["columns"]
                self.assertEqual(columns, json.loads(expected)["columns"])

    def test_many_threads_give_the_same_bytes_even_where_memory_makes_them_merge_early(self):
        def row_at(i):
            texts = (f"{i * prime % 15_000} {'x' * 190}" for prime in (7, 11, 13))
            return f"{i % 99_990},{','.join(texts)}\n"

        name = self.write("id,a,b,c\n" + "".join(map(row_at, range(100_000))))
        expected = self.run_on("--json", name, "-j1").stdout
        self.assertEqual(self.run_on("--json", name, "-j64").stdout, expected)
        self.assertEqual(self.run_on("--json", name, "-j16", "--memory=40M").stdout, expected)

    def test_tables_fit_the_terminal(self):
        name = self.write(as_csv(many_rows(200)).replace("note", "很长的名字" * 9))
        for width in (50, 60, 80, 140, 250):
            shown = self.on_terminal(name, width, NO_COLOR="1")
            self.assertLessEqual(max(map(width_of, shown.splitlines())), width)
            self.assertIn("北京", shown)
            coloured = self.on_terminal(name, width)
            self.assertNotEqual(coloured, shown)
            self.assertEqual(re.sub(r"\x1b\[\d+m", "", coloured), shown)
        piped = self.run_on(name).stdout.decode()
        self.assertEqual(piped, self.on_terminal(name, 100, TERM="dumb"))

    def test_wide_and_combining_characters_line_up(self):
        shown = self.run_on(self.write("城市,cafe\u0301,plain\na,b,c\n")).stdout.decode()
        starts = [line.split(" text ")[0] for line in shown.splitlines() if " text " in line]
        self.assertEqual([width_of(start) for start in starts], [7, 7, 7])

    def test_data_cannot_steer_the_terminal(self):
        text = 'n,"\x1b[2J"\n1,"a\nb"\n2,\u202e\x9b\n\x07,\x1b]0;x\n'
        shown = self.run_on(self.write(text)).stdout.decode()
        self.assertEqual({c for c in shown if unicodedata.category(c)[0] == "C"}, {"\n"})
        self.assertIn(r"\x1B[2J", shown)

    def test_long_values_are_cut_between_characters(self):
        column, findings = self.column(["1", "2", "3", "北" * 1000 + "a", "北" * 1000 + "b"])
        self.assertEqual(column["distinct"], 5)
        self.assertEqual(column["commonest"][3]["value"], "北" * 33 + "…")
        self.assertEqual(findings["misfits"]["first"]["value"], "北" * 66)


if __name__ == "__main__":
    unittest.main()
