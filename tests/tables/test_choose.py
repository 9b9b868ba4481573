from dataclasses import replace

import numpy as np
import pytest

from gdtui.lab.data.dataset import extract
from gdtui.lab.data.design import design_of
from gdtui.lab.options.specs import ModelSpec
from gdtui.tables.choose import choose_columns
from gdtui.tables.read import read_table
from gdtui.text.errors import InputError


@pytest.mark.parametrize(
    ("text", "x", "y"),
    [
        ("a,b,c\n1,2,3\n2,5,4\n", (0, 1), 2),
        ("a,Y,c\n1,2,3\n2,5,4\n", (0, 2), 1),
        ("a,b,note\n1,2,hm\n2,5,oh\n", (0,), 1),
        ("a,b,userId\n1,2,7\n2,5,3\n", (0,), 1),
        (",a,b\n7,2,3\n3,5,4\n", (1,), 2),
        ("no,a,b\n7,2,3\n7,5,4\n8,1,1\n", (0, 1), 2),
        ("id,b\n1,3\n2,4\n", (0,), 1),
        ("1,10,4\n2,20,5\n3,35,9\n", (1,), 2),
        ("2104,3,399\n1600,3,329\n2400,4,369\n", (0, 1), 2),
        ("day,b\n2026-01-01,3\n2026-01-05,4\n", (0,), 1),
        ("day,a,b\n2026-01-01,1,3\n2026-01-05,7,4\n", (1,), 2),
        ("a,b,,\n1,2,,0.4\n2,3,,\n3,5,,\n", (0,), 1),
    ],
)
def test_defaults(text: str, x: tuple[int, ...], y: int) -> None:
    choice = choose_columns(read_table(text.encode()))
    assert (choice.x, choice.y) == (x, y)


def table_of(**columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return read_table("".join(",".join(map(str, row)) + "\n" for row in rows).encode())


def chosen(table, x=(), y=None):
    choice = choose_columns(table, x, y)
    return [table.columns[place].name for place in (*choice.x, choice.y)]


DOSE, HEAT = [2, 5, 7, 11, 13], [4.1, 9.7, 13.2, 22.9, 25.4]
DAYS = [f"2026-01-{day:02}" for day in DOSE]


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("quality", [8] * 5, "the same in every row"),
        ("again", DOSE, "repeats"),
        ("heat_sd", [0.1, 0.2, 0.1, 0.3, 0.2], "error bar"),
        ("HeatErr", [0.1, 0.2, 0.1, 0.3, 0.2], "error bar"),
        ("SEM (J)", [0.1, 0.2, 0.1, 0.3, 0.2], "error bar"),
        ("booking", [5521, "R-77", 9013, "K 12", 4410], "codes"),
        ("booking", [5521, "R-77", "B4", "K 12", 4410], "not used: booking"),
        ("zip", [10115, 80331, 10115, 50667, 20095], "codes"),
        ("slope", [2.06, "", "", "", ""], "a few cells"),
        ("comment", [""] * 5, "is empty"),
    ],
)
def test_an_unfit_column_is_no_default(name, cells, reason):
    table = table_of(dose=DOSE, heat=HEAT, **{name: cells})
    choice = choose_columns(table)
    assert chosen(table) == ["dose", "heat"]
    assert reason in choice.notes[0]
    assert not choice.alternatives


@pytest.mark.parametrize("name", ["test_error", "dose2", "phase", "use"])
def test_other_names_are_no_error_bars(name):
    table = table_of(dose=DOSE, heat=HEAT, **{name: [1.5, 3, 2, 9, 4]})
    assert chosen(table) == ["dose", "heat", name]


def test_an_error_beside_one_column_is_y():
    assert chosen(table_of(epoch=DOSE, error=HEAT)) == ["epoch", "error"]


def test_any_column_may_be_named():
    table = table_of(dose=DOSE, level=[8] * 5, again=DOSE, heat=HEAT)
    assert chosen(table, ["dose", "level", "again"]) == ["dose", "level", "again", "heat"]
    assert chosen(table, y="again") == ["heat", "again"]


def test_a_rescaled_column_is_still_an_x():
    table = table_of(celsius=DOSE, fahrenheit=[32 + 1.8 * c for c in DOSE], sales=HEAT)
    assert chosen(table) == ["celsius", "fahrenheit", "sales"]
    assert choose_columns(table).alternatives
    assert not choose_columns(table, y="sales").alternatives


def test_two_columns_are_fitted_even_if_level_or_alike():
    assert chosen(table_of(a=DOSE, b=DOSE)) == chosen(table_of(a=DOSE, b=[8] * 5)) == ["a", "b"]


def test_a_column_that_varies_only_late_is_no_constant():
    table = table_of(batch=[1] * 1500 + [2] * 5, dose=DOSE * 301, heat=HEAT * 301)
    assert chosen(table) == ["batch", "dose", "heat"]


