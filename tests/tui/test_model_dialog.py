"""The dialog that chooses the columns and the model."""

import re
import threading
from pathlib import Path

import numpy as np
import pytest

from gdtui.tui.actions import modelling

DECAY = "t,y\n" + "".join(f"{t},{5 * 0.5**t + 1}\n" for t in range(8))
THREE = "girth,height,volume\n2,7,4\n3,5,9\n5,6,25\n4,9,16\n7,4,49\n"
TO_FORMULA = "c tab f tab"


def optimum(app):
    return pytest.approx(app.lab.objective.optimum.values.tolist(), abs=1e-7)


def test_a_named_curve_is_previewed_before_it_is_applied(sit):
    app = sit(DECAY.encode())
    before = app.lab
    assert "y = 5·exp(-0.693147·t) + 1" in app.press("c tab c")
    assert app.lab is before
    app.press("enter")
    assert optimum(app) == [5, np.log(2), 1]


def test_a_formula_that_names_its_columns_overrules_the_marks(sit):
    app = sit(THREE.encode())
    app.press(TO_FORMULA)
    app.type("girth = k*volume^p")
    app.press("enter")
    assert optimum(app) == [1, 0.5]


def test_a_mistake_is_marked_in_place_and_enter_goes_there(sit):
    app = sit(DECAY.encode())
    before = app.lab
    app.press(f"{TO_FORMULA} a*exq(-b*x)+c enter")
    (x, y), marks = app.find("exq("), app.find("^^^")
    assert marks == (x, y + 1)
    assert "Did you mean exp?" in app.text
    assert app.lab is before
    app.press("right right delete p enter")
    assert optimum(app) == [5, np.log(2), 1]


def test_a_refused_formula_comes_back_to_be_mended(sit):
    app = sit(DECAY.encode())
    before = app.lab
    assert "log(t) is not defined on line 2" in app.press(f"{TO_FORMULA} a*log(x) enter")
    assert app.lab is before
    assert "a*log(x+1)" in app.press("backspace +1)")


def test_expressions_and_sigma_are_applied_and_shown_again(sit):
    app = sit(THREE.encode())
    app.press("c - down - tab tab tab y tab log(girth) tab log(volume) tab height enter")
    assert optimum(app) == [2, 0]
    assert app.lab.model.data.sigma.tolist() == [7, 5, 6, 9, 4]
    assert re.search(r"log\(girth\).*\n.*log\(volume\).*\n.*σ +height", app.press("c"))


def test_a_bare_function_replaces_the_data_until_undone(sit):
    app = sit()
    assert "Least found at a = 3, b = -1" in app.press("c tab f f tab (a-3)^2+(b+1)^2")
    app.press("enter")
    assert optimum(app) == [3, -1]
    for key in "m", "I", "O", "=":
        assert "bare function has no" in app.press(key), key
    assert "game-time" in app.press("u")


def test_the_preview_gives_no_optimum_away_while_guessing_blind(sit):
    screen = sit(blind=True).press("c")
    assert "●" in screen
    assert not re.search(r"0\.41|★", screen)


def test_a_large_table_is_previewed_on_a_sample(sit):
    app = sit(("x,y\n" + "".join(f"{x},{3 * x + 2}\n" for x in range(5000))).encode())
    assert "On 1,000 of the rows: y = 3·x + 2" in app.press("c")


def test_a_slow_preview_holds_up_no_key_and_is_cancelled(sit, monkeypatch):
    stopped = threading.Event()

    def endless(lab, spec, progress):
        try:
            while not stopped.wait(0.01):
                progress("Searching", 0.5)
        finally:
            stopped.set()

    monkeypatch.setattr(modelling, "preview_of", endless)
    app = sit()
    app.send("c", "down", "escape", "n")
    assert app.wait().lab.step == 1
    app.wait(until=stopped.is_set)


def test_a_file_with_a_choice_of_columns_opens_on_the_picker(sit):
    Path("trees.csv").write_text(THREE)
    app = sit()
    assert re.search(r"volume +- +x \[y\]", app.press("o trees enter"))
    opened = app.lab
    app.press("enter w saved enter")
    assert app.lab is opened
    for other in "saved", "houses":
        assert "Columns and model" not in app.press(f"o {other} enter")
