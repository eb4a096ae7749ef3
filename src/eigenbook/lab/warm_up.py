"""Synthetic files for the worker to process while the user selects a file.

The browser optimises only WebAssembly that has already run, so this makes the first real file
faster. `python -m benchmarks lab` measures the gain.
"""

import io
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

_RELATIONSHIPS_URI = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def create_warm_up_file(file_format: str) -> bytes:
    """Return a table of 40 numeric columns. `file_format` is "csv" or "xlsx"."""
    if file_format == "xlsx":
        return _create_workbook(_create_rows(300))
    rows = enumerate(_create_rows(1500))
    return "".join(f"r{i},{'ABC'[i % 3]},{','.join(row)}\n" for i, row in rows).encode()


def _create_rows(row_count: int) -> list[list[str]]:
    X = np.sin(np.outer(np.arange(row_count), np.arange(1, 41))).round(5)
    return [list(map(repr, row)) for row in X.tolist()]


def _format_relationship(kind: str, target: str) -> str:
    relationship = f'<Relationship Id="a" Type="{_RELATIONSHIPS_URI}/{kind}" Target="{target}"/>'
    return f"<Relationships>{relationship}</Relationships>"


def _create_workbook(rows: list[list[str]]) -> bytes:
    row_contents = ("".join(f"<c><v>{cell}</v></c>" for cell in row) for row in rows)
    sheet_data = "".join(f"<row>{cells}</row>" for cells in row_contents)
    sheets = '<sheets><sheet name="a" sheetId="1" r:id="a"/></sheets>'
    parts = {
        "_rels/.rels": _format_relationship("officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": _format_relationship("worksheet", "worksheets/a.xml"),
        "xl/workbook.xml": f'<workbook xmlns:r="{_RELATIONSHIPS_URI}">{sheets}</workbook>',
        "xl/worksheets/a.xml": f"<worksheet><sheetData>{sheet_data}</sheetData></worksheet>",
    }
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, xml in parts.items():
            archive.writestr(name, xml)
    return buffer.getvalue()
