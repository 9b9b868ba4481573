"""Tables in workbooks."""

import io
import zipfile
from datetime import date, datetime, timedelta

import openpyxl
import pytest

from gdtui.tables.choose import choose_columns
from gdtui.tables.formats import source
from gdtui.tables.read import read_cells, read_table
from gdtui.tables.table import ReadOptions
from gdtui.tables.values.cells import date_text
from gdtui.text.errors import InputError

TABLE = [["x", "y"], [1, 1.234], [2, 7], [4, 3]]


def workbook(change=None, **sheets: list) -> bytes:
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if change:
        change(book.worksheets[0])
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def test_the_sheet_that_holds_a_table() -> None:
    rows = [["Trial"], [], *([None, *row] for row in TABLE), [None, "Total", 11.234]]
    table = read_table(workbook(Empty=[], Notes=[["Version", 2]], Results=rows))
    assert [column.name for column in table.columns] == ["x", "y"]
    assert table.columns[1].values.tolist() == [1.234, 7, 3]
    assert list(table.lines) == [4, 5, 6]
    assert "sheet Results" in table.notes[0]


def test_choosing_a_sheet() -> None:
    book = workbook(First=TABLE, Second=[["u", "v"], *TABLE[1:]])
    assert read_table(book).columns[0].name == "x"
    assert read_table(book, wanted=["v"]).columns[0].name == "u"
    for sheet in ("second", "2"):
        assert read_table(book, ReadOptions(sheet=sheet)).columns[0].name == "u"
    with pytest.raises(InputError, match=r"no sheet Third.*First, Second") as caught:
        read_table(book, ReadOptions(sheet="Third"))
    assert list(caught.value.choices) == ["First", "Second"]


def test_stored_numbers_are_beyond_the_decimal_mark() -> None:
    book = workbook(Data=[*TABLE, [5, "2,5"]])
    assert read_table(book).columns[1].values.tolist() == [1.234, 7, 3, 2.5]
    assert read_cells(book).rows[0] == ["1", "1,234"]


def test_stored_dates() -> None:
    rows = [["day", "y"], [date(2026, 1, 2), 1], [datetime(2026, 3, 4, 6), 2]]
    days = read_table(workbook(Data=rows)).columns[0].values
    assert list(map(date_text, days)) == ["2026-01-02", "2026-03-04 06:00:00"]


def test_an_ods_file() -> None:
    def cell(value: object) -> str:
        if isinstance(value, str):
            return (
                f'<table:table-cell office:value-type="string"><text:p>{value}</text:p>'
                "</table:table-cell>"
            )
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in TABLE)
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="Data">{rows}</table:table>')
    assert read_table(saved.getvalue()).columns[1].values.tolist() == [1.234, 7, 3]


@pytest.mark.parametrize(
    "content", [workbook(Data=TABLE)[:-200], b"\xd0\xcf\x11\xe0" + bytes(600)], ids=["xlsx", "xls"]
)
def test_a_broken_workbook(content: bytes) -> None:
    with pytest.raises(InputError, match="damaged"):
        read_table(content)


def test_the_limit_holds_for_a_workbook_unpacked(monkeypatch: pytest.MonkeyPatch) -> None:
    book = workbook(Data=TABLE)
    monkeypatch.setattr(source, "MAX_BYTES", len(book))
    with pytest.raises(InputError, match="unpacked, is past the limit"):
        read_table(book)


def test_formulas_that_were_never_calculated() -> None:
    table = read_table(workbook(Data=[["x", "y"], [1, "=A2*2"], [2, "=A3*2"]]))
    with pytest.raises(InputError, match="formulas"):
        choose_columns(table)


def values(table):
    return [column.values.tolist() for column in table.columns]


def test_a_box_above_the_table():
    box = [["Gain", "Offset"], [2, 0.5], [], ["Operator", "me"], []]
    table = read_table(workbook(Data=[*box, *TABLE, [], ["u", "v"], [8, 9]]))
    assert (values(table), list(table.lines)) == ([[1, 2, 4], [1.234, 7, 3]], [7, 8, 9])


