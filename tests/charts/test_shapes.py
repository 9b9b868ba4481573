"""The charts on formulas and bare functions, whose losses are no bowls."""

import numpy as np
import pytest

from gdtui.charts.axes import Axis
from gdtui.charts.curves import traced
from gdtui.charts.description import Contours, ErrorBars, Level, Line, Marker, Path, Points
from gdtui.core.row_objective import RowObjective
from gdtui.lab.opening import open_lab
from gdtui.lab.race import StepTarget
from tests.charts.test_charts import LARGE, described, drawn, function, places_of


def marks_of(chart, kind):
    return [mark for mark in (*chart.backdrop.marks, *chart.marks) if isinstance(mark, kind)]


def grid_of(chart):
    (contours,) = marks_of(chart, Contours)
    up, across = contours.heights.shape
    x, y = chart.backdrop.x, chart.backdrop.y
    return *np.meshgrid(np.linspace(*x[:2], across), np.linspace(*y[:2], up)), contours.heights


def test_the_landscape_shows_all_of_himmelblaus_valleys_in_its_own_units():
    lab = open_lab("himmelblau", {"scale": "whiten"})
    chart = described(lab, "Landscape")
    a, b, heights = grid_of(chart)
    assert heights == pytest.approx((a**2 + b - 11) ** 2 + (a + b**2 - 7) ** 2)
    (others,) = marks_of(chart, Points)
    assert sorted(others.x) == pytest.approx([-3.779310, -2.805118, 3.584428], abs=1e-5)
    canvas = drawn(lab, "Landscape", LARGE)
    assert [canvas.rows[y][x][2] for x, y in places_of(canvas, "○")] == ["band0"] * 3


def test_a_saddle_has_no_optimum_in_any_chart():
    lab = function("a^2 - b^2", 3, start="1,0.5")
    for chart in ("Loss", "Landscape", "Slice", "Surface"):
        canvas = drawn(lab, chart, LARGE)
        assert (len(places_of(canvas, "★")), len(places_of(canvas, "▲"))) == (0, 1)
    a, b, height = described(lab, "Surface").solid().mesh
    assert np.corrcoef(height.ravel(), (a**2 - b**2).ravel())[0, 1] > 0.999
    assert a.min() < 0 < a.max() and b.min() < 0 < b.max()


@pytest.mark.parametrize("asked", [None, "log", "linear"])
def test_a_negative_loss_is_drawn_at_its_value(asked):
    chart = described(function("(a - 1)^2 - 5", 2, start="3", rate=0.25), "Loss", loss_axis=asked)
    ((_, losses, *_),), ((level, _),) = marks_of(chart, Path), marks_of(chart, Level)
    assert [*losses, level] == pytest.approx([-1, -4, -4.75, -5])
    assert chart.backdrop.y.low < -5 and chart.backdrop.y.high > -1


def test_the_slice_of_one_parameter_is_the_function_with_both_its_valleys():
    chart = described(function("a^4 - 3*a^2 + a", scale="raw"), "Slice")
    a, f, *_ = marks_of(chart, Line)[0]
    assert f == pytest.approx(a**4 - 3 * a**2 + a)
    assert a.min() < -1.31 and a.max() > 1.14
    assert chart.backdrop.y.low < f.min() and chart.backdrop.y.high > 0.1
    assert marks_of(chart, Marker)[0].y >= f.min() - 0.01


def test_the_landscape_marks_where_a_function_has_no_value():
    lab = function("a - log(a) + b^2", start="0.1,1", rate=0.01)
    a, _, heights = grid_of(described(lab, "Landscape"))
    assert (np.isnan(heights) == (a <= 0)).all()
    assert "░" in drawn(lab, "Landscape").text()


@pytest.mark.parametrize("cycles", [64, 256, 2048, 5000])
def test_a_fast_wave_fills_its_band_and_never_looks_slow(cycles):
    x, y = traced(lambda x: np.sin(2 * np.pi * cycles * x), Axis(0, 1), Axis(-1.2, 1.2))
    strips = [y[(x >= k / 32) & (x <= (k + 1) / 32)] for k in range(32)]
    assert min(np.ptp(strip) for strip in strips) > 1.8


def test_a_line_takes_two_points_and_a_pole_is_not_joined_across():
    axes = Axis(0, 1), Axis(-20, 20)
    assert len(traced(lambda x: 3 * x, *axes)[0]) == 2
    _, y = traced(lambda x: 1 / (x - 0.4), *axes)
    assert not (y[:-1] * y[1:] < 0).any()
    assert not np.isnan(traced(lambda x: 19 * np.tanh(1e4 * (x - 0.4)), *axes)[1]).any()


def test_fit_shows_each_rows_error_bar(tmp_path):
    path = tmp_path / "measured.csv"
    path.write_text("x,dy,y\n1,0.5,2\n2,1,5\n3,2,5\n4,1,9\n")
    lab = open_lab(str(path), {"sigma": "dy"})
    (bars,) = marks_of(described(lab, "Fit"), ErrorBars)
    assert bars.sigma.tolist() == [0.5, 1, 2, 1]
    canvas = drawn(lab, "Fit", (98, 40))
    uprights = [x for x, _ in places_of(canvas, "│")]
    first, second, third, _ = (uprights.count(x) for x, _ in sorted(places_of(canvas, "●")))
    assert 0 < first < second < third


@pytest.mark.parametrize("chart", ["Loss", "Landscape"])
def test_a_step_works_out_the_loss_at_few_points(chart, monkeypatch):
    lab = open_lab("cooling", {"rate": 1e-5}).at(StepTarget(200))
    drawn(lab, chart)
    counts, sketch = [], RowObjective.sketch

    def counted(objective, points):
        counts.append(points.size // 3)
        return sketch(objective, points)

    monkeypatch.setattr(RowObjective, "sketch", counted)
    drawn(lab.at(StepTarget(201)), chart)
    assert 0 < sum(counts) < 64  # The path alone has more.
