"""Gives the output to the tools that load it, and reads theirs: loading_test.py BINARY [TEST...]"""

import csv
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
BINARY = Path(sys.argv.pop(1)).resolve()

TEXTS = [
    'say "hi"',
    '"quoted"',
    "C:\\new\\table\\",
    "\\N",
    "\\.",
    "\\012",
    "a\tb",
    "one\ntwo",
    "one\r\ntwo\r",
    "x\n\\.\ny",
    "a,b;c|d",
    " padded ",
    "北京 Köln 🙂",
    None,
]

# The other tools do not escape this, and readers then pass over its folder.
UNFINISHED_COPY = "a._COPYING_"

KEYS = [
    "plain",
    "a/b",
    "..",
    "../../up",
    "a=b",
    "50%",
    "%2F",
    "a+b c",
    " padded ",
    "12:30",
    "what?",
    "*",
    "[1]{2}",
    "#'^\"",
    "back\\slash",
    "tab\tand\nline",
    "_hidden",
    ".hidden",
    "北京 Köln 🙂",
    "Null",
    UNFINISHED_COPY,
    None,
]


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    def call(self, *command, **options):
        done = subprocess.run(
            command, cwd=self.folder, capture_output=True, encoding="utf-8", **options
        )
        self.assertEqual(done.returncode, 0, done.stderr[-3000:])
        return done.stdout

    def write_rows(self, name, rows):
        (self.folder / name).write_text("".join(json.dumps(row) + "\n" for row in rows))


class Postgres(Case):
    """A server of the test's own, on loopback and behind a password."""

    def setUp(self):
        super().setUp()
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        self.programs = Path(debian[-1] if debian else shutil.which("initdb")).resolve().parent
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        password = secrets.token_hex()
        (self.folder / "password").write_text(password)
        self.environment = {
            "PATH": os.environ["PATH"],
            "PGHOST": "127.0.0.1",
            "PGPORT": str(port),
            "PGUSER": "tester",
            "PGPASSWORD": password,
            "PGDATABASE": "postgres",
            "PGCLIENTENCODING": "UTF8",
            "PGDATA": str(self.folder / "data"),
        }
        # The server refuses to run as root.
        self.user = "nobody" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
            shutil.chown(self.folder / "password", self.user)
        self.server("initdb", "-NU", "tester", "-Ascram-sha-256", "--pwfile=password", "-EUTF8")
        settings = "-c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off"
        self.server("pg_ctl", "start", "--wait", "-l", "log", "-o", settings)
        self.addCleanup(self.server, "pg_ctl", "stop", "-m", "immediate")

    def server(self, program, *words):
        self.call(self.programs / program, *words, env=self.environment, user=self.user)

    def load(self, columns, options, copy_options):
        """Returns the rows that COPY makes of the output."""
        self.call(BINARY, "run", "in.jsonl", "--select", ",".join(columns), "-o", "out", *options)
        (self.folder / "out").chmod(0o644)
        script = f"""
            CREATE TEMPORARY TABLE t (row serial, n integer, text text);
            COPY t ({", ".join(columns)}) FROM '{self.folder}/out' {copy_options};
            SELECT json_agg(json_build_array({", ".join(columns)}) ORDER BY row) FROM t;
        """
        psql = [self.programs / "psql", "-XqAt", "-v", "ON_ERROR_STOP=1"]
        return json.loads(self.call(*psql, input=script, env=self.environment))

    def test_copy_gets_every_value(self):
        rows = [[None if n == 3 else n, text] for n, text in enumerate(TEXTS)]
        self.write_rows("in.jsonl", ({"n": n, "text": text} for n, text in rows))
        for options, copy_options in [
            (["--out-backslash", "--no-out-header"], ""),
            (["--out-backslash", "--no-out-header", "--out-delimiter", "|"], "(DELIMITER '|')"),
            (["--to", "csv"], "(FORMAT csv, HEADER)"),
            (["--to", "csv", "--out-delimiter", "tab"], "(FORMAT csv, HEADER, DELIMITER E'\\t')"),
        ]:
            with self.subTest(options=options):
                self.assertEqual(self.load(["n", "text"], options, copy_options), rows)
                # Alone on a line, \. would end the data. CSV cannot write a lone null.
                lone = [[text or ("" if "csv" in options else None)] for text in TEXTS]
                self.assertEqual(self.load(["text"], options, copy_options), lone)


class Partitions(Case):
    def setUp(self):
        super().setUp()
        self.rows = [
            {"n": str(2 * i + j), "the key": key, "_part": part}
            for i, key in enumerate(KEYS)
            for j, part in enumerate(["x", key])
        ]
        self.write_rows("in.jsonl", self.rows)

    def write_ours(self, name, to):
        job = ["run", "in.jsonl", "--partition-by", "the key,_part", "--to", to, "-o", name]
        self.call(BINARY, *job)

    def assert_rows(self, found, expected=None):
        self.assertEqual(sorted(found, key=lambda row: int(row["n"])), expected or self.rows)

    def read_theirs(self, name):
        self.call(BINARY, "run", name, "--to", "csv", "-o", "read.csv")
        with (self.folder / "read.csv").open(newline="") as file:
            return [
                {name: value or None for name, value in row.items()} for row in csv.DictReader(file)
            ]


class DuckDB(Partitions):
    def duckdb(self, query):
        return self.call("duckdb", "-json", "-c", f"SET autoinstall_known_extensions = 0; {query}")

    def test_it_reads_ours(self):
        for to, reader in [
            ("csv", "read_csv('csv/**/*.csv', all_varchar = true)"),
            ("csv.gz", "read_csv('csv.gz.parts/**/*.csv.gz', all_varchar = true)"),
            ("tsv.zst", "read_csv('tsv.zst.parts/**/*.tsv.zst', all_varchar = true)"),
        ]:
            with self.subTest(to=to):
                self.write_ours(to if to == "csv" else f"{to}.parts", to)
                self.assert_rows(json.loads(self.duckdb(f"FROM {reader}")))

    def test_we_read_its(self):
        # DuckDB spells a null as NULL, which is read as that null word.
        rows = [row for row in self.rows if row["the key"] not in (None, UNFINISHED_COPY)]
        self.write_rows("in.jsonl", rows)
        self.duckdb("""COPY (FROM 'in.jsonl') TO 'theirs' (PARTITION_BY ("the key", _part))""")
        self.assert_rows(self.read_theirs("theirs"), rows)


class Spark(Partitions):
    def test_each_reads_the_other(self):
        self.write_ours("plain", "csv")
        self.write_ours("packed", "csv.gz")
        rows = [row for row in self.rows if row["the key"] != UNFINISHED_COPY]
        self.write_rows("in.jsonl", rows)
        environment = os.environ | {
            "SPARK_LOCAL_IP": "127.0.0.1",
            "SPARK_LOCAL_HOSTNAME": "localhost",
            "LC_ALL": "C.UTF-8",
            # The job is too short to repay the optimising compiler.
            "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
        }
        submit = ["spark-submit", "--master", "local[1]", "--conf", "spark.ui.enabled=false"]
        self.call(*submit, HERE / "spark_partitions.py", "plain", "packed", env=environment)
        for name in ("plain", "packed"):
            self.assert_rows(json.loads((self.folder / f"{name}.json").read_text()))
        self.assert_rows(self.read_theirs("theirs"), rows)


if __name__ == "__main__":
    unittest.main()
