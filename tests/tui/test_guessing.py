import re

import pytest


def guesses(app):
    return [guess.values for guess in app.lab.guesses]


def test_a_guess_moves_as_it_is_typed_and_esc_withdraws_it(sit):
    app = sit()
    assert "MSE = 103 / 5 = 20.6" in app.press("g 0.5 tab 2")
    app.press("escape")
    assert guesses(app) == []


@pytest.mark.parametrize("typed", ["abc", "1e", "0,5", "--1", "1e999"])
@pytest.mark.parametrize(("key", "name"), [("g", "guess a"), ("a", "rate a")])
def test_a_field_without_a_number_is_named_and_changes_nothing(sit, key, name, typed):
    app = sit(guess=["0.5,2"])
    app.press("nn")
    run = app.lab.run
    assert f"{name}: '{typed}' is not a number" in app.press(f"{key} {typed} enter")
    app.press("escape")
    assert (guesses(app), app.lab.run, app.lab.step) == ([(0.5, 2)], run, 2)


def test_nudging_adds_round_amounts(sit):
    app = sit(guess=["0.1,2"])
    app.press("right right up l k")
    assert guesses(app) == [(0.16, 3)]
    app.press("enter up enter")
    assert guesses(app) == [(0.18, 3)]


def test_a_click_on_the_optimum_guesses_near_it(sit):
    app = sit(size=(160, 48))
    lines = enumerate(app.text.split("\n"))
    y, line = [(y, line) for y, line in lines if "★" in line[60:].replace("★ optimum", "")][-1]
    app.click_at(line.rindex("★"), y)
    ((a, b),) = guesses(app)
    assert (a, b) == (pytest.approx(0.41, abs=0.012), pytest.approx(2.5, abs=1))


def test_guesses_are_ranked_started_from_and_deleted(sit):
    app = sit(guess=["0.3,3", "0.5,2"])
    assert app.text.index("guess 2 ", app.text.index("Compare")) < app.text.index("guess 1 ")
    app.press("b")
    assert app.lab.run.settings.start == (0.5, 2)
    assert "Deleted guess 2: 0.5, 2." in app.press("shift+tab enter enter x")
    assert guesses(app) == [(0.3, 3)]
    app.press("u")
    assert guesses(app) == [(0.3, 3), (0.5, 2)]


def test_a_guess_can_be_typed_or_pasted_as_on_the_command_line(sit):
    app = sit()
    app.type("g0.5, 2")
    app.press("enter g")
    app.paste("(0.3, 3)")
    app.press("enter")
    assert guesses(app) == [(0.5, 2), (0.3, 3)]


def test_guesses_wait_aside_until_their_model_returns(sit):
    app = sit(guess=["0.5,2"])
    assert "guess 1" not in app.press("c tab p enter")
    assert "20.6" in app.press("c tab l enter")


@pytest.mark.parametrize("size", [(80, 24), (160, 48)])
def test_blind_guessing_shows_nothing_of_the_optimum_until_it_is_revealed(sit, size):
    app = sit(size=size, blind=True)
    app.press("g 0.5 tab 2 enter g 0.3 tab 3 enter")
    assert re.search(r"20.6 +✓", app.text)
    assert app.text.count("✓") == 1
    for key in "neNvvvsRLS,tydfb=YGKax":
        assert not re.search(r"0\.41|14\.14|6\.46|★|▲|Landscape", app.press(key)), key
        assert not re.search(r"0\.41", app.app.clipboard)
        app.press("escape")
    assert "Reveal the optimum?" in app.press("!")
    app.press("enter")
    assert app.lab.blind
    screen = app.press("! down enter")
    assert "6.46" in screen
    assert "2 guessed before the reveal" in screen


def test_a_blind_guess_is_scored_only_once_it_is_entered_and_each_nudge_counts(sit):
    app = sit(blind=True)
    assert "20.6" not in app.press("g 0.5 tab 2")
    app.press("escape")
    assert not app.lab.guesses
    assert "20.6" in app.press("g 0.5 tab 2 enter")
    app.press("left left")
    assert len(app.lab.guesses) == 3
    app.press("! down enter enter 9 enter")
    assert [guess.values[0] for guess in app.lab.guesses] == [0.5, 0.48, 0.46, 9]
    assert app.lab.revealed_after == 3


def test_the_open_dialog_gives_no_examples_formula_away(sit):
    assert "2x" not in sit(blind=True).press("o")


def test_undo_brings_back_the_edits_that_a_fresh_sample_replaced(sit):
    app = sit("line")
    app.press("tab tab m")
    edits = app.lab.study.edits
    app.press("F F u u")
    assert app.lab.study.edits == edits != ()
