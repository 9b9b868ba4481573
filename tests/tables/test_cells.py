import math
from datetime import date

import pytest

from gdtui.tables.values.cells import date_text, read_cell, read_date, read_number


@pytest.mark.parametrize(
    ("text", "decimal", "value"),
    [
        (" 12 ", ",", 12),
        ("-.5e-3", ".", -0.0005),
        ("1.200e3", ".", 1200),
        ("1.5D+02", ".", 150),
        ("1,200", ".", 1200),
        ("1,200", ",", 1.2),
        ("1.234.567,5", ",", 1234567.5),
        ("1\u202f234,5", ",", 1234.5),
        ("1’234.5", ".", 1234.5),
        ("12,34,567", ".", 1234567),
        ("１２．５", ".", 12.5),
        ("−20.5", ".", -20.5),
        ("20.5-", ".", -20.5),
        ("▲300", ".", -300),
        ("($1,210.00)", ".", -1210),
        ("$(4)", ".", -4),
        ("-€4", ".", -4),
        ("4,50 €", ",", 4.5),
        ("\\1,200", ".", 1200),  # the yen sign of cp932
        ("7.1%", ".", 0.071),
        ("12 kg", ".", 12),
        ("-inf", ".", -math.inf),
    ],
)
def test_a_number(text: str, decimal: str, value: float) -> None:
    assert read_number(text, decimal) == value


@pytest.mark.parametrize(
    "text",
    [
        "",
        "NA",
        "1,5",
        "0,500",
        "1,23,4",
        "1.2.3",
        "1_000",
        "0x10",
        "10²",
        "--1",
        "(-1)",
        "5k",
        "<3",
    ],
)
def test_not_a_number(text: str) -> None:
    assert math.isnan(read_number(text))


@pytest.mark.parametrize("text", ["", " ", "NaN", "n/a", "#N/A", "#DIV/0!", "?", "—", "null"])
def test_a_gap(text: str) -> None:
    assert read_cell(text).kind == "gap"


@pytest.mark.parametrize(
    "text",
    [
        "2026-01-30",
        "2026/1/30",
        "2026-Jan-30",
        "Friday, January 30, 2026",
        "Fri, 30 Jan 2026 00:00:00 GMT",
        "Fri Jan 30 00:00:00 UTC 2026",
        "30/01/2026",
        "1/30/26",
        "30.01.2026",
        "30 Jan 2026",
        "30-Jan-26",
        "30. Januar 2026",
        "January 30, 2026",
        "2026年1月30日",
        "2026-01-30T09:00:00+09:00",
        "1/30/2026 12:00 AM",
    ],
)
def test_a_date(text: str) -> None:
    assert read_date(text) == (date(2026, 1, 30) - date(1970, 1, 1)).days


@pytest.mark.parametrize("text", ["2026", "2026-02-30", "1.2.10", "12 men 20", "01/02/2026"])
def test_not_one_date(text: str) -> None:
    assert math.isnan(read_date(text))


def test_the_order_settles_a_date() -> None:
    assert date_text(read_date("01/02/2026", "dmy")) == "2026-02-01"
    assert date_text(read_date("01/02/2026 6:30 pm", "mdy")) == "2026-01-02 18:30:00"


def test_a_date_at_the_calendars_end_can_be_shown() -> None:
    assert date_text(read_date("9999-12-31 23:00-05:00")).startswith("9999-12-31")
