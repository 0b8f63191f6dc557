"""Runs the program that the command line names, in a new folder for each test."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

MRCLEAN = Path(sys.argv.pop(1)).resolve()


class InFolder(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def mrclean(self, *arguments, status=0, stdin=b""):
        done = subprocess.run([MRCLEAN, *arguments], input=stdin, capture_output=True)
        self.assertEqual(done.returncode, status, done.stderr.decode())
        return done

    def lines(self, *arguments, stdin=b""):
        return self.mrclean(*arguments, stdin=stdin).stdout.decode().splitlines()

    def records(self, *arguments):
        output = self.mrclean("run", *arguments, "--to", "jsonl").stdout
        return [json.loads(line) for line in output.splitlines()]

    def refused(self, status, words, *arguments, stdin=b""):
        """Returns the message, which must hold the words."""
        message = self.mrclean(*arguments, status=status, stdin=stdin).stderr.decode()
        self.assertIn(words, message)
        return message

    def discards(self, *arguments):
        """The file, line and reason of each record that was not written."""
        options = ("-o", "/dev/null", "--max-rejects", "100%", "--rejects", "/dev/stdout")
        listed = map(json.loads, self.lines(*arguments, *options))
        return [(each["file"], each["line"], each["reason"]) for each in listed]


def write(path, content):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(content.encode() if isinstance(content, str) else content)
