"""What the tables show, for each kind of model and at any size."""

import re

import pytest
from textual.geometry import Size

from gdtui.tui.panes.base import Pane


def shows(screen, *phrases):
    return all(phrase in " ".join(screen.split()) for phrase in phrases)


def test_zoomed_data_adds_up_the_slopes_that_the_log_uses(sit):
    app = sit()
    assert "∂/∂a" not in app.text
    app.click("stages predicted")
    screen = app.press("z")
    assert shows(screen, "10 4 0 4 16 -80 -8", "1334 -5260 -148", "266.8 -1052 -29.6")
    assert "∂/∂a = -2·error·time" in screen
    assert "-5260" in sit(size=(160, 48)).text


def test_slopes_are_hidden_while_guessing_blind(sit):
    assert "∂" not in sit(size=(160, 48), blind=True, guess=["0.5,2"]).text
    assert "∂" not in sit("rosenbrock", blind=True, guess=["0.5,2"]).text


def test_every_pane_shows_the_loss_in_use(sit):
    screen = sit(loss="half-mse", guess=["0.5,2"]).text
    assert shows(screen, "MSE/2 = 51.5 / 5 = 10.3", "guess 1 0.5 2 10.3", "has MSE/2 10.3")
    assert "20.6" not in screen


def test_a_scaled_update_comes_with_its_way_back(sit):
    assert shows(sit(scale="standard").text, "a′ ← ", "a = 0.0707107×a′, b = b′ - 2.12132×a′")


def test_a_zoomed_chart_keeps_the_parameters_and_the_loss_in_view(sit):
    assert shows(sit().press("n z"), "descent a = 0.2104 b = 5.92 MSE = 28.7027")


def test_compare_turns_for_many_parameters_and_the_arrows_turn_with_it(sit):
    app = sit("houses")
    labels = ("a1 area", "a2 rooms", "a3 built", "b")
    for name, value in zip(labels, app.lab.objective.optimum.values, strict=True):
        shown = re.search(rf"\n│ {name} +(\S+)", app.text)[1]
        assert float(shown) == pytest.approx(value, rel=1e-5)
    app.click("▸▲ descent")
    assert "Data: optimum" in app.press("left")


def test_a_small_screen_shows_whole_dates(sit, tmp_path):
    path = tmp_path / "sales.csv"
    path.write_text("day,sales\n" + "".join(f"2021-03-1{k},{k * k}\n" for k in range(5)))
    assert "2021-03-14" in sit(str(path)).text.split("Parameters")[0]


def test_a_function_is_worked_out_with_its_slopes(sit):
    screen = sit("rosenbrock", function="a^2 - b^2", start="3,2").text
    assert shows(screen, "= 3² - 2² = 5", "∂f/∂b = -2·b", "= -2·2 = -4", "there is no optimum")
    assert "excess" not in screen


def test_a_classifier_shows_probabilities_and_accuracy(sit):
    screen = sit("exams").text
    assert shows(screen, "logit P(pass) loss", "0 0.5 0.69315", "accuracy")
    assert re.search(r"\n│ accuracy .*\n│ test ", sit("exams", test="0.25").text)


def test_a_penalty_and_held_out_rows_take_room_only_when_used(sit):
    assert not re.search("penalty|held out|test|accuracy", sit(size=(160, 48)).text)
    screen = sit(size=(160, 48), l2=2, guess=["0.5,2"]).text
    assert shows(screen, "MSE 103 / 5 + penalty 0.5 = 21.1", "+ penalty 0.5 2 0", "21.1 170 4.4")
    screen = sit(test="0.4").text
    assert len(re.findall("\n│○", screen)) == 2
    assert shows(screen, "MSE test")


def test_a_rate_formula_is_shown_as_typed_and_worked_out_in_the_log(sit):
    screen = sit(rate="0.0002/(1+t)").press("n")
    assert shows(screen, "rate α 0.0002/(1+t)", "α = 0.0002/(1 + 1) = 0.0001")


@pytest.mark.parametrize(
    ("origin", "options"),
    [
        ("cooling", {"model": "amplitude_at_first*exp(-cooling_constant*x) + room_temperature"}),
        ("cooling", {"y": "log(celsius)", "x": ["minutes^2"], "sigma": "sqrt(celsius)"}),
        ("cooling", {"model": "a*sqrt(x + b) + c", "guess": ["1,-5,0"]}),
        ("himmelblau", {"guess": ["1e300,1"]}),
        ("himmelblau", {"function": "a^2", "blind": True}),
        ("exams", {"test": "0.3", "l1": 0.1}),
        ("overfit", {"optimizer": "adam", "rate": "0.1/(1+t)"}),
        ("plane", {"optimizer": "newton", "guess": ["1e300,0,-1e300"]}),
    ],
    ids=str,
)
def test_the_tables_draw_at_any_size(sit, origin, options):
    app = sit(origin, **options)
    panes = [pane for pane in app.app.main.query(Pane) if pane.pane not in ("fit", "loss", "chart")]
    for pane in panes:
        for width in (3, 9, 20, 40, 61, 160):
            for height in (3, 4, 8, 12, 40):
                canvas = pane.paint(Size(width, height))
                assert [len(row) for row in canvas.rows] == [width] * height
                assert "nan" not in canvas.text()
