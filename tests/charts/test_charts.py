import gc
import math
import weakref
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from rich.cells import cell_len

from gdtui.charts import cells
from gdtui.charts.axes import Axis
from gdtui.charts.catalogue import CHARTS, available
from gdtui.charts.description import Arrow, Backdrop, Chart, Contours, Level, Series
from gdtui.charts.drawing import adapter
from gdtui.charts.drawing.canvas import spans_width
from gdtui.charts.drawing.painting import paint
from gdtui.charts.picture import ChartView, path_steps
from gdtui.core.data import Data
from gdtui.core.descent.run import Run
from gdtui.core.diagnosis.verdict import final_outlook
from gdtui.lab.changes.guessing import with_guess
from gdtui.lab.changes.runs import racing, with_options, with_rate, with_run_kept
from gdtui.lab.data.source import empty_source, source_of
from gdtui.lab.opening import open_lab
from gdtui.lab.options import planning
from gdtui.lab.race import StepTarget, run_labels
from gdtui.report.glyphs import ascii_for

SMALL, LARGE = (38, 11), (98, 23)  # These are the chart's sizes at 80×24 and at 160×48.


def game_time(step=0):
    return open_lab("game-time", {}).at(StepTarget(step))


def diverging(step):
    return with_rate(game_time(), (0.001, 0.2)).at(StepTarget(step))


def race(step):
    lab = open_lab("line", {})
    return racing(lab, planning.ladder_of_rates(lab.options, lab.run)).at(StepTarget(step))


def lab_of(*columns):
    *x, y = (np.array(column, float) for column in columns)
    return open_lab(source_of("mine", Data(tuple(x), y, tuple("uvw"[: len(x)]), "y")), {})


def function(text, step=5, **request):
    return open_lab(empty_source("f"), {"function": text, **request}).at(StepTarget(step))


def described(lab, chart, **view):
    return CHARTS[chart](lab, ChartView(**view))


def drawn(lab, chart, size=SMALL, **view):
    return cells.draw(chart, lab, ChartView(**view), size).canvas


def places_of(canvas, glyph):
    rows = enumerate(canvas.rows)
    return [(x, y) for y, row in rows for x, cell in enumerate(row) if cell[0] == glyph]


def line_cells(canvas):
    return Counter(ink for row in canvas.rows for glyph, ink, _ in row if "⠀" < glyph <= "⣿")


LABS = {
    "start": game_time,
    "overflow": lambda: diverging(100_000),
    "wild guess": lambda: with_guess(with_guess(game_time(2), (1e300, -1e300)), (-1e150, 3)),
    "race": lambda: race(400),
    "houses": lambda: open_lab("houses", {}).at(StepTarget(5)),
    "plane": lambda: open_lab("plane", {}).at(StepTarget(5)),
    "curve": lambda: open_lab("quadratic", {}).at(StepTarget(5)),
    "huber": lambda: with_options(open_lab("outlier", {}), loss="huber").at(StepTarget(5)),
    "exact fit": lambda: lab_of([1, 2, 3], [2, 4, 6]).at(StepTarget(300)),
    "zeros": lambda: lab_of([1, 2, 3], [0, 0, 0]).at(StepTarget(2)),
    "one row": lambda: lab_of([1], [5]).at(StepTarget(2)),
    "huge": lambda: lab_of([1e9, 1e9 + 1, 1e9 + 3], [1e140, -3e140, 2e140]).at(StepTarget(2)),
    "tiny": lambda: lab_of([1e-90, 2e-90, 4e-90], [1e-140, 3e-140, 2e-140]).at(StepTarget(2)),
    "flat": lambda: lab_of([1, 2, 3], [1e-100 / 3] * 3).at(StepTarget(2)),
    "cooling": lambda: open_lab("cooling", {}).at(StepTarget(5)),
    "wave": lambda: open_lab("wave", {}).at(StepTarget(5)),
    "rosenbrock": lambda: open_lab("rosenbrock", {}).at(StepTarget(5)),
    "negative": lambda: function("a^4 - 3*a^2 + a"),
    "no optimum": lambda: function("a + b"),
    "limited domain": lambda: function("a - log(a) + b^2"),
    "idle parameter": lambda: function("a^2 + 0*b"),
    "redundant": lambda: open_lab("line", {"model": "a*b*x + c"}).at(StepTarget(5)),
    "saddle": lambda: function("a^2 - b^2", 5000),
    "classes": lambda: open_lab("exams", {"degree": 2, "test": "0.25"}),
    "S-curve": lambda: open_lab("exams", {"x": ["oral"]}).at(StepTarget(3)),
    "three scores": lambda: open_lab("exams", {"x": ["oral", "written", "log(oral)"]}),
    "separable": lambda: open_lab("exams", {"degree": 5}).at(StepTarget(30)),
    "lasso": lambda: open_lab("overfit", {"l1": 0.01}).at(StepTarget(3)),
    "overfit overflow": lambda: open_lab("overfit", {"rate": 9}).at(StepTarget(5000)),
    "blind": lambda: with_guess(replace(game_time(), blind=True), (1, 1)),
}


