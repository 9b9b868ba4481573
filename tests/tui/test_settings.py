"""The settings dialog, and the rest of a first course by keys."""

import re
import threading

import pytest

from gdtui.charts import cells
from gdtui.core.descent.optimizers import OPTIMIZERS
from tests.lessons.plays import play


def labels(app):
    return set(re.findall(r"^│ ([a-z][-\w]*) ", app.text, re.MULTILINE))


def go_to(app, label):
    form = app.session.dialog
    while form.rows[form.cursor].label != label:
        app.press("down")


def fill(app, label, keys):
    go_to(app, label)
    return app.press(keys)


@pytest.mark.parametrize(
    ("label", "keys", "brought"),
    [
        ("optimizer", "m", {"momentum"}),
        ("optimizer", "r", {"decay", "epsilon"}),
        ("loss", "h h", {"delta"}),
        ("batch", "2", {"shuffle", "seed"}),
        ("l2", "0.1", {"penalty-scale"}),
    ],
)
def test_a_choice_brings_up_the_settings_that_it_needs(sit, label, keys, brought):
    app = sit()
    app.press(",")
    before = labels(app)
    fill(app, label, keys)
    assert labels(app) - before == brought


def test_a_bare_function_has_no_settings_about_rows(sit):
    app = sit("rosenbrock")
    app.press(",")
    assert "rate" in labels(app)
    assert not labels(app) & {"loss", "batch", "epochs", "l2"}


def test_a_penalty_gives_the_ridge_line(sit):
    app = sit()
    app.press(",")
    fill(app, "l2", "200 enter")
    # The covariance of 82, over the variance of 200 and the penalty.
    assert app.lab.objective.optimum.values[0] == pytest.approx(82 / 400)


def test_rows_are_held_out_and_taken_back(sit):
    app = sit("houses")
    app.press("c up y")
    fill(app, "test", "0.25 enter")
    assert len(app.lab.model.data) == 45
    app.press("c up ctrl+u enter")
    assert len(app.lab.model.data) == 60


def test_a_rate_may_be_a_formula_which_the_brackets_scale(sit):
    app = sit()
    app.press("a 0.0001/(1+t) enter ] n")
    assert app.lab.run.rates.at(3) == pytest.approx((0.00005, 0.00005))
    assert app.lab.run.point(1).values[0] == pytest.approx(0.0002 * 1052)
    app.press("a")
    assert "t" in app.session.view.typing.text


def test_every_optimiser_is_in_one_of_two_races(sit):
    app, raced = sit(), set()
    for keys in "R", ": newton enter":
        app.press(keys)
        assert len(app.lab.runs) <= 6
        raced |= {run.settings.optimizer for run in app.lab.runs}
    assert raced == set(OPTIMIZERS)


def test_the_chart_that_refits_does_so_as_a_job(sit, monkeypatch):
    threads, sweep = [], cells.sweep

    def watched(*args):
        threads.append(threading.current_thread())
        return sweep(*args)

    monkeypatch.setattr(cells, "sweep", watched)
    app = sit("overfit")
    assert "[Overfit]" in app.press("V")
    assert "[Overfit]" in app.press("c tab tab 3 enter")
    assert threads
    assert threading.main_thread() not in threads


def test_the_settings_open_again_on_the_one_last_changed(sit):
    app = sit()
    app.press(",")
    play(app, "down:l2 0.1 enter , 0.2 enter")
    assert app.lab.options.l2 == 0.2