def test_positions_count_from_column_a():
    table = read_table(workbook(Data=[[], *([None, *row, 5] for row in TABLE)]))
    choice = choose_columns(table, ["2"], "3")
    assert [table.columns[place].name for place in (*choice.x, choice.y)] == ["x", "y"]


def test_durations_go_past_a_day():
    played = [timedelta(hours=22), timedelta(hours=30, minutes=30), timedelta(hours=5)]
    rows = [["played", "y"], *zip(played, [1, 2, 3], strict=True)]
    assert values(read_table(workbook(Data=rows)))[0] == [22, 30.5, 5]


def test_a_merged_cell_fills_its_rows():
    def merge(sheet):
        for cells in "B1:C1", "B3:B4", "B5:B1000":
            sheet.merge_cells(cells)

    rows = [["Trial"], ["dose", "y"], [10, 1], [None, 2], [20, 3], [None, 4]]
    table = read_table(workbook(merge, Data=[[None, *row] for row in rows]))
    assert values(table) == [[10, 10, 20, 20], [1, 2, 3, 4]]


def test_a_hidden_column_is_no_default():
    def hide(sheet):
        sheet.column_dimensions["D"].hidden = True

    rows = [[None, "a", "b", "helper"], [None, 1, 2, 9], [None, 2, 5, 4], [None, 4, 6, 7]]
    table = read_table(workbook(hide, Data=rows))
    assert (choose_columns(table).y, choose_columns(table, y="helper").y) == (1, 2)


def test_the_last_day_of_the_calendar():
    rows = [["until", "y"], [date(2026, 1, 2), 1], [datetime(9999, 12, 31, 23, 59, 59), 2]]
    table = read_table(workbook(Data=rows), ReadOptions(missing="none"))
    assert date_text(values(table)[0][1]) == "9999-12-31 23:59:59"


@pytest.mark.parametrize("stray", ["T1048576", "XFD1048576", "XFD900"])
def test_a_stray_cell_is_cut_off_before_it_takes_memory(stray):
    def add(sheet):
        sheet[stray] = 7

    table = read_table(workbook(add, Data=TABLE))
    assert values(table) == [[1, 2, 4], [1.234, 7, 3]]
    assert stray in table.notes[0]


def test_a_sheets_name_cannot_steer_the_terminal():
    table = read_table(workbook(**{"a\x9b2J": TABLE, "b\x9b2J": TABLE}))
    assert "Read the sheet a 2J. For another (b 2J)" in table.notes[0]


def test_merged_cells_and_hidden_columns_in_ods():
    def row(*cells):
        return f"<table:table-row>{''.join(cells)}</table:table-row>"

    def cell(value, height=1):
        kind = f'office:value-type="float" office:value="{value}"'
        return f'<table:table-cell {kind} table:number-rows-spanned="{height}"/>'

    margin, covered = (
        '<table:table-cell table:number-columns-repeated="2"/>',
        ("<table:covered-table-cell/>"),
    )
    sheets = {
        "Other": row(margin, cell(0), cell(0, 9)),
        "Data": '<table:table-column table:number-columns-repeated="3"/>'
        '<table:table-column table:visibility="collapse"/>'
        '<table:table-row table:number-rows-repeated="2"><table:table-cell/>'
        "</table:table-row>"
        + row(margin, cell(10, 2), cell(1))
        + row(margin, covered, cell(2))
        + row(margin, cell(20), cell(4)),
    }
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table")
    )
    body = "".join(f'<table:table table:name="{n}">{s}</table:table>' for n, s in sheets.items())
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>{body}"
            "</office:spreadsheet></office:body></office:document-content>",
        )
    table = read_table(saved.getvalue())
    assert values(table) == [[10, 10, 20], [1, 2, 4]]
    assert [column.hidden for column in table.columns] == [False, True]


def test_a_zip_whose_times_disagree():
    saved = bytearray(workbook(Data=TABLE))
    saved[saved.index(b"xl/workbook.xml") - 20] ^= 1  # the time in the part's own record
    assert values(read_table(bytes(saved))) == values(read_table(workbook(Data=TABLE)))
