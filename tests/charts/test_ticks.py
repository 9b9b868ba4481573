from datetime import datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gdtui.charts.axes import Axis, around
from gdtui.charts.drawing.ticks import ticks

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
ORIGIN = datetime(2021, 3, 9)
ORIGIN_DAY = (ORIGIN - datetime(1970, 1, 1)).days


@seeded
@given(
    st.one_of(st.floats(), st.floats(-1e4, 1e4)),
    st.one_of(st.floats(), st.floats(-1e4, 1e4)),
    st.integers(2, 9),
    st.sampled_from([None, ORIGIN_DAY]),
)
def test_ticks_are_few_distinct_and_on_the_axis(low, high, most, origin):
    axis = around(low, high)._replace(date_origin=origin)
    labels = ticks(axis, most).labels
    slack = (axis.high - axis.low) / 20
    assert len(set(labels.values())) == len(labels) <= most
    assert all(axis.low - slack <= value <= axis.high + slack for value in labels)


@pytest.mark.parametrize(
    ("days", "form", "name"),
    [
        (4000, "%Y", "when"),
        (400, "%Y-%m", "when"),
        (20, "%b %d", "when (2021)"),
        (1.5, "%b %d %H:%M", "when (2021)"),
        (0.3, "%H:%M", "when (2021-03-09)"),
        (0.0004, "%H:%M:%S", "when (2021-03-09)"),
    ],
)
def test_a_date_axis_labels_each_tick_with_its_date(days, form, name):
    labels, shown_name = ticks(Axis(0, days, "when", date_origin=ORIGIN_DAY), 5)
    assert (shown_name, len(labels) >= 2) == (name, True)
    for value, label in labels.items():
        assert label == (ORIGIN + timedelta(seconds=round(value * 86_400))).strftime(form)


def test_a_log_axis_has_round_ticks():
    assert ticks(Axis(8, 600, log=True), 4).labels == {10: "10", 30: "30", 100: "100", 300: "300"}


def test_an_axis_keeps_to_one_notation():
    assert list(ticks(Axis(0, 1.6e5), 4).labels.values()) == ["0", "50k", "100k", "150k"]