@pytest.mark.parametrize("name", LABS)
def test_every_chart_fills_its_size_and_only_reads(name, monkeypatch):
    lab = LABS[name]()
    monkeypatch.delattr(Run, "grow")
    views = [ChartView(), ChartView((1, 0), True, 105, "linear"), ChartView(loss_axis="excess")]
    for chart in available(lab):
        for size, view in zip(((12, 4), SMALL, LARGE), views, strict=True):
            canvas, legend = cells.draw(chart, lab, view, size)
            assert [cell_len(line) for line in canvas.text().split("\n")] == [size[0]] * size[1]
            assert spans_width(legend) <= size[0] - 2
            text = canvas.text() + "".join(span[0] for span in legend)
            assert "?" not in "".join(map(ascii_for, set(text) - {"\n"}))


def test_drawing_keeps_no_old_data_alive():
    lab = open_lab("plane", {}).at(StepTarget(3))
    for chart in available(lab):
        drawn(lab, chart)
    old = [weakref.ref(each) for each in (lab.model, lab.model.data, lab.run, lab.study)]
    del lab
    drawn(game_time(), "Fit")
    gc.collect()
    assert [each() for each in old] == [None] * 4


def test_a_step_asks_little_of_plotext(monkeypatch):
    charts, lab = ("Fit", "Loss", "Landscape"), game_time(41)
    for chart in charts:
        drawn(lab, chart, LARGE)
    builds, figure = [], adapter.load()
    build = figure.build
    monkeypatch.setattr(figure, "build", lambda: builds.append(1) or build())
    for step in range(42, 62):
        for chart in charts:
            drawn(lab.at(StepTarget(step)), chart, LARGE)
    assert 0 < len(builds) <= 2 * 20


@pytest.mark.parametrize("chart", ["Fit", "Landscape", "Slice", "Surface"])
def test_axes_hold_still_while_stepping(chart):
    backdrops = [described(game_time(step), chart).backdrop for step in (0, 1, 50, 357)]
    assert len({(each.x, each.y) for each in backdrops}) == 1


@pytest.mark.parametrize("chart", ["Fit", "Loss"])
@pytest.mark.parametrize("step", [13, 357])
def test_the_descent_and_the_optimum_both_stay_in_sight(chart, step):
    canvas = drawn(game_time(step), chart)
    inks = line_cells(canvas)
    assert min(inks["optimum"], inks["run0"]) >= 12
    assert len(places_of(canvas, "★")) == len(places_of(canvas, "▲")) == 1


@pytest.mark.parametrize("chart", ["Fit", "Loss", "Landscape"])
def test_runs_on_one_path_share_it(chart):
    canvas = drawn(with_run_kept(game_time()).at(StepTarget(3)), chart, LARGE)
    first, second = (line_cells(canvas)[ink] for ink in ("run0", "run1"))
    assert min(first, second) > max(first, second) / 2
    assert len(places_of(canvas, "▲")) == len(places_of(canvas, "■")) == 1


def test_lines_that_share_cells_keep_all_their_dots():
    backdrop = Backdrop(Axis(0, 1), Axis(0, 1))
    levels = [Level(0.47, Series("optimum")), Level(0.53, Series("run0"))]
    assert "⣉" * 20 in paint(Chart(backdrop, levels, []), SMALL).text()


