"""Installs and packages a build, and uses both away from the checkout: install_test.py BUILD"""

import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(sys.argv.pop(1)).resolve()
SAMPLES = {
    "bike": "bike.tsv",
    "weather": "weather.jsonl",
    "lines": "lines.txt",
    "ncdc": "ncdc.txt",
    "phone": "phone.txt",
    "profile": "weather.jsonl",
    "run": "weather.jsonl",
}


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
    if done.returncode != 0:
        raise AssertionError(f"{command} ended with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


class Installed:
    """What holds for any installed tree. A subclass's install() makes one and returns its prefix."""

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.top = Path(folder.name)
        shutil.copytree(ROOT / "testdata", cls.top / "data")
        cls.prefix = cls.install()

    def mrclean(self, *arguments):
        return run(self.prefix / "bin/mrclean", *arguments, cwd=self.top / "data")

    def options_of(self, command):
        return set(re.findall(r"^  (?:-\w, )?(--[\w-]+)", self.mrclean(command, "--help"), re.M))

    def test_commands_write_what_the_built_program_does(self):
        for command, sample in SAMPLES.items():
            expected = run(BUILD / "mrclean", command, sample, cwd=self.top / "data")
            self.assertTrue(expected)
            self.assertEqual(self.mrclean(command, sample), expected)

    def test_recipes_are_found_under_the_prefix(self):
        self.assertEqual(
            self.mrclean("run", "-f", "ncdc-short", "ncdc.txt"), self.mrclean("ncdc", "ncdc.txt")
        )
        own = self.prefix / "share/mrclean/recipes/own.recipe"
        own.write_text("from jsonl\nselect city\nto tsv\ntop 1\n")
        self.addCleanup(own.unlink)
        self.assertEqual(self.mrclean("run", "-f", "own", "weather.jsonl"), "city\n北京\n")

    def test_data_and_docs_are_whole(self):
        built = {path for path in files_in(BUILD / "share/mrclean") if path.suffix != ".pyc"}
        self.assertEqual(files_in(self.prefix / "share/mrclean"), built)
        docs = self.prefix / "share/doc/mrclean"
        self.assertEqual(files_in(docs / "docs"), files_in(ROOT / "docs"))
        self.assertEqual((docs / "copyright").read_text(), (ROOT / "LICENSE").read_text())

    def test_manual_page_and_zsh_know_every_option(self):
        page = (self.prefix / "share/man/man1/mrclean.1").read_text().replace("\\-", "-")
        zsh = (self.prefix / "share/zsh" / self.zsh_folder / "_mrclean").read_text()
        for command in SAMPLES:
            self.assertIn(f"\n.SH mrclean {command}\n", page)
            branch = re.search(rf"^{command}\)\n.*?^  ;;", zsh, re.M | re.S)[0]
            options = self.options_of(command)
            self.assertEqual(set(re.findall(r"'\*(--[\w-]+)", branch)), options | {"--help"})
            self.assertLessEqual(options, set(re.findall(r"\\fB(?:-\w, )?(--[\w-]+)", page)))


class Prefix(Installed, unittest.TestCase):
    zsh_folder = "site-functions"

    @classmethod
    def install(cls):
        run("cmake", "--install", BUILD, "--prefix", cls.top / "first")
        return (cls.top / "first").rename(cls.top / "moved here")

    def complete(self, *words):
        script = f"""
            source {shlex.quote(str(self.prefix))}/share/bash-completion/completions/mrclean
            COMP_WORDS=(mrclean {shlex.join(words)}) COMP_CWORD={len(words)}
            _mrclean mrclean "${{COMP_WORDS[-1]}}"
            echo "${{COMPREPLY[@]}}"
        """
        return set(run("bash", "-c", script, cwd=self.top / "data").split())

    def test_bash_completes(self):
        self.assertEqual(self.complete(""), set(SAMPLES))
        for command in SAMPLES:
            self.assertEqual(self.complete(command, "--"), self.options_of(command) | {"--help"})
        self.assertEqual(self.complete("run", "--to", "e"), {"excel-csv"})
        self.assertEqual(self.complete("profile", "--from", "=", "j"), {"jsonl"})
        self.assertEqual(self.complete("run", "-f", "ncdc"), {"ncdc", "ncdc-short", "ncdc.txt"})
        self.assertEqual(self.complete("run", "--where", "--"), set())


@unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "this is not a Debian system")
class Package(Installed, unittest.TestCase):
    zsh_folder = "vendor-completions"

    @classmethod
    def install(cls):
        run("cpack", "-G", "DEB", "--config", BUILD / "CPackConfig.cmake", cwd=cls.top)
        (cls.package,) = cls.top.glob("*.deb")
        run("dpkg-deb", "--extract", cls.package, cls.top / "root")
        return cls.top / "root/usr"

    def test_it_depends_on_its_libraries(self):
        depends = run("dpkg-deb", "--field", self.package, "Depends")
        unpackers = ("libisal", "libzstd", "libbz2", "liblzma", "libzip", "libexpat")
        for library in ("libc6", "libre2", "libcctz", "libgmp", "tzdata-legacy", *unpackers):
            self.assertIn(library, depends)


if __name__ == "__main__":
    unittest.main()
