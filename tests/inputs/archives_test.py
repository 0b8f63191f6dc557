"""Tests zip, bzip2 and xz input, and the binary formats that are refused: archives_test.py MRCLEAN"""

import bz2
import gzip
import io
import lzma
import random
import struct
import subprocess
import unittest
import zipfile
from pathlib import Path

from books import write_zip
from running import InFolder, write

NUMBERS = "".join(f"{i * i}\n" for i in range(60_000)).encode()


def zipped(members, method=zipfile.ZIP_DEFLATED):
    archive = io.BytesIO()
    write_zip(archive, members, method)
    return archive.getvalue()


def with_directory_field(archive, offset, value, kind="<I"):
    """Changes a field of the last member's entry in the directory."""
    changed = bytearray(archive)
    struct.pack_into(kind, changed, archive.rindex(b"PK\1\2") + offset, value)
    return bytes(changed)


class Compression(InFolder):
    def assert_reads(self, packed, text):
        write("packed", packed)
        for options in (["-j1"], ["-j3"], ["-j3", "--memory", "8M"]):
            self.assertEqual(self.mrclean("lines", "packed", *options).stdout, text)
        self.assertEqual(self.mrclean("lines", "-j2", stdin=packed).stdout, text)

    def test_streams_follow_one_another(self):
        for pack in (
            lambda text: bz2.compress(text, 1),
            lambda text: lzma.compress(text, preset=0),
        ):
            self.assert_reads(pack(b""), b"")
            packed = pack(NUMBERS) + pack(b"") + pack(b"end\n") + bytes(8)
            self.assert_reads(packed, NUMBERS + b"end\n")

    def test_xz_in_several_blocks(self):
        command = ["xz", "-0", "-T2", "--block-size=50000"]
        packed = subprocess.run(command, input=NUMBERS, capture_output=True, check=True).stdout
        self.assert_reads(packed, NUMBERS)

    def test_a_bzip2_block_that_unpacks_to_megabytes(self):
        text = (b"x" * 9999 + b"\n") * 400
        self.assert_reads(bz2.compress(text), text)

    def test_a_bzip2_block_that_holds_a_mark_by_chance(self):
        # A block begins with a bit for each byte value that it uses, which can spell any mark.
        for mark in (0x314159265359, 0x177245385090):
            used = bytes(0x30 + bit for bit in range(48) if mark >> (47 - bit) & 1)
            text = used * 50 + b"\n"
            packed = bz2.compress(text)
            self.assertIn(f"{mark:048b}", "".join(f"{byte:08b}" for byte in packed[10:-11]))
            self.assert_reads(packed * 2, text * 2)

    def test_damage_is_status_1(self):
        dice = random.Random(1)
        for packed in (bz2.compress(NUMBERS[:150_000], 1), lzma.compress(NUMBERS[:9000])):
            spoiled = [packed[:size] for size in (10, 11, 500, -12, -10, -5, -1)]
            spoiled += [packed + packed[:size] for size in (1, 3, 4, 9, 12, 500)]
            spoiled.append(packed + b"junk\n")
            for place in (*dice.sample(range(20, len(packed)), 6), len(packed) - 2):
                spoiled.append(packed[:place] + bytes([packed[place] ^ 16]) + packed[place + 1 :])
            for number, content in enumerate(spoiled):
                with self.subTest(number=number):
                    write("bad", content)
                    self.refused(1, "bad is damaged", "lines", "bad", "-o", "out")
                    self.assertFalse(Path("out").exists())

    def test_the_format_is_named_before_the_compression(self):
        write("a.tsv.bz2", bz2.compress(b"1,5\n2,5\n"))
        write("a.tsv.xz", lzma.compress(b"1,5\n2,5\n"))
        for name in ("a.tsv.bz2", "a.tsv.xz"):
            self.assertEqual(self.records(name, "--no-header")[0], {"c1": "1,5"})

    def test_an_xz_dictionary_must_fit_the_memory(self):
        packed = bytearray(lzma.compress(b"a\n"))
        packed[16] = 32  # 256 MiB, in the block's header, whose checksum follows
        struct.pack_into("<I", packed, 20, zipfile.crc32(packed[12:20]))
        write("a.xz", bytes(packed))
        message = self.refused(1, "dictionary", "lines", "a.xz", "--memory", "8M")
        self.assertEqual(self.lines("lines", "a.xz", "--memory", message.split()[-1]), ["a"])


