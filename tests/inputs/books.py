"""Writes small workbooks, from XML that a test can spoil in any way."""

import zipfile
from xml.sax.saxutils import escape, quoteattr

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def cell(value, place=None):
    """A string is inline, unless it is a cell's XML already. A pair is a number and its style."""
    at = f' r="{place}"' if place else ""
    if isinstance(value, tuple):
        return f'<c{at} s="{value[1]}"><v>{value[0]}</v></c>'
    if not isinstance(value, str):
        return f"<c{at}><v>{value!r}</v></c>"
    if value.startswith("<c"):
        return value
    return f'<c{at} t="inlineStr"><is><t xml:space="preserve">{escape(value)}</t></is></c>'


def sheet(rows, first_row=1, first_column=0, dimension=None):
    """None is a cell that is left out, and an empty row is left out too."""
    lines = [f'<worksheet xmlns="{MAIN}">']
    if dimension:
        lines.append(f'<dimension ref="{dimension}"/>')
    lines.append("<sheetData>")
    for number, row in enumerate(rows, first_row):
        cells = [
            cell(value, f"{chr(ord('A') + column)}{number}")
            for column, value in enumerate(row, first_column)
            if value is not None
        ]
        if cells:
            lines.append(f'<row r="{number}">{"".join(cells)}</row>')
    return "".join([*lines, "</sheetData></worksheet>"])


def styles(formats):
    """Style 0 is General. Each further one is a built-in format's number, or a format's code."""
    ids = [each if isinstance(each, int) else 164 + i for i, each in enumerate(formats)]
    own = "".join(
        f'<numFmt numFmtId="{number}" formatCode={quoteattr(code)}/>'
        for number, code in zip(ids, formats, strict=True)
        if isinstance(code, str)
    )
    listed = "".join(f'<xf numFmtId="{number}"/>' for number in [0, *ids])
    # Neither of the last two lists is of the cells' own styles.
    return (
        f'<styleSheet xmlns="{MAIN}"><numFmts>{own}</numFmts>'
        f'<cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs>{listed}</cellXfs>'
        '<dxfs><dxf><numFmt numFmtId="0" formatCode="yyyy"/></dxf></dxfs></styleSheet>'
    )


def relationships(targets):
    listed = "".join(
        f'<Relationship Id="r{i}" Type="{OFFICE}/{kind}" Target="{target}"/>'
        for i, (kind, target) in enumerate(targets)
    )
    return f"<Relationships>{listed}</Relationships>"


def write_book(path, sheets, strings=(), formats=(), from_1904=False):
    """`sheets` is one sheet's XML, or several by name. Each string is the XML within an <si>."""
    if not isinstance(sheets, dict):
        sheets = {"Sheet1": sheets}
    listed = "".join(
        f'<sheet name={quoteattr(name)} r:id="r{i}"/>' for i, name in enumerate(sheets)
    )
    targets = [("worksheet", f"/xl/pages/{i}.xml") for i in range(len(sheets))]
    targets += [("sharedStrings", "words.xml"), ("styles", "../xl/looks.xml")]
    parts = {
        "[Content_Types].xml": "<Types/>",
        "_rels/.rels": relationships([("officeDocument", "xl/book.xml")]),
        "xl/_rels/book.xml.rels": relationships(targets),
        "xl/book.xml": f'<workbook xmlns="{MAIN}" xmlns:r="{OFFICE}">'
        f'<workbookPr date1904="{int(from_1904)}"/><sheets>{listed}</sheets></workbook>',
        "xl/words.xml": f"<sst>{''.join(f'<si>{each}</si>' for each in strings)}</sst>",
        "xl/looks.xml": styles(formats),
    }
    write_zip(path, parts | {f"xl/pages/{i}.xml": xml for i, xml in enumerate(sheets.values())})


def write_zip(path, members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
