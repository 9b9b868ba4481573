import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gdtui.report.figures import column, contrasted, figure
from gdtui.text.widths import aligned


def point(text):
    return text.index(".") if "." in text else len(text.rstrip())


def test_points_line_up_and_only_rounded_numbers_keep_their_zeros():
    assert column([266.8, 28.702656, -3, None, 0.41000001], 9) == [
        " 266.8   ",
        "  28.7027",
        "  -3     ",
        "         ",
        "   0.4100",
    ]


def test_an_even_column_rounds_all_to_the_decimals_of_the_largest():
    assert column([1234.5678, 0.123456], 12, enough=1, even=True) == [
        "     1234.57",
        "        0.12",
    ]


def test_an_even_column_has_one_notation():
    assert column([825_200_000, 3_450_647], 8, even=True) == [" 8.252e8", " 3.451e6"]


def test_a_report_lines_its_points_up():
    assert aligned([["a", "0.41"], ["b", "12.5"]], "") == ["a   0.41", "b  12.5"]


def test_anchors_hold_the_point_still_as_a_value_shrinks():
    texts = [column([value], 8, anchors=[266.8])[0] for value in (123.4567, 12.34567, 1.234567)]
    assert len(set(map(point, texts))) == 1


@pytest.mark.parametrize("pair", [(0.01484, 0.01394), (1.4066, 1.4078), (3e-9, 4e-9)])
def test_different_numbers_look_different_beside_a_large_one(pair):
    first, second, _ = column([*pair, 266.8], 7)
    assert first != second


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.floats(-1e30, 1e30), max_size=6), st.integers(10, 18))
def test_each_figure_fills_its_width_after_a_space_and_reads_back(values, width):
    for value, text in zip(values, column(values, width), strict=True):
        assert (len(text), text[0]) == (width, " ")
        if abs(value) > 1e-99:
            assert float(text) == pytest.approx(value, rel=5.1e-3, abs=0)


def test_what_cannot_fit_says_so():
    assert figure(-1.5e300, 5).strip() == "…"
    assert column([float("inf")], 9) == [" overflow"]


def test_a_sentence_takes_digits_until_its_numbers_differ():
    assert contrasted(266.8, 28.702656) == ["266.8", "28.7"]
    assert contrasted(14.1402, 14.1401, 14.1401) == ["14.1402", "14.1401", "14.1401"]