@pytest.mark.parametrize("chart", ["Fit", "Slice", "Residuals"])
@pytest.mark.parametrize("size", [SMALL, (78, 18), LARGE])
def test_ticks_are_evenly_spaced(chart, size):
    rows = [y for _, y in places_of(drawn(game_time(13), chart, size), "┤")]
    assert len(set(np.diff(rows))) == 1


@pytest.mark.parametrize("rows", range(9, 20))
def test_the_descents_marker_never_seems_to_be_beneath_the_optimum(rows):
    bottom = drawn(game_time(357), "Loss", (38, rows)).text().splitlines()[-3]
    assert "⠤▲⠤" in bottom


def test_a_small_chart_follows_one_run_of_a_race_and_a_large_one_names_them_all():
    lab = race(3)
    assert set(line_cells(drawn(lab, "Fit"))) == {"optimum", "run0"}
    assert len(line_cells(drawn(lab, "Fit", LARGE))) == 7
    landscape = drawn(lab, "Landscape", (78, 18)).text()
    assert all(label in landscape for label in run_labels(lab.runs))


def test_a_lines_marker_is_outside_the_axes_and_the_data_is_inside():
    canvas = drawn(with_guess(game_time(13), (0.2, 2)), "Fit")
    ((right_axis, _),) = places_of(canvas, "┘")
    assert [x > right_axis for marker in "★▲◆" for x, _ in places_of(canvas, marker)] == [True] * 3
    assert [x < right_axis for x, _ in places_of(canvas, "●")] == [True] * 5


def test_the_optimums_and_the_guesss_colours_mean_nothing_else():
    canvas, legend = cells.draw("Slice", game_time(1), ChartView(), LARGE)
    inks = {cell[1] for row in (*canvas.rows, legend) for cell in row}
    assert inks == {"run0", "dim", "border", "text"}


def test_the_landscape_has_a_dot_for_each_step_taken():
    lab = open_lab("line", {})
    dots = [places_of(drawn(lab.at(StepTarget(k)), "Landscape", LARGE), "•") for k in range(4)]
    assert list(map(len, dots)) == [0, 1, 2, 3]


@pytest.mark.parametrize("step", [0, 1, 13])
def test_the_arrow_points_where_the_next_plain_step_goes(step):
    lab = game_time(step + 1)
    here, following = lab.run.path[step : step + 2]
    marks = described(lab.at(StepTarget(step)), "Landscape").marks
    (arrow,) = [mark for mark in marks if isinstance(mark, Arrow)]
    assert (arrow.x, arrow.y) == pytest.approx(here, abs=1e-9)
    ratios = (arrow.dx, arrow.dy) / (following - here)
    assert ratios[0] == pytest.approx(ratios[1], rel=1e-4)
    assert ratios[0] > 0


def test_the_arrow_shows_until_the_run_arrives():
    assert "↗" in drawn(game_time(), "Landscape").text()
    assert not set("<>↑↓↖↗↘↙") & set(drawn(game_time(357), "Landscape").text())


def test_the_contours_are_the_loss():
    backdrop = described(game_time(), "Landscape").backdrop
    (contours,) = [mark for mark in backdrop.marks if isinstance(mark, Contours)]
    time, stages = np.array([10, 20, 30, 40, 50]), np.array([4, 17, 10, 20, 23])
    errors = stages - (backdrop.x.high * time + backdrop.y.low)
    assert contours.heights[0, -1] == pytest.approx(np.mean(errors**2))


def test_a_click_on_a_marker_guesses_about_its_values():
    lab = game_time()
    ((x, y),) = places_of(drawn(lab, "Landscape", LARGE), "★")
    a, b = cells.guess_at(lab, ChartView(), LARGE, x, y)
    assert (a, b) == (pytest.approx(0.41, abs=0.015), pytest.approx(2.5, abs=1))
    assert cells.guess_at(lab, ChartView(), LARGE, 0, 0) is None


