"""The benchmark's inputs, each made once and kept in the cache folder."""

import gzip
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from packing import PACKERS


def _quote_fields(separator: bytes) -> Callable[[bytes], bytes]:
    def rewrite(lines: bytes) -> bytes:
        inner = lines[:-1].replace(b"\t", b'"' + separator + b'"').replace(b"\n", b'"\n"')
        return b'"' + inner + b'"\n'

    return rewrite


# Each takes whole lines of a plain input.
REWRITES: dict[str, Callable[[bytes], bytes]] = {
    "crlf": lambda lines: lines.replace(b"\n", b"\r\n"),
    "quoted": _quote_fields(b"\t"),
    "quoted-csv": _quote_fields(b","),
    "stray-quotes": lambda lines: lines.replace(b"Gift box,paid", b'27" box,paid'),
    "two-bars": lambda lines: lines.replace(b"\t", b"||"),
    "backslashes": lambda lines: lines.replace(b" ro", b"\\tro"),
    "latin-1": lambda lines: lines.decode().encode("latin-1"),
    "json-array": lambda lines: lines.replace(b"\n", b",\n"),
}


@dataclass(frozen=True)
class Input:
    kind: str
    size: int  # of the plain text, before any rewrite or compression
    seed: int
    cities: int = 0  # for bike; 0 leaves it to the generator
    rewrite: str = ""
    gzip_files: int = 0  # one is a file, more are a folder
    files: int = 0  # a folder of plain ones, each with the header
    lines: int = 0  # keep only this many
    packing: str = ""  # one of PACKERS

    @property
    def name(self) -> str:
        size = f"{self.size // 10**6}M" if self.size % 10**6 == 0 else str(self.size)
        counts = {
            "cities": self.cities,
            "gzip": self.gzip_files,
            "files": self.files,
            "lines": self.lines,
        }
        parts = [self.kind, size, f"seed{self.seed}", self.rewrite]
        parts += [f"{name}{count}" for name, count in counts.items() if count]
        return "-".join(filter(None, [*parts, self.packing]))


# The tables that jobs join, by the names that they have for them.
TABLES = {
    "customers": Input("customers", 15_000_000, 1),
    "parcels": Input("parcels", 100_000_000, 1),
}


class Store:
    def __init__(self, folder: Path, generator: Path) -> None:
        self._folder = folder
        self._generator = generator

    def path(self, wanted: Input) -> Path:
        path = self._folder / wanted.name
        if not path.exists():
            print(f"generating {path}", file=sys.stderr)
            partial = self._folder / f".{wanted.name}"
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir(parents=True)
            self._write(wanted, partial / "input")
            (partial / "input").rename(path)
            partial.rmdir()
        return path

    def _write(self, wanted: Input, path: Path) -> None:
        if wanted.packing:
            PACKERS[wanted.packing](self.path(replace(wanted, packing="")), path)
            return
        if wanted.gzip_files > 1:
            path.mkdir()
            for number, lines in enumerate(self._blocks(wanted, wanted.gzip_files)):
                (path / f"{number:05}.gz").write_bytes(gzip.compress(lines, 6, mtime=0))
            return
        if wanted.files:
            self._write_parts(wanted, path)
            return
        with gzip.GzipFile(path, "wb", 6, mtime=0) if wanted.gzip_files else path.open("wb") as out:
            is_array = wanted.rewrite == "json-array"
            out.write(b"[" if is_array else b"")
            for lines in self._blocks(wanted, 1 + wanted.size // 2**22):
                out.write(lines)
            out.write(b'{"id":0}]\n' if is_array else b"")

    def _write_parts(self, wanted: Input, folder: Path) -> None:
        folder.mkdir()
        header = b""
        for number, lines in enumerate(self._blocks(wanted, wanted.files)):
            (folder / f"{number:05}.csv").write_bytes(header + lines)
            header = header or lines[: lines.index(b"\n") + 1]

    def _blocks(self, wanted: Input, count: int) -> Iterator[bytes]:
        """The text in `count` blocks of whole lines, or in fewer if the lines run out."""
        command = [str(self._generator), wanted.kind, str(wanted.size), str(wanted.seed)]
        if wanted.cities:
            command.append(str(wanted.cities))
        with subprocess.Popen(command, stdout=subprocess.PIPE) as generator:
            text = generator.stdout
            assert text
            done = 0
            for block in range(1, count + 1):
                lines = text.read(max(0, wanted.size * block // count - done - 1)) + text.readline()
                if block == count:
                    lines += text.read()  # the last row may have several lines
                done += len(lines)
                if wanted.lines:
                    lines = b"".join(lines.splitlines(keepends=True)[: wanted.lines])
                if lines:
                    yield REWRITES[wanted.rewrite](lines) if wanted.rewrite else lines
        if generator.returncode != 0:
            raise subprocess.CalledProcessError(generator.returncode, command)
