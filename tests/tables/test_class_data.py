"""The default x and y of the tables that lab classes and courses keep."""

import pytest

from gdtui.tables.read import read_table
from tests.tables.test_choose import DOSE, HEAT, chosen, table_of


@pytest.mark.parametrize(
    ("name", "cells", "is_x"),
    [
        ("Trial", [1, 2, 3, 4, 5], False),
        ("run", [3, 8, 4, 9, 6], True),
        ("hours", [1, 2, 3, 4, 5], True),
        ("userid", [4, 4, 9, 9, 2], False),
        ("acid", [4, 4, 9, 9, 2], True),
        ("dose_g", [0.002, 0.005, 0.007, 0.011, 0.013], False),
    ],
)
def test_a_further_column(name, cells, is_x):
    assert (name in chosen(table_of(dose=DOSE, **{name: cells}, heat=HEAT))) == is_x


def test_an_easting_is_no_error_bar():
    assert "E_utm" in chosen(table_of(E_utm=[5, 3, 8, 1, 9], N_utm=DOSE, heat=HEAT))


def test_a_count_of_the_rows_is_not_y():
    assert chosen(table_of(heat=HEAT * 3, t=range(15))) == ["t", "heat"]


@pytest.mark.parametrize(
    ("form", "used"), [("{},0.05,{},0.{}", [1, 3]), ("{0}00,1{2},{1}e3,{2}", [1, 2, 3, 4])]
)
def test_each_value_may_have_its_error_beside_it(form, used):
    text = "\n".join(form.format(*row) for row in zip(DOSE, HEAT, [1, 2, 1, 3, 2], strict=True))
    assert chosen(read_table(text.encode())) == [f"column {n}" for n in used]