def test_settings_beside_the_samples():
    table = read_table(b"Points,5,,2,4.1\nStep,0.5,,5,9.7\n,,,7,13.2\n,,,11,22.9\n,,,13,25.4\n")
    assert chosen(table) == ["column 4", "column 5"]


@pytest.mark.parametrize("times", [DAYS, [f"{hour}:30" for hour in DOSE], [0.5, 1, 2, 4, 8]])
def test_a_time_goes_before_a_counter(times):
    assert chosen(table_of(probe=range(1, 6), time=times, heat=HEAT)) == ["time", "heat"]


def test_one_day_leaves_x_to_the_clock():
    clock = [f"{hour}:30" for hour in DOSE]
    assert chosen(table_of(day=DAYS[:1] * 5, time=clock, heat=HEAT)) == ["time", "heat"]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["<0.1", "<0.1", "<0.1", 0.4, 0.6], "conc would be y.*<0.1"),
        (["ND", "ND", "ND", 0.4, 0.6], "conc would be y.*ND"),
        ([""] * 5, "conc is empty"),
    ],
)
def test_an_unusable_last_column_does_not_hand_y_to_another(cells, message):
    table = table_of(dose=DOSE, heat=HEAT, conc=cells)
    with pytest.raises(InputError, match=message):
        choose_columns(table)
    assert chosen(table, y="heat") == ["dose", "heat"]


def test_spare_empty_columns_are_left_out():
    table = table_of(dose=DOSE, heat=HEAT, spare=[""] * 5, other=[""] * 5)
    assert choose_columns(table).notes == ("Left out spare, other, each of which is empty.",)


def test_positions_count_the_files_own_columns():
    table = read_table(b"1,,2,4.1,3.3\n2,,5,9.7,1.2\n3,,7,13.2,4.8\n")
    some = replace(table, columns=table.columns[1:3])
    for each in table, some:
        choice = choose_columns(each, ["3"], "4")
        assert [each.columns[place].values[0] for place in (*choice.x, choice.y)] == [2, 4.1]
    with pytest.raises(InputError, match="no data in column 2"):
        choose_columns(table, ["2"])


def test_notes_name_what_is_not_used() -> None:
    notes = choose_columns(read_table(b"ID,a,site,b\n1,2,n,3\n2,5,s,4\n")).notes
    assert notes == ("Left out ID, which only numbers the rows.", "Columns not used: site.")


def test_a_name_goes_before_a_letter_case_and_a_position() -> None:
    table = read_table(b"a,A,Size,1\n1,2,3,4\n2,5,4,6\n", wanted=["a"])
    assert choose_columns(table, ["A", "size", "1"]).x == (1, 2, 3)
    assert choose_columns(table, ["3"], "2").y == 1


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        ([], "cost", "no column cost.*site, empty, price"),
        ([], "9", "no column 9"),
        ([], None, "Only price holds numbers"),
        (["price"], "price", "both x and y"),
        (["price"], None, "No column of numbers is left"),
        (["price"], "site", "site holds text"),
        (["empty"], None, "empty is empty"),
    ],
)
def test_a_choice_that_cannot_work(x: list[str], y: str | None, message: str) -> None:
    with pytest.raises(InputError, match=message):
        choose_columns(read_table(b"site,empty,price\nn,,1\ns,,2\nw,,4\n"), x, y)


def test_complete_columns_are_shared() -> None:
    table = read_table(b"x,y\n1,2\n2,5\n")
    dataset = extract(table, design_of(table, ModelSpec()), {})
    assert dataset.rows is None
    assert np.shares_memory(dataset.data.y, table.columns[1].values)


def test_only_chosen_columns_drop_rows() -> None:
    table = read_table(b"x,z,y\n1,,2\n\n2,1,inf\n?,1,3\n4,1,oops\n5,1,6\n6,1,7\n")
    dataset = extract(table, design_of(table, ModelSpec(x=("x",))), {}, left_out={3, 4})
    assert dataset.rows is not None
    assert (dataset.rows.tolist(), dataset.dropped) == ([0, 5], 2)
    assert "x (1), y (1); the first is on line 4" in dataset.notes[0]
    with pytest.raises(InputError, match="No rows are left"):
        extract(table, design_of(table, ModelSpec(x=("x",))), {}, left_out={0, 4, 5})


def test_dates_keep_their_origin_when_a_row_is_left_out() -> None:
    table = read_table(b"day,y\n2026-02-01,1\n2026-01-30,2\n2026-03-01 12:00,4\n")
    dataset = extract(table, design_of(table, ModelSpec()), {}, left_out=[1])
    assert dataset.data.x[0].tolist() == [2, 30.5]
    assert dataset.notes == ("day is in days since 2026-01-30.",)