@pytest.mark.parametrize("angle", range(0, 360, 45))
@pytest.mark.parametrize("make", [game_time, diverging])
def test_the_surface_has_a_scale_and_the_current_point_above_the_optimum(make, angle):
    canvas = drawn(make(0 if make is game_time else 40), "Surface", angle=angle)
    ((_, now),), ((_, optimum),) = places_of(canvas, "▲"), places_of(canvas, "★")
    assert now < optimum
    assert len(places_of(canvas, "┤")) >= 2


@pytest.mark.parametrize("chart", ["Fit", "Loss", "Landscape", "Surface"])
def test_a_guess_off_the_chart_says_so(chart):
    assert "◆ guess 1 is above the chart" in drawn(with_guess(game_time(), (0, 900)), chart).text()
    assert "chart" not in drawn(with_guess(game_time(), (0.5, 2)), chart).text()


def test_predictions_off_the_chart_say_so():
    lab = with_guess(open_lab("houses", {}), (0, 0, 0, -1e7))
    assert "◆ guess 1 is below the chart" in drawn(lab, "Fit").text()


def test_a_column_of_dates_has_dates_on_its_axis(tmp_path):
    path = tmp_path / "sales.csv"
    path.write_text("day,sales\n" + "".join(f"{2015 + k}-07-01,{k * k}\n" for k in range(5)))
    canvas = drawn(open_lab(str(path), {}), "Fit", (50, 20))
    assert canvas.text().splitlines()[-1].split() == ["2016", "2017", "2018", "2019"]
    points, ticks = (sorted(x for x, _ in places_of(canvas, glyph)) for glyph in "●┬")
    assert ticks == pytest.approx(np.convolve(points, [0.5, 0.5], "valid"), abs=1)


@pytest.mark.parametrize("chart", ["Fit", "Residuals"])
def test_one_outlier_among_many_rows_still_shows(chart):
    random = np.random.default_rng(0)
    x = random.standard_normal(300_000)
    y = x + random.standard_normal(len(x)) / 10
    y[123_456] = 40
    lab = lab_of(x, y)
    canvas = drawn(lab.at(lab.race.finish()), chart, (60, 20))
    upper = "".join(canvas.text().splitlines()[:6])
    assert (upper.count("·"), upper.count("●")) == (1, 0)
    assert set("•●") & set(canvas.text())


def lean_of_the_innermost_bands(canvas):
    rows = enumerate(canvas.rows)
    inner = ("band0", "band1", "band2", "band3")
    places = [(x, y) for y, row in rows for x, cell in enumerate(row) if cell[2] in inner]
    return np.corrcoef(np.transpose(places))[0, 1]


def test_scaling_turns_the_valley_into_a_bowl():
    raw, scaled = (drawn(game_time(), "Landscape", LARGE, other_units=on) for on in (False, True))
    assert lean_of_the_innermost_bands(raw) > 0.8
    assert abs(lean_of_the_innermost_bands(scaled)) < 0.1


def test_a_diverging_racer_leaves_the_others_their_chart():
    wild = race(500)
    calm = racing(wild, wild.plans[:-1]).at(StepTarget(500))
    assert described(calm, "Landscape").backdrop.x == described(wild, "Landscape").backdrop.x
    tops = [math.log10(described(lab, "Loss").backdrop.y.high) for lab in (calm, wild)]
    assert tops[1] < tops[0] + 5


def test_a_thinned_path_is_short_and_only_grows():
    short, long = path_steps(40_000), path_steps(1_000_000)
    assert path_steps(50).tolist() == list(range(51))
    assert set(short[:-1]) <= set(long)
    assert (long[-1], len(long) < 600) == (1_000_000, True)


def test_a_formula_that_is_undefined_just_beside_its_start_has_charts_and_a_true_cause():
    noise = np.random.default_rng(0).standard_normal((130, 100)).reshape(-1, 2)
    lab = open_lab(
        "\n".join(f"{x!r},{y!r}" for x, y in noise.tolist()).encode(), {"model": "power"}
    )
    for name in available(lab):
        assert cells.draw(name, lab, ChartView(), (60, 16)).canvas.rows
    few = open_lab(b"x,y\n-2,1\n-1,3\n1,2\n2,5\n3,1\n", {"model": "power"})
    assert "the slope is undefined" in final_outlook(few.run, 0).reason
