"""Months and quarters, as statistics offices write them."""

from datetime import date

import pytest

from gdtui.tables.choose import choose_columns
from gdtui.tables.read import read_table
from gdtui.tables.values.cells import date_text
from gdtui.text.errors import InputError

STARTS = [date(year, month, 1) for year in range(1950, 2026) for month in (1, 4, 7, 10)]


def table_of(form, name="period"):
    cells = (form.format(y=day.year, m=day.month, q=day.month // 3 + 1) for day in STARTS)
    rows = "".join(f"{cell},{index % 7}\n" for index, cell in enumerate(cells))
    return read_table(f"{name},v\n{rows}".encode())


@pytest.mark.parametrize(
    "form", ["{y}/{m}", "{y}M{m:02}", "{m:02}/{y}", "{y}Q{q}", "{y}-Q{q}", "{y} Q{q}", "Q{q} {y}"]
)
def test_a_period_is_its_first_day(form):
    column = table_of(form).columns[0]
    assert column.kind == "date"
    assert column.values.tolist() == [(day - date(1970, 1, 1)).days for day in STARTS]


@pytest.mark.parametrize("form", ["{m:02}.{y}", "{y}.{m:02}"])
def test_a_month_with_a_point_is_not_fitted_as_a_number(form):
    with pytest.raises(InputError, match="could be months or numbers"):
        choose_columns(table_of(form, "Monat"))
    assert choose_columns(table_of(form, "mass")).x == (0,)


def test_a_dilution_is_no_month():
    assert read_table(b"d,v\n1/2000,1\n2/2000,3\n").columns[0].kind == "text"


def first_column(text, **more):
    return read_table(text.encode(), **more).columns[0]


def test_a_month_with_a_short_year():
    months = first_column("m,y\nNov-24,1\nDec-24,3\nJan-25,4\n")
    assert list(map(date_text, months.values)) == ["2024-11-01", "2024-12-01", "2025-01-01"]
    assert not months.doubt
    assert "a month or a day" in str(first_column("m,y\nMar-24,1\nMar-25,3\nMar-26,4\n").doubt)


@pytest.mark.parametrize("midnight", ["2026-03-01,24:00", "2026-03-02,00:00"])
@pytest.mark.parametrize("lazy", [False, True])
def test_a_date_takes_the_time_beside_it(monkeypatch, midnight, lazy):
    monkeypatch.setattr("gdtui.tables.values.assemble.LARGE_CELLS", 0 if lazy else 10**9)
    stamps = ["2026-03-01,18:00", "2026-03-01,21:00", midnight, "2026-03-02,03:00"]
    text = "day,time,a,b\n" + "".join(f"{stamp},1,2\n" for stamp in stamps)
    days = first_column(text, wanted=["a", "b"]).values
    assert ((days - days[0]) * 24).tolist() == [0, 3, 6, 9]


def test_the_time_of_a_race_is_not_added_to_its_date():
    days = first_column("day,time\n2026-03-01,3:10\n2026-03-01,2:50\n2026-03-09,3:00\n").values
    assert not (days % 1).any()
