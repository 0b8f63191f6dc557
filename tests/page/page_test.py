"""Opens the pages of `mrclean profile --html` in headless Chromium: page_test.py MRCLEAN

The pages have no script. So one page of the test's own holds each of them in a frame, and reports
what the browser made of it.
"""

import html
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

MRCLEAN = Path(sys.argv.pop(1)).resolve()
PHONE, DESKTOP = 360, 1200
MARKUP = "</code><img src=x onerror=alert(1)>&amp;{{input}}"
LONG = "w" * 90

TABLES = {
    "clean": "id,town\n" + "".join(f"{i},{'Oslo' if i % 3 else 'Lima'}\n" for i in range(1, 31)),
    "dirty": f"id,<b>size</b>,{LONG}\n"
    + "".join(f"{i},{i * 3},{LONG}\n" for i in range(1, 30))
    + f"30,{MARKUP},a\u202eb\n31,?,{LONG} \n",
    "wide": "".join(
        ",".join(cell(column) for column in range(1, 201)) + "\n"
        for cell in (
            "q{}".format,
            str,
            "{}0".format,
            "{}1".format,
            lambda n: "5" if n % 10 else "?",
        )
    ),
}

MEASURE = """
onload = () => {
  const results = {};
  for (const frame of document.querySelectorAll("iframe")) {
    const page = frame.contentDocument;
    const all = (selector) => [...page.querySelectorAll(selector)];
    const texts = (selector) => all(selector).map((each) => each.innerText);
    results[frame.name] = {
      overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
      active: all("script, img, link, iframe, object, [src], [onerror]").length,
      lost_links: all("a").filter((a) => !page.querySelector(a.getAttribute("href"))).length,
      sections: texts("h2"),
      findings: texts("#findings li"),
      folds: texts("summary"),
      samples: texts("#findings code"),
      columns: texts(".column h3"),
      bars: all("#column-1 .bars i").map((bar) => bar.getBoundingClientRect().height),
      recipe: texts("pre").join(""),
    };
  }
  document.body.textContent = JSON.stringify(results);
};
"""


def profile(table, option):
    command = [MRCLEAN, "profile", "-q", option]
    return subprocess.run(command, input=table.encode(), stdout=subprocess.PIPE, check=True).stdout


def rendered(page):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "frames.html")
        path.write_text(page, encoding="utf-8")
        command = [
            shutil.which("chromium") or sys.exit("chromium is not on PATH"),
            *["--no-sandbox"] * (os.geteuid() == 0),
            *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
            *("--disable-background-networking", "--disable-component-update"),
            f"--user-data-dir={folder}/user",
            "--dump-dom",
            path.as_uri(),
        ]
        done = subprocess.run(command, capture_output=True, timeout=120)
    if done.returncode != 0:
        sys.exit(done.stderr.decode(errors="replace"))
    return done.stdout.decode()


class Page(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        pages = {name: profile(table, "--html").decode() for name, table in TABLES.items()}
        frames = "".join(
            f'<iframe name="{name} {width}" width={width} srcdoc="{html.escape(page)}"></iframe>'
            for name, page in pages.items()
            for width in (PHONE, DESKTOP)
        )
        dom = rendered(f'<meta charset="utf-8"><script>{MEASURE}</script><body>{frames}')
        cls.seen = json.loads(html.unescape(re.search(r"<body>(.*)</body>", dom, re.S)[1]))

    def test_each_page_fits_its_screen_and_needs_nothing_else(self):
        self.assertEqual(len(self.seen), 6)
        for name, page in self.seen.items():
            self.assertEqual(
                [page[key] for key in ("overflow", "active", "lost_links")], [0] * 3, name
            )
            self.assertEqual(page["sections"][:2], ["To look at", "Columns"], name)

    def test_values_are_shown_as_text(self):
        page = self.seen[f"dirty {DESKTOP}"]
        self.assertEqual(page["columns"], ["id", "<b>size</b>", LONG])
        self.assertEqual(set(page["samples"]), {MARKUP, "?", r"a\xE2\x80\xAEb", f"{LONG} "})

    def test_the_findings_and_the_recipe_are_those_of_the_terminal(self):
        page = self.seen[f"dirty {DESKTOP}"]
        findings = json.loads(profile(TABLES["dirty"], "--json"))["findings"]
        self.assertEqual(len(page["findings"]), len(findings))
        self.assertRegex(page["findings"][0], r"(?s)1 value stands for none.*line 32.*mends it")
        self.assertEqual(page["recipe"], profile(TABLES["dirty"], "--suggest").decode())

    def test_a_clean_table_has_only_its_columns(self):
        page = self.seen[f"clean {PHONE}"]
        self.assertEqual((page["findings"], page["recipe"]), ([], ""))
        # The ids from 1 to 30 fall into bins of two, which begin at 0.
        half, whole = page["bars"][:2]
        self.assertEqual(page["bars"], [half] + [whole] * 14 + [half])
        self.assertAlmostEqual(half * 2, whole, delta=1)

    def test_a_wide_table_has_every_column_and_folds_its_findings(self):
        page = self.seen[f"wide {PHONE}"]
        self.assertEqual(page["columns"], [f"q{i}" for i in range(1, 201)])
        self.assertEqual((len(page["findings"]), page["folds"]), (20, ["15 more"]))


if __name__ == "__main__":
    unittest.main()
