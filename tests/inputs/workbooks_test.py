"""Tests .xlsx input, on workbooks that it writes: workbooks_test.py MRCLEAN"""

import gzip
import json
import random
import re
import unittest
from datetime import datetime, timedelta
from pathlib import Path

from books import MAIN, sheet, write_book, write_zip
from running import InFolder, write

TABLE = [["item", "n"], ["tea", 1], ["oil", 2.5]]
TABLE_AS_CSV = ["item,n", "tea,1", "oil,2.5"]


def shared(index):
    return f'<c t="s"><v>{index}</v></c>'


class Cells(InFolder):
    def assert_cells(self, cases, **book):
        """Each case is a cell and its text."""
        write_book("a.xlsx", sheet([[1, value] for value, _ in cases]), **book)
        texts = [record["x"] for record in self.records("a.xlsx", "--columns", "one,x")]
        self.assertEqual(texts, [text for _, text in cases])

    def test_a_number_is_its_shortest_text_at_15_digits(self):
        cases = {
            "0": "0",
            "-0": "0",
            "-12.5": "-12.5",
            "2.6200000000000001": "2.62",
            "0.30000000000000004": "0.3",
            "0.33333333333333331": "0.333333333333333",
            "99999.999999999985": "100000",
            "5.0": "5",
            "007": "7",
            ".5": "0.5",
            "1.5E-3": "0.0015",
            "1E+20": "100000000000000000000",
            "-1.25e+300": "-1.25E+300",
            "1e-30": "1E-30",
            "123456789012345": "123456789012345",
            "1234567890123456": "1234567890123460",
            "\n 7\n": "7",
            "INF": "INF",
        }
        self.assert_cells([((stored, 0), text) for stored, text in cases.items()])

    def test_numbers_agree_with_python(self):
        dice = random.Random(1)
        numbers = [round(dice.uniform(-1, 1), dice.randint(1, 17)) for _ in range(2000)]
        numbers = [number * 10 ** dice.randint(-25, 25) for number in numbers]
        write_book("a.xlsx", sheet([["x"], *([number] for number in numbers)]))
        texts = self.lines("run", "a.xlsx", "--no-out-header")
        self.assertEqual(list(map(float, texts)), [float(f"{number:.15g}") for number in numbers])

    def test_the_format_tells_a_time_from_a_number(self):
        cases = {
            14: "2024-03-15",
            22: "2024-03-15 18:00:00",
            31: "2024-03-15",
            20: "2024-03-15 18:00:00",
            10: "45366.75",
            49: "45366.75",
            "mmm\\-yy": "2024-03-15",
            "MM": "2024-03-15",
            'yyyy"年"m"月"d"日";@': "2024-03-15",
            "[$-409]d/m/yy\\ h:mm\\ AM/PM;@": "2024-03-15 18:00:00",
            "yyyy-mm-dd hh:mm:ss.000": "2024-03-15 18:00:00",
            '[Red]0.0" days"': "45366.75",
            "0.0 days": "45366.75",
            '"day "General': "45366.75",
            "[$USD]\\ #,##0_);\\(0\\)": "45366.75",
            "0.00E+00": "45366.75",
        }
        cells = [((45366.75, style), text) for style, text in enumerate(cases.values(), 1)]
        self.assert_cells(cells, formats=list(cases))

    def test_clocks_durations_and_the_ends_of_the_calendar(self):
        date, both, clock, duration = 1, 2, 3, 4
        cases = [
            ((1, date), "1900-01-01"),
            ((59, date), "1900-02-28"),
            ((60, date), "60"),
            ((61, date), "1900-03-01"),
            ((2958465, date), "9999-12-31"),
            ((2958466, date), "2958466"),
            ((0, date), "0"),
            ((-1, date), "-1"),
            ((45366.9999999999, date), "2024-03-16"),
            ((45366, both), "2024-03-15 00:00:00"),
            ((45366 + 1.25 / 86400, both), "2024-03-15 00:00:01.25"),
            ((0.5, both), "12:00:00"),
            ((0, clock), "00:00:00"),
            ((0.378472222222222, clock), "09:05:00"),
            ((1.5, duration), "36:00:00"),
            ((-0.25, duration), "-06:00:00"),
            ('<c t="d" s="1"><v>2024-03-15T00:00:00</v></c>', "2024-03-15"),
            ('<c t="d" s="2"><v>2024-03-15T09:05:00</v></c>', "2024-03-15 09:05:00"),
        ]
        self.assert_cells(cases, formats=[14, 22, "h:mm", "[h]:mm:ss"])

    def test_both_calendars_agree_with_python(self):
        dice = random.Random(2)
        times = [
            datetime(1904, 1, 1) + timedelta(seconds=dice.randrange(2**32)) for _ in range(500)
        ]
        for epoch in (datetime(1899, 12, 30), datetime(1904, 1, 1)):
            cases = [(((time - epoch) / timedelta(days=1), 1), str(time)) for time in times]
            self.assert_cells(cases, formats=[22], from_1904=epoch.year == 1904)

    def test_strings_keep_their_text(self):
        texts = [
            "007",
            " a ",
            'say "hi", twice',
            "two\nlines",
            "C:\\new",
            "\\N",
            "\\",
            "<&>",
            "北京",
        ]
        self.assert_cells([(text, text) for text in texts])

    def test_shared_and_rich_strings(self):
        cases = {
            "<t>plain</t>": "plain",
            "<r><rPr><b/></rPr><t>ri</t></r>\n<r><t>ch</t></r>": "rich",
            '<t>東京</t><rPh sb="0" eb="2"><t>トウキョウ</t></rPh>': "東京",
            "<t>a_x000D_\r\nb</t>": "a\r\nb",
            "<t>_x005F_x0041_ _x00e9_ _xD83D__xDE00_ _xD83D_ _xy</t>": "_x0041_ é 😀 _xD83D_ _xy",
            "<t>&#10;&#x5317;&#128512;&quot;</t>": '\n北😀"',
            "<t><![CDATA[<row></row>]]><!-- </si> -->!</t>": "<row></row>!",
            "<t/>": "",
        }
        cells = [(shared(index), text) for index, text in enumerate(cases.values())]
        self.assert_cells(cells, strings=list(cases))

    def test_truths_errors_and_formulas(self):
        cases = [
            ('<c t="b"><v>1</v></c>', "true"),
            ('<c t="b"><f>1=2</f><v>0</v></c>', "false"),
            ('<c t="e"><f>1/0</f><v>#DIV/0!</v></c>', "#DIV/0!"),
            ("<c><f>1+1</f><v>2</v></c>", "2"),
            ('<c t="str"><f>"a"</f><v>a</v></c>', "a"),
            ('<c t="str"><f>""</f><v></v></c>', ""),
        ]
        self.assert_cells(cases)

    def test_a_formula_without_its_result_is_not_read_as_empty(self):
        write_book("a.xlsx", sheet([["a", "b"], [1, "<c><f>A2*2</f><v/></c>"]]))
        self.refused(3, "the formula in B2 has no stored result", "run", "a.xlsx")
        write_book("a.xlsx", sheet([["a", "b"], [1, "<c><f>A2*2</f><v>2</v></c>"]]))
        self.assertEqual(self.lines("run", "a.xlsx"), ["a,b", "1,2"])

    def test_a_decimal_comma_for_the_texts_does_not_change_the_numbers(self):
        write_book("a.xlsx", sheet([["k", "x"], ["a", 1.234], ["b", "2,5"]]))
        output = self.records(
            "a.xlsx", "--decimal-comma", "--agg", "above=sum(x)", "--then", "--where", "above < 4"
        )
        self.assertEqual(len(output), 1)


