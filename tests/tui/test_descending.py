import re
from types import SimpleNamespace

import pytest

from gdtui.tui.actions import stepping
from gdtui.tui.panes.status import line_beneath

X, Y = (10, 20, 30, 40, 50), (4, 17, 10, 20, 23)


def by_hand(rates_by_step, a=0.0, b=0.0):
    for rate_a, rate_b in rates_by_step:
        errors = [y - a * x - b for x, y in zip(X, Y, strict=True)]
        a += rate_a * 2 * sum(x * e for x, e in zip(X, errors, strict=True)) / 5
        b += rate_b * 2 * sum(errors) / 5
    return pytest.approx([a, b], rel=1e-12)


def now(app):
    return app.lab.run.point(app.lab.step).values.tolist()


def test_stepping_on_and_back_follows_the_textbook_loop(sit):
    app = sit()
    assert "a ← 0 - 0.0002×(-1052) = 0.2104" in app.text
    assert "step 12 " in app.press("NNnnnPp")
    assert now(app) == by_hand([(0.0002, 0.2)] * 12)
    assert "step 0 " in app.press("PP")


def test_a_rate_changed_in_mid_run_replaces_the_later_steps_and_is_marked(sit):
    app = sit()
    assert re.search(r"α +3 ", app.press("N ppppppp [ n"))
    assert now(app) == by_hand([(0.0002, 0.2)] * 3 + [(0.0001, 0.1)])
    app.press("r n")
    assert now(app) == by_hand([(0.0001, 0.1)])


def test_the_log_takes_every_pane_to_a_step(sit):
    app = sit()
    assert "MSE = 143.513 / 5 = 28.7027" in app.press("N tab home down")
    assert "step 10 " in app.press("end")
    assert "step 200 " in app.press("G 200 enter")
    assert "step 199 " in app.click(" 199 ")


def test_playing_keeps_the_pace_and_stops_at_the_end(sit, monkeypatch):
    app, clock = sit(), [0.0]
    monkeypatch.setattr(stepping, "time", SimpleNamespace(monotonic=lambda: clock[0]))
    assert "space pause" in app.press("space")
    clock[0] += 2
    assert app.wait(until=lambda: app.lab.step > 1).lab.step == 21
    assert "space play" in app.press("space")
    app.press("space")
    clock[0] += 1000
    assert "step 357 · converged" in app.wait(until=lambda: not app.session.playback.playing).text


def test_a_long_run_can_be_stopped(sit):
    app = sit(rate="1e-6", steps=9_000_000)
    app.send("e")
    app.wait(until=lambda: app.lab.step > 0)
    assert line_beneath(app.session, app.app.scene, None).text.startswith("Running")
    assert "Running" not in app.press("escape")
    assert 0 < app.lab.step < 9_000_000


def test_scaling_goes_on_and_back_to_the_examples_own_rates(sit):
    app = sit()
    assert "a′ ← 0 - 0.1×" in app.press("s")
    assert "b = b′ - 2.12132×a′" in app.press("tab z")
    assert "step 62 · converged" in app.press("e")
    assert "step 357 · converged" in app.press("s e")


@pytest.mark.parametrize("size", [(80, 24), (160, 48)])
@pytest.mark.parametrize("example", ["game-time", "plane"])
def test_a_diverging_run_overflows_on_every_chart_and_resets(sit, example, size):
    app = sit(example, size, rate="30", guess=["1e300,1e300" + ",1" * (example == "plane")])
    assert "diverging" in app.text
    while not (app.lab.run.overflowed and app.lab.step == app.lab.run.history.last):
        for _ in range(7):
            app.press("v")
        app.press("nnn")
    assert "Overflow" in app.press("n")
    assert "nan" not in app.text.lower()
    assert "step 0 " in app.press("r")
    assert "diverging" not in app.press("f")


def test_the_settings_dialog_changes_the_run_or_names_what_is_wrong(sit):
    app = sit()
    before = app.lab
    assert "momentum: 1.5 is not" in app.press(", m down down down down down down down 1.5 enter")
    assert app.lab is before
    assert "v ← 0.5×0 +" in app.press("ctrl+u 0.5 enter")


def test_races(sit):
    app = sit("line")
    screen = app.press("R e")
    assert all(name in screen for name in ("gd", "nesterov", "adagrad", "rmsprop", "adam"))
    assert re.search(rf"▲ gd .* {app.lab.step} ?│", screen)
    assert "never" in app.press("X L")
    assert [run.theory.unstable for run in app.lab.runs] == [False] * 5 + [True]
    assert "6 runs" in app.press("K")
    screen = app.press("X K a enter")
    assert [run.settings.optimizer for run in app.lab.runs] == ["gd", "adagrad"]
    assert "Log: adagrad" in screen