def test_text_becomes_terms_against_its_first_value() -> None:
    table = read_table(b"site,y\nsouth,1\nnorth ,2\nNA,3\nnone,4\nnorth,5\n")
    data = extract(table, design_of(table, ModelSpec(x=("site",))), {"site": "south"}).data
    assert data.x_names == ("site=north", "site=none")
    assert [np.asarray(term).tolist() for term in data.x] == [[0, 1, 0, 1], [0, 0, 1, 0]]


def test_too_many_texts() -> None:
    table = read_table(b"name,y\n" + b"".join(b"n%d,1\n" % (row // 2) for row in range(400)))
    with pytest.raises(InputError, match="100 parameters"):
        extract(table, design_of(table, ModelSpec(x=("name",))), {})


def test_a_column_that_two_others_make_is_no_default_x():
    rows = [(1.5, 4.25, 9), (2, 8, 4), (7, 7.5, 1), (3, 9, 5), (0.1, 0.3, 2), (4, 6, 8)]
    text = "begun,ended,took,y\n" + "".join(f"{a},{b},{round(b - a, 2)},{y}\n" for a, b, y in rows)
    choice = choose_columns(read_table(text.encode()))
    assert (choice.x, "Left out took" in choice.notes[0]) == ((0, 1), True)


def test_a_mostly_empty_column_is_no_default_x():
    a, rare, y = [3, 1, 4, 9, 5], ["", "", "", 7, 2], [2, 7, 1, 8, 3]
    assert choose_columns(table_of(a=a, rare=rare, y=y)).x == (0,)
    assert choose_columns(table_of(rare=rare, y=y)).x == (0,)
    assert choose_columns(table_of(a=a, rare=rare, y=["", "", "", 8, 3])).x == (0, 1)


def test_an_error_bar_may_share_only_the_end_of_a_name():
    choice = choose_columns(read_table(b"t,set A,err A\n2,4,0.3\n5,9,0.6\n6,7,0.2\n"))
    assert (choice.x, choice.y) == ((0,), 1)


def test_the_day_of_the_month_is_no_error_bar():
    assert choose_columns(table_of(DD=[3, 9, 4], D=[7, 1, 2], y=[1, 5, 2])).x == (0, 1)


def test_captioned_figures_beside_a_short_table_are_no_x():
    assert choose_columns(read_table(b"x,y,,\n1,2,,\n2,4,slope,2\n4,7,offset,0.1\n")).x == (0,)


BARS = [0.3, 0.2, 0.4, 0.4, 0.5]


@pytest.mark.parametrize(
    ("columns", "y"),
    [
        ([DOSE, HEAT, BARS], 1),
        ([DOSE, [41, 97, 132, 229, 254], [6, 10, 11, 15, 16]], 1),
        ([[1, 2, 3, 4, 5], HEAT, BARS], 1),
        ([DOSE, HEAT, [0.1] * 5, BARS], 1),
        ([DOSE, [40.5, 3.5, 61.5, 9.5, 50.5], BARS], 2),
        ([[7, 2, 13, 5, 11], HEAT, BARS], 2),
        ([DOSE, HEAT, [10.5, 24, 30, 51, 60]], 2),
    ],
)
def test_a_small_last_column_with_no_name_is_an_error_bar(columns, y):
    text = "".join(" ".join(map(str, row)) + "\n" for row in zip(*columns, strict=True))
    choice = choose_columns(read_table(text.encode()))
    assert (choice.x[0], choice.y) == (0, y)


def test_columns_past_the_last_name_are_no_defaults():
    table = read_table(b"a,b,,\n1,2,7,3\n2,5,1,8\n4,6,2,2\n")
    assert chosen(table) == ["a", "b"]


def test_groups_are_x_where_nothing_else_is():
    table = table_of(id=range(6), diet="ababab", gain=[3, 5, 2, 7, 4, 6])
    assert chosen(table) == ["diet", "gain"]


def test_gaps_in_several_columns_do_not_add_up_to_most_rows():
    early, late = ["", "", 1, 8, 3], [4, 1, 9, "", ""]
    assert chosen(table_of(dose=DOSE, a=early, b=late, heat=HEAT)) == ["dose", "a", "heat"]


def test_names_in_angle_brackets_have_error_bars_too():
    table = table_of(**{"<X>": DOSE, "<Y>": HEAT, "<dY>": BARS, "<dsigQ>": BARS[::-1]})
    assert chosen(table) == ["<X>", "<Y>"]


@pytest.mark.parametrize("name", ["heat_flag", "QC", "site_no", "RECORD"])
def test_a_logger_keeps_flags_and_counts_beside_its_readings(name):
    assert chosen(table_of(day=DAYS, heat=HEAT, **{name: [4, 5, 6, 7, 9]})) == ["day", "heat"]


@pytest.mark.parametrize(("name", "cells"), [("dHeat (SD)", BARS), ("Year", [1, 2, 2, 3, 5])])
def test_neither_an_error_nor_a_year_is_y(name, cells):
    assert chosen(table_of(dose=DOSE, Heat=HEAT, **{name: cells}))[-1] == "Heat"