class Layout(InFolder):
    def test_titles_gaps_and_totals_are_counted_by_the_sheets_rows(self):
        rows = [
            ["Sales\nin March"],
            [],
            ["item", "note", "n"],
            ["tea", "a\nb", 1],
            [],
            ["oil", None, 2],
        ]
        rows += [["ink", None, 3], ["Total", None, 6], ['<c s="0"/>']]
        write_book("a.xlsx", sheet(rows, first_row=2))
        lost = [each[1:] for each in self.discards("run", "a.xlsx", "--skip-last", "1")]
        reasons = ["blank", "title", "blank", "header", "blank", "footer"]
        self.assertEqual(lost, list(zip([1, 2, 3, 4, 6, 9], reasons, strict=True)))
        self.refused(3, "--skip-last 1", "run", "a.xlsx", "--agg", "sum(n)")
        output = self.lines("run", "a.xlsx", "--skip", "3", "--skip-last", "1", "--agg", "n=sum(n)")
        self.assertEqual(output, ["n", "6"])

    def test_rows_are_filled_to_the_width_however_late(self):
        rows = [["id", "b", "c"], *([i, None, "x"] if i % 3 else [i] for i in range(9000))]
        write_book("a.xlsx", sheet(rows, dimension="A1"))
        expected = ["id,b,c", *(f"{i},,x" if i % 3 else f"{i},," for i in range(9000))]
        self.assertEqual(self.lines("run", "a.xlsx"), expected)

    def test_a_late_cell_beside_the_table_is_accounted_for(self):
        write_book("a.xlsx", sheet([["a", "b"], *[[1, 2]] * 500, [1, 2, None, "note"]]))
        self.assertEqual(self.discards("run", "a.xlsx")[1:], [("a.xlsx", 502, "field-count")])

    def test_columns_left_of_the_used_range_are_no_part_of_the_table(self):
        rows = TABLE + TABLE[1:] * 200
        write_book("a.xlsx", sheet(rows, first_column=2, dimension="C1:D403"))
        self.assertEqual(self.lines("run", "a.xlsx"), TABLE_AS_CSV + TABLE_AS_CSV[1:] * 200)
        write_book("a.xlsx", sheet(TABLE, dimension="C1:D3"))
        self.assertEqual(self.lines("run", "a.xlsx"), TABLE_AS_CSV)

    def test_nothing_in_the_cells_is_taken_for_a_separator(self):
        write_book("a.xlsx", sheet([["a;b"], ["1;2"], ["3;4"]]))
        self.assertEqual(self.records("a.xlsx"), [{"a;b": "1;2"}, {"a;b": "3;4"}])
        write_book("book", sheet([['{"a":1}'], ["{}"]]))
        self.assertEqual(self.records("book", "--no-header")[1], {"c1": "{}"})

    def test_options_for_text_are_left_to_the_other_inputs(self):
        write_book("a.xlsx", sheet([["item", "n"], ["é, ü", 1]]))
        write("b.csv", "item:n\nñ:2\n".encode("latin-1"))
        options = ["--delimiter", ":", "--no-quotes", "--encoding", "latin1"]
        items = [record["item"] for record in self.records("a.xlsx", "b.csv", *options)]
        self.assertEqual(items, ["é, ü", "ñ"])

    def test_any_spelling_of_the_xml(self):
        plain = sheet(TABLE + TABLE[1:] * 3)
        spellings = [
            re.sub(r"<(/?)", r"<\1x:", plain).replace("xmlns=", "xmlns:x="),
            re.sub(r' r="\w+"', "", plain),
            plain.replace('"', "'"),
            plain.replace("><", ">\r\n  <").replace("</row>", "</row >"),
            plain.replace("</row>", "</row><!-- <row><c><v>9</v></c></row> --><?x row>?>"),
            plain.encode("utf-16"),
        ]
        for xml in spellings:
            write_book("a.xlsx", xml)
            self.assertEqual(self.lines("run", "a.xlsx"), TABLE_AS_CSV + TABLE_AS_CSV[1:] * 3)
        declaration = '<?xml version="1.0" encoding="ISO-8859-1"?>'
        write_book("a.xlsx", (declaration + sheet([["k"], ["a"], ["é"]])).encode("latin-1"))
        self.assertEqual(self.lines("run", "a.xlsx"), ["k", "a", "é"])