class Zip(InFolder):
    def test_it_is_read_like_a_folder(self):
        members = {
            "z.txt": "z\n",
            "empty/": "",
            "./b/c.txt.gz": gzip.compress(b"c\n"),
            "b\\a.txt": "a\n\n",
            "nothing": "",
            "__MACOSX/b/._a.txt": "\0\5",
            "b/.DS_Store": "\0",
            "b/_SUCCESS": "x",
        }
        for method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2):
            write("in/download", zipped(members, method))
            write("in/later.txt", "later\n")
            self.assertEqual(self.lines("lines", "in"), ["a", "c", "z", "later"])
        self.assertEqual(self.discards("lines", "in"), [("in/download/b/a.txt", 2, "blank")])

    def test_many_members_are_read_side_by_side(self):
        members = {f"{i:03}": NUMBERS[: i * 700] + b"x\n" for i in range(200)}
        write("many.zip", zipped(members))
        output = self.mrclean("lines", "many.zip", "-j4").stdout
        self.assertEqual(output, b"".join(members.values()))

    def test_an_archive_of_archives(self):
        months = {f"{month}.zip": zipped({"a": f"{month}a\n", "b": "b\n\n"}) for month in "12"}
        write("year.zip", zipped(months))
        self.assertEqual(self.lines("lines", "year.zip"), ["1a", "b", "2a", "b"])
        self.assertEqual(self.discards("lines", "year.zip")[0][0], "year.zip/1.zip/b")

    def test_an_empty_archive_has_no_rows(self):
        write("none.zip", zipped({}))
        self.assertEqual(self.lines("lines", "none.zip"), [])

    def test_a_pipe_may_bring_one_file(self):
        self.assertEqual(self.lines("lines", stdin=zipped({"a": "a\n", ".b": "b\n"})), ["a"])
        two = zipped({"a": "a\n", "b": "b\n"})
        self.refused(1, "a name that ends in .zip", "lines", stdin=two)
        write("two.zip", two)
        self.assertEqual(self.lines("lines", "two.zip"), ["a", "b"])

    def test_what_the_zip_program_streams(self):
        # Its sizes follow the data, and have 64 bits.
        write("a.zip", subprocess.run(["zip", "-q"], input=NUMBERS, capture_output=True).stdout)
        self.assertEqual(self.mrclean("lines", "a.zip").stdout, NUMBERS)

    def test_a_table_for_a_lookup(self):
        write("names.zip", zipped({"names.csv": "id,name\n1,Ann\n"}))
        output = self.lines("run", "--lookup", "names.zip:id", stdin=b"id,n\n1,5\n")
        self.assertEqual(output, ["id,n,name", "1,5,Ann"])

    def test_damage_is_status_1(self):
        for method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            whole = zipped({"a": NUMBERS[:5000]}, method)
            spoiled = {
                "empty": b"",
                "cut": whole[:-30],
                "without its start": bytes(4) + whole[4:],
                "a changed bit": whole[:900] + bytes([whole[900] ^ 1]) + whole[901:],
                "checksum": with_directory_field(whole, 16, 1),
                "packed size": with_directory_field(whole, 20, 1000),
                "packed size past the end": with_directory_field(whole, 20, 10**6),
                "size": with_directory_field(whole, 24, 5001),
                "offset": with_directory_field(whole, 42, 10**6),
            }
            for name, content in spoiled.items():
                with self.subTest(name, method=method):
                    write("bad.zip", content)
                    self.refused(1, "is damaged zip data", "lines", "bad.zip", "-o", "out")
                    self.assertFalse(Path("out").exists())

    def test_a_member_may_not_outgrow_what_it_declares(self):
        write("bomb.zip", with_directory_field(zipped({"a": b"a\n" * 10**6}), 24, 100))
        done = self.mrclean("lines", "bomb.zip", status=1)
        self.assertIn(b"unpacks to more than it declares", done.stderr)
        self.assertEqual(done.stdout, b"")

    def test_members_that_cannot_be_read_are_named(self):
        write("a", "a\n")
        Path("link").symlink_to("a")
        subprocess.run(["zip", "-q", "-P", "secret", "locked.zip", "a"], check=True)
        subprocess.run(["zip", "-qy", "link.zip", "link"], check=True)
        write("wide.zip", with_directory_field(zipped({"a": "a\n"}), 10, 9, "<H"))
        self.refused(1, "locked.zip/a is encrypted", "lines", "locked.zip")
        self.refused(1, "link.zip/link is a symbolic link", "lines", "link.zip")
        self.refused(1, "wide.zip/a is packed with Deflate64", "lines", "wide.zip")

    def test_the_archive_is_safe_from_the_outputs(self):
        write("in", zipped({"a": "a\n"}))
        self.refused(2, "is also the input", "lines", "in", "-o", "in")


class Refusals(InFolder):
    def test_hadoops_formats_are_named_whatever_the_file_is_called(self):
        text = b"one line,\n"
        starts = {
            "Snappy": struct.pack(">II", 10, 12) + b"\x0a\x24" + text,
            "LZ4": struct.pack(">II", 10, 11) + b"\xa0" + text,
            "ORC": b"ORC\x0a\x06\x12\x04\x08\x02\x50\x00",
            "SequenceFile": b"SEQ\x06\x19org.apache.hadoop.io.Text",
            "Avro": b"Obj\x01\x04\x16avro.schema",
        }
        for name, start in starts.items():
            write("part-00000", start)
            self.refused(1, name, "lines", "part-00000")
            self.refused(1, name, "run", stdin=start)

    def test_text_that_begins_like_them_is_text(self):
        for text in ("ORC\n", "ORCL\x011\n", "SEQ\tname\n", "Obj\x01x\n", "BZh9\n", "PK\n"):
            self.assertEqual(self.mrclean("lines", stdin=text.encode()).stdout.decode(), text)
        for encoding in ("utf-16be", "utf-32be"):
            wide = "ba,c\n".encode(encoding)
            self.assertEqual(self.lines("lines", "--encoding", encoding, stdin=wide), ["ba,c"])


if __name__ == "__main__":
    unittest.main()
