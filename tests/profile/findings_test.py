"""Tests what `mrclean profile` finds and suggests: findings_test.py MRCLEAN"""

import collections
import csv
import io
import json
import random
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from tables import DIRT, as_csv, clean_rows, plant

MRCLEAN = Path(sys.argv.pop(1)).resolve()


class Findings(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.recipe = Path(folder.name, "recipe")

    def mrclean(self, text, *arguments):
        done = subprocess.run([MRCLEAN, *arguments], input=text.encode(), capture_output=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout.decode()

    def findings(self, text, *options):
        return json.loads(self.mrclean(text, "profile", "--json", *options))["findings"]

    def kinds(self, text, *options):
        return {(each["kind"], each["column"]) for each in self.findings(text, *options)}

    def mended(self, text, *options):
        self.recipe.write_text(self.mrclean(text, "profile", "--suggest", *options))
        return self.mrclean(text, "run", "-f", self.recipe, "--max-rejects", "0")

    def test_clean_tables_have_none_and_stay_as_they_are(self):
        for seed, count in enumerate([30, 100, 300, 1000, 5000]):
            text = as_csv(clean_rows(random.Random(seed), count), ",;\t"[seed % 3])
            self.assertEqual(self.findings(text), [])
            self.assertEqual(self.mended(text), text)

    def test_each_kind_of_dirt_is_found_with_its_count_and_first_line(self):
        for seed, (kind, column, spoil, count, _) in enumerate(DIRT):
            dice = random.Random(seed)
            rows = clean_rows(dice, 600, [column] if column != "id" else ["uuid"])
            places = plant(dice, rows, column, spoil, count)
            if column == "uuid":
                places = places[1:]
            found = {
                each["kind"]: (each["column"], each["count"], each["first"]["line"])
                for each in self.findings(as_csv(rows))
            }
            self.assertEqual(found.get(kind), (column, len(places), places[0] + 2), (seed, found))

    def test_a_suggested_recipe_mends_what_it_claims_and_its_comments_run(self):
        for seed in range(25):
            dice = random.Random(seed)
            planted = {each[1]: each for each in dice.sample(DIRT, 6)}.values()
            rows = clean_rows(dice, 600)
            for _, column, spoil, count, _ in planted:
                plant(dice, rows, column, spoil, count)
            text = as_csv(rows + rows[: seed % 3])
            left = self.kinds(self.mended(text))
            self.assertEqual(left, self.kinds(text, "-f", self.recipe))
            self.assertLessEqual(
                {column for _, column in left},
                {column for _, column, *_, live in planted if not live},
                seed,
            )
            self.recipe.write_text(re.sub(r"(?m)^# (?=[a-z])", "", self.recipe.read_text()))
            self.assertEqual(
                self.kinds(text, "-f", self.recipe) - {("misfits", "phone")}, set(), seed
            )

    def test_a_mend_changes_only_the_values_that_its_finding_counts(self):
        for seed, (kind, column, spoil, count, live) in enumerate(DIRT):
            if kind in ("repeated-key", "empty"):
                continue
            dice = random.Random(seed)
            rows = clean_rows(dice, 600, [column])
            places = plant(dice, rows, column, spoil, count)
            rows += [{"id": "601", column: "NA"}, {"id": "602", column: ""}]
            (finding,) = (each for each in self.findings(as_csv(rows)) if each["kind"] == kind)
            self.assertEqual(finding["live"], live, finding)
            self.recipe.write_text(finding["step"])
            after = csv.DictReader(
                io.StringIO(self.mrclean(as_csv(rows), "run", "-f", self.recipe))
            )
            kept = {(row["id"], row[column]) for row in after}
            changed = [i for i, row in enumerate(rows) if (row["id"], row[column]) not in kept]
            self.assertEqual(changed, places, finding)

    def test_what_may_be_meant_is_left_as_it_is(self):
        for values in [
            ["West Field"] * 5 + ["Westfield"],
            ["Ismet"] * 5 + ["İsmet"],
            ["Lima"] * 5 + ["LIMA"] * 2,
            ["Mb"] * 5 + ["MB"],
            ["10 mW"] * 5 + ["10 MW"],
            ["Mbps"] * 5 + ["MBps"],
            ["Up", "Unknown", "Heat", "?"],
            ["3", "4", "5", "6", "7", "-1"],
            ["$5", "€6", "$7"],
            ["$5", "$6+", "$7"],
            ["€1.250", "€2.500", "€3"],
            ["5%", "6%", "7%"],
            ["250K", "260K", "275K"],
            ["2021-05-06", "2021-05-07T08:00", "2021-05-08 09:00:30"],
            ["5/16/2021", "5/17/2021 8:00"],
            ["16/5/2021", "1/6/2021"],
            ["2021-05-06", "2021-05-07", "5/6/2021"],
            ["2021-05-06", "5/16/2021", "16/5/2021"],
            ["1,5", "2,25", "3,5"],
        ]:
            text = as_csv([{"n": i, "x": value} for i, value in enumerate(values)])
            self.assertEqual(self.mended(text), text)

    def test_live_lines_give_the_right_values(self):
        for values, expected in [
            (
                ["2021-05-06T07:08", "16 May 2021", "5/17/2021 8:00 PM", "2021-05-09"],
                ["2021-05-06T07:08", "2021-05-16", "2021-05-17T20:00", "2021-05-09"],
            ),
            (["2021-05-06", "16-5-2021", "1-6-2021"], ["2021-05-06", "2021-05-16", "2021-06-01"]),
            (["$1,234", "$2,500", "007", "-"], ["1234", "2500", "007", ""]),
            (["1.234,50 €", "7,25 €", "2.500 €"], ["1234.5", "7.25", "2500"]),
            (["voilÃ\u00a0", " ici"], ["voilÃ\u00a0", "ici"]),
        ]:
            text = as_csv([{"n": i, "x": value} for i, value in enumerate(values)])
            self.assertEqual(
                [row["x"] for row in csv.DictReader(io.StringIO(self.mended(text)))], expected
            )

    def test_amounts_keep_their_value_whatever_mark_the_input_is_read_with(self):
        for separator in ";\t":
            for values, expected in [
                (["7,25 €", "1.250 €", "3 €"], ["7.25", "1250", "3"]),
                (["2.500 €", "1.250 €", "3 €"], ["2.500 €", "1.250 €", "3 €"]),
            ]:
                rows = [{"kg": f"{i},5", "x": value} for i, value in enumerate(values)]
                mended = io.StringIO(self.mended(as_csv(rows, separator)))
                after = csv.DictReader(mended, delimiter=separator)
                self.assertEqual([row["x"] for row in after], expected)

    def test_short_years_are_day_first_only_by_the_advised_option(self):
        text = "n,day\n1,25/3/17\n2,1/2/17\n3,2017-04-05\n"
        (finding,) = self.findings(text)
        (mixed,) = self.findings(text, f"--{finding['step']}")
        self.recipe.write_text(f"{finding['step']}\n{mixed['step']}\n")
        mended = self.mrclean(text, "run", "-f", self.recipe)
        self.assertEqual(mended, "n,day\n1,2017-03-25\n2,2017-02-01\n3,2017-04-05\n")

    def test_equal_rows_are_dropped_only_beside_a_key(self):
        dice = random.Random(1)
        people = [{"deck": dice.choice("ABC"), "age": dice.randint(1, 70)} for _ in range(200)]
        texts = [{"spam": i % 2, "text": f"message {i}"} for i in range(200)]
        numbered = [{"id": i} | row for i, row in enumerate(people)]
        for rows, is_dropped in [(people, False), (texts, False), (numbered, True)]:
            text = as_csv(rows + rows[:2])
            self.assertIn(("duplicates", None), self.kinds(text))
            self.assertEqual(self.mended(text), as_csv(rows) if is_dropped else text)

    def test_a_few_equal_rows_are_dropped_only_beside_a_named_key(self):
        rows = "1,m,0\n1,m,0\n2,f,1\n2,f,1\n3,f,0\n"
        self.assertEqual(self.mended("class,sex,ok\n" + rows), "class,sex,ok\n" + rows)
        self.assertEqual(self.mended("id,sex,ok\n" + rows), "id,sex,ok\n1,m,0\n2,f,1\n3,f,0\n")

    def test_synonyms_are_merged_into_one_style(self):
        for counts, expected in [
            ({"Yes": 20, "Y": 2, "No": 3, "N": 9}, {"Yes": 22, "No": 12}),
            ({"Yes": 20, "Y": 2, "N": 9}, {"Yes": 22, "No": 9}),
            ({"YES": 20, "true": 2, "0": 9}, {"YES": 22, "NO": 9}),
            ({"yes": 3, "y": 2, "n": 20, "no": 1}, {"y": 5, "n": 21}),
            ({"Male": 9, "M": 3, "F": 2}, {"Male": 12, "Female": 2}),
            ({"Jan": 9, "January": 2, "May": 5, "Sept": 1}, {"Jan": 11, "May": 5, "Sep": 1}),
            ({"United States": 9, "USA": 2, "UK": 5}, {"United States": 11, "UK": 5}),
        ]:
            values = collections.Counter(counts).elements()
            text = as_csv([{"n": i, "x": value} for i, value in enumerate(values)])
            (finding,) = (each for each in self.findings(text) if each["kind"] == "synonyms")
            self.recipe.write_text(finding["step"])
            after = csv.DictReader(io.StringIO(self.mrclean(text, "run", "-f", self.recipe)))
            self.assertEqual(collections.Counter(row["x"] for row in after), expected)
            changed = sum(count for value, count in counts.items() if value not in expected)
            self.assertEqual(finding["count"], changed)

    def test_na_among_codes_is_questioned_until_an_option_settles_it(self):
        text = "n,country\n1,DE\n2,NA\n3,FR\n"
        (finding,) = self.findings(text)
        self.assertEqual((finding["kind"], finding["first"]["line"]), ("na-code", 3))
        self.assertEqual(self.findings(text, "--null", "NA"), [])
        self.assertEqual(self.findings(text.replace("FR", "France")), [])
        self.recipe.write_text(finding["step"])
        profile = json.loads(self.mrclean(text, "profile", "--json", "-f", self.recipe))
        self.assertEqual(profile["columns"][1]["nulls"], 0)

    def test_late_keys_are_named_as_not_profiled_and_the_advice_profiles_them(self):
        early = [{"n": i, "u": {"x": i}, "list": [{"y": i}], "z": None} for i in range(300)]
        late = [
            {"n": 300, "b": 2, "u": {"x": 300, "new": 5}},
            {"n": 301, "list": [{"y": 301, "w": 1}], "z": {"k": 1}},
        ]
        text = "".join(json.dumps(each) + "\n" for each in early + late)
        self.assertIn(
            "2 rows have keys that were not profiled ('b, list.0.w, u.new, z.k'), first at line 301",
            self.mrclean(text, "profile"),
        )
        all_keys = "n,u,list,z,b,list.0.w,u.new,z.k"
        profile = json.loads(self.mrclean(text, "profile", "--json", "--columns", all_keys))
        self.assertEqual(profile["findings"], [])
        distinct = {each["name"]: each["distinct"] for each in profile["columns"]}
        self.assertEqual([distinct[key] for key in ("b", "list.0.w", "u.new", "z.k")], [1] * 4)

    def test_the_first_repeat_of_a_sorted_key_is_the_first_by_line(self):
        keys = [*range(1000, 1100), *[1005] * 4]
        text = as_csv([{"id": key, "n": f"row {i:03}"} for i, key in enumerate(keys)])
        self.recipe.write_text("sort n:desc\n")
        for options in ([], ["-f", self.recipe]):
            (finding,) = self.findings(text, *options)
            self.assertEqual((finding["count"], finding["first"]["line"]), (4, 102))

    def test_mojibake_stands_in_for_what_it_causes(self):
        towns = ["Malmö"] * 30 + ["Città"] * 30
        towns += [town.encode().decode("latin-1") for town in ("Malmö", "Città", "Åre")]
        text = as_csv([{"n": i, "town": town} for i, town in enumerate(towns)])
        self.assertEqual(self.kinds(text), {("mojibake", "town")})

    def test_what_a_mend_leaves_is_found_before_and_after_it(self):
        for unit in ("{}cm", "${}"):
            heights = [unit.format(150 + i % 50) if i % 30 else "6'2\"" for i in range(1, 300)]
            text = as_csv([{"n": i, "x": height} for i, height in enumerate(heights)])
            units, misfits = self.findings(text)
            self.assertEqual((misfits["count"], misfits["first"]["value"]), (9, "6'2\""))
            self.recipe.write_text(units["step"])
            (left,) = self.findings(self.mrclean(text, "run", "-f", self.recipe))
            self.assertEqual((left["kind"], left["count"]), ("misfits", 9))

    def test_repeats_are_counted_exactly_past_memory(self):
        lines = [f"{i},x{i % 7}\n" for i in range(400_000)]
        text = "id,v\n" + "".join([*lines, lines[5], lines[5], "9,new\n", lines[399_999]])
        for options in (["-j1"], ["-j3", "--memory", "8M"], ["-j16"], ["-j64"]):
            found = [
                (each["kind"], each["count"], each["first"]["line"])
                for each in self.findings(text, *options)
            ]
            self.assertEqual(found, [("duplicates", 3, 400_002), ("repeated-key", 4, 400_002)])

    def test_names_and_values_stay_text(self):
        name, value = "a`{0}\x1b\nwhere false", 'x"\\d\\\x1b\n{0}'
        rows = [{name: value if i else value.upper(), "n": i} for i in range(50)]
        mended = list(csv.DictReader(io.StringIO(self.mended(as_csv(rows)))))
        self.assertEqual([row[name] for row in mended], [value] * 50)
        self.assertNotIn("\x1b", self.recipe.read_text())

    def test_the_options_and_an_earlier_recipe_carry_over(self):
        self.assertEqual(
            self.mended("x\n1\t a\n2\tb\n", "--skip", "1", "--no-header"), "1\ta\n2\tb\n"
        )
        earlier = self.recipe.with_name("earlier")
        earlier.write_text(f"where n > 1\nsort n:desc\noutput {earlier}.out\n")
        self.assertEqual(self.mended("n,s\n1,a\n2, b\n3,c\n", "-f", earlier), "")
        self.assertEqual(Path(f"{earlier}.out").read_text(), "n,s\n3,c\n2,b\n")

    def test_the_recipe_reads_the_rows_that_were_profiled(self):
        rows = "".join(f"{i},{i}.5,{i + 2}\n" for i in range(1, 9))
        self.assertEqual(self.mended("Gauge 12\n" + rows), rows)
        torn = "a,b\n1, 2\n3\n4\n5\n"
        self.recipe.write_text(self.mrclean(torn, "profile", "--suggest", "--max-rejects", "100%"))
        self.assertEqual(self.mrclean(torn, "run", "-f", self.recipe), "a,b\n1,2\n")

    def test_no_line_changes_a_record_that_lacks_what_it_mends(self):
        names = sorted({column for _, column, *_ in DIRT} - {"id"})
        others = [
            {"id": 601},
            {"id": 602, "u": "none"},
            {"id": 603, "u": {}},
            {"id": 604, "u": None},
        ]
        others_text = "".join(json.dumps(each, separators=(",", ":")) + "\n" for each in others)
        for seed in range(4):
            dice = random.Random(seed)
            rows = clean_rows(dice, 600, names)
            for column in names:
                _, _, spoil, count, _ = dice.choice([each for each in DIRT if each[1] == column])
                plant(dice, rows, column, spoil, count)
            records = [row if seed % 2 else {"id": row.pop("id"), "u": row} for row in rows]
            text = "".join(json.dumps(each) + "\n" for each in records) + others_text
            recipe = self.mrclean(text, "profile", "--suggest")
            self.recipe.write_text(re.sub(r"(?m)^# (?=set|where)", "", recipe))
            mended = self.mrclean(text, "run", "-f", self.recipe, "--max-rejects", "0")
            self.assertEqual(mended.splitlines()[-4:], others_text.splitlines())

    def test_nested_values_are_found_and_mended(self):
        rows = [
            {"id": i, "u": {"city": " Oslo" if i == 3 else "Oslo", "age": 20 + i}}
            for i in range(30)
        ]
        text = "".join(json.dumps(row) + "\n" for row in rows)
        self.assertEqual(self.kinds(text), {("spaces", "u.city")})
        self.assertEqual(
            json.loads(self.mended(text).splitlines()[3])["u"], {"city": "Oslo", "age": 23}
        )


if __name__ == "__main__":
    unittest.main()