class Books(InFolder):
    def test_the_sheet_is_never_guessed(self):
        write_book("a.xlsx", {"Empty": sheet([['<c s="0"/>']]), "Data": sheet(TABLE)})
        self.assertEqual(self.lines("run", "a.xlsx"), TABLE_AS_CSV)
        write_book("a.xlsx", {"Notes": sheet([["hello"]]), "Q1 & Q2 ": sheet(TABLE)})
        self.refused(3, "'Notes', 'Q1 & Q2 '. Choose one with --sheet", "run", "a.xlsx")
        self.refused(2, "no sheet 'Q3'", "run", "a.xlsx", "--sheet", "Q3")
        for name in ("Q1 & Q2 ", "q1 & q2"):
            self.assertEqual(self.lines("run", "a.xlsx", "--sheet", name), TABLE_AS_CSV)
        report = self.mrclean("profile", "a.xlsx", "--sheet", "Q1 & Q2", "--json").stdout
        self.assertEqual([column["name"] for column in json.loads(report)["columns"]], TABLE[0])
        self.refused(2, "no workbook", "run", "--sheet", "Notes", stdin=b"a\n1\n")

    def test_a_suggested_recipe_reads_the_same_sheet(self):
        write_book("a.xlsx", {"Notes": sheet([["hello"]]), "Q1 'b'": sheet(TABLE)})
        write(
            "a.recipe", self.mrclean("profile", "a.xlsx", "--sheet", "Q1 'b'", "--suggest").stdout
        )
        self.assertEqual(self.lines("run", "a.xlsx", "-f", "a.recipe"), TABLE_AS_CSV)

    def test_it_may_come_in_any_way_that_text_does(self):
        write_book("a.xlsx", sheet(TABLE))
        book = Path("a.xlsx").read_bytes()
        write("a.xlsx.gz", gzip.compress(book))
        write("misnamed.tsv", book)
        write_zip("a.zip", {"a.xlsx": book})
        write("folder/a.xlsx", book)
        write("folder/~$a.xlsx", b"\x05Excel's lock")
        for name in ("a.xlsx.gz", "misnamed.tsv", "a.zip", "folder", "-"):
            self.assertEqual(self.lines("run", name, stdin=book), TABLE_AS_CSV)
        output = self.lines("run", "--lookup", "a.xlsx:item", stdin=b"item,k\noil,1\n")
        self.assertEqual(output, ["item,k,n", "oil,1,2.5"])

    def test_a_task_takes_it_through_run(self):
        write_book("a.xlsx", sheet(TABLE))
        self.refused(1, "mrclean run FILE --to tsv | mrclean", "lines", "a.xlsx")
        text = self.mrclean("run", "a.xlsx", "--to", "tsv").stdout
        self.assertEqual(self.lines("lines", stdin=text)[1], "tea\t1")

    def test_other_documents_are_named(self):
        main = '<Relationships><Relationship Type="x/officeDocument" Target="{}"/></Relationships>'
        for words, path in {".xlsb": "xl/workbook.bin", "Word": "word/document.xml"}.items():
            write_zip(
                "file", {"[Content_Types].xml": "", "_rels/.rels": main.format(path), path: ""}
            )
            self.refused(1, words, "run", "file")
        write_zip("file", {"mimetype": "", "content.xml": ""})
        self.refused(1, ".ods", "run", "file")
        write("file", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")
        self.refused(1, "(.xls), an encrypted workbook", "run", "file")

    def test_damage_and_bombs_are_status_1(self):
        whole = sheet(TABLE)
        start = f'<worksheet xmlns="{MAIN}"><sheetData>'
        cases = [
            ("its XML is not valid", whole[:-5]),
            ("its XML is not valid", whole.replace("oil</t>", "oil</v>")),
            ("entities", '<!DOCTYPE w [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>' + whole),
            ("nested too deep", start + "<a>" * 1000),
            ("a tag of over 16 MiB", start + '<row r="' + "1" * 17 * 2**20),
            ("refers to a string that it lacks", sheet([[shared(1)]])),
            ("A2 is out of place", whole.replace("B2", "A2")),
            ("out of place", whole.replace('row r="3"', 'row r="4000000000"')),
            ("no valid place", whole.replace("B2", "XFE2")),
            ("longer than the limit", sheet([[shared(0)] * 20])),
        ]
        for words, xml in cases:
            with self.subTest(words):
                write_book("a.xlsx", xml, strings=[f"<t>{'a' * 2**20}</t>"])
                self.refused(1, words, "run", "a.xlsx", "-o", "out")
                self.assertFalse(Path("out").exists())

    def test_shared_strings_must_fit_the_memory(self):
        write_book("a.xlsx", sheet(TABLE), strings=[f"<t>{'a' * 1000}</t>"] * 20_000)
        message = self.refused(1, "shared strings", "run", "a.xlsx", "--memory", "8M")
        self.assertEqual(self.lines("run", "a.xlsx", "--memory", message.split()[-1]), TABLE_AS_CSV)


if __name__ == "__main__":
    unittest.main()
