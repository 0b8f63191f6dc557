"""Packs a plain input as a zip, bzip2 or xz file, or as a workbook."""

import bz2
import csv
import io
import lzma
import shutil
import zipfile
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from pathlib import Path
from xml.sax.saxutils import escape

_MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_PARTS = {
    "worksheet": "worksheets/sheet1.xml",
    "styles": "styles.xml",
    "sharedStrings": "sharedStrings.xml",
}
_EXCEL_EPOCH = datetime(1899, 12, 30)
_NUMBER_COLUMNS = {"id", "quantity", "price"}
_TIME_COLUMN = "at"


def _relationships(targets: dict[str, str]) -> str:
    listed = "".join(
        f'<Relationship Id="{kind}" Type="{_OFFICE}/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    return f'<Relationships xmlns="{_PACKAGE}/relationships">{listed}</Relationships>'


def _small_parts() -> dict[str, str]:
    types = "".join(
        f'<Override PartName="/xl/{path}" ContentType="{_TYPE}.{kind}+xml"/>'
        for kind, path in (_PARTS | {"sheet.main": "workbook.xml"}).items()
    )
    sheet = f'<sheet xmlns:r="{_OFFICE}" name="Sales" sheetId="1" r:id="worksheet"/>'
    styles = '<xf numFmtId="0"/><xf numFmtId="22"/>'
    return {
        "[Content_Types].xml": f'<Types xmlns="{_PACKAGE}/content-types">{types}</Types>',
        "_rels/.rels": _relationships({"officeDocument": "xl/workbook.xml"}),
        "xl/_rels/workbook.xml.rels": _relationships(_PARTS),
        "xl/workbook.xml": f"<workbook {_MAIN}><sheets>{sheet}</sheets></workbook>",
        "xl/styles.xml": f"<styleSheet {_MAIN}><cellXfs>{styles}</cellXfs></styleSheet>",
    }


def _cell(place: str, column: str, text: str, strings: dict[str, int]) -> str:
    """As Excel writes it, with 17 digits for a number."""
    if column in _NUMBER_COLUMNS:
        return f'<c r="{place}"><v>{float(text):.17g}</v></c>'
    if column == _TIME_COLUMN:
        serial = (datetime.fromisoformat(text).replace(tzinfo=None) - _EXCEL_EPOCH) / timedelta(
            days=1
        )
        return f'<c r="{place}" s="1"><v>{serial:.17g}</v></c>'
    return f'<c r="{place}" t="s"><v>{strings.setdefault(text, len(strings))}</v></c>'


def _rows(sales: Path, strings: dict[str, int]) -> Iterator[str]:
    with sales.open(newline="") as lines:
        columns: list[str] = []
        for number, fields in enumerate(csv.reader(lines), 1):
            cells = "".join(
                _cell(f"{chr(ord('A') + i)}{number}", columns[i] if columns else "", text, strings)
                for i, text in enumerate(fields)
                if text
            )
            columns = columns or fields
            yield f'<row r="{number}" spans="1:{len(fields)}">{cells}</row>'


def _write_workbook(sales: Path, packed: Path) -> None:
    strings: dict[str, int] = {}
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, xml in _small_parts().items():
            archive.writestr(path, xml)
        with io.TextIOWrapper(archive.open(f"xl/{_PARTS['worksheet']}", "w"), "utf-8") as sheet:
            sheet.write(f"<worksheet {_MAIN}><sheetData>")
            sheet.writelines(_rows(sales, strings))
            sheet.write("</sheetData></worksheet>")
        listed = "".join(f"<si><t>{escape(text)}</t></si>" for text in strings)
        archive.writestr(f"xl/{_PARTS['sharedStrings']}", f"<sst {_MAIN}>{listed}</sst>")


def _write_zip(plain: Path, packed: Path) -> None:
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(plain, "sales.csv")


def _write_bzip2(plain: Path, packed: Path) -> None:
    with plain.open("rb") as text, bz2.open(packed, "wb") as out:
        shutil.copyfileobj(text, out)


def _write_xz(plain: Path, packed: Path) -> None:
    with plain.open("rb") as text, lzma.open(packed, "wb") as out:
        shutil.copyfileobj(text, out)


PACKERS: dict[str, Callable[[Path, Path], None]] = {
    "xlsx": _write_workbook,
    "zip": _write_zip,
    "bzip2": _write_bzip2,
    "xz": _write_xz,
}
