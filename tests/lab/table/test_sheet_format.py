"""Hidden and merged cells in a workbook."""

import io

import numpy as np
from openpyxl import Workbook

from eigenbook.lab.table.sheet_format import SheetFormat
from support.lab_import import ImportDriver
from support.lab_tables import NAMES, ROWS, X


def open_edited_sheet(edit_sheet):
    workbook, buffer = Workbook(), io.BytesIO()
    sheet = workbook.create_sheet("R&D")
    for row in [NAMES, *ROWS]:
        sheet.append(row)
    edit_sheet(sheet)
    workbook.save(buffer)
    return ImportDriver(buffer.getvalue())


def test_hidden_cells_are_questioned_and_can_be_excluded():
    def hide_cells(sheet):
        sheet.row_dimensions[3].hidden = sheet.column_dimensions["D"].hidden = True

    lab = open_edited_sheet(hide_cells)
    assert lab.X.shape == X.shape and "rows: 1, columns: 1" in lab.questions
    np.testing.assert_array_equal(lab.click_button("Leave them out").X, X[[0, 2, 3, 4], :2])
    assert "Row 3 is hidden" in lab.get_text() and "폭 hidden" in lab.get_text()


def test_merged_value_is_repeated():
    lab = open_edited_sheet(lambda sheet: sheet.merge_cells("C2:C4"))
    assert lab.X[:, 1].tolist() == [3750, 3750, 3750, 5200, 4100]
    assert "Merged ranges" in lab.get_text()


def test_tag_is_found_when_it_spans_chunks():
    xml = b'<row r="7" hidden="1"><c/></row><mergeCell ref="A1:B2"/></x>'
    for index in range(len(xml)):
        sheet_format = SheetFormat()
        sheet_format.scan_chunk(xml[:index])
        sheet_format.scan_chunk(xml[index:])
        assert sheet_format.hidden_row_numbers == {7}
        assert sheet_format.clip_merged_ranges(9, 9) == [(range(1, 3), range(2))]
