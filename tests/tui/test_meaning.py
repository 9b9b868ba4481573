"""Keys do what a person who has read no manual means by them."""

import pytest

from gdtui.lab.opening import open_lab
from gdtui.lab.storage import autosave
from gdtui.tui.actions.opening import introduce, mention_kept_work
from gdtui.tui.session import Session


def guesses(app):
    return [guess.values for guess in app.lab.guesses]


@pytest.mark.parametrize("between", ["enter", "tab", "space", ","])
def test_any_usual_key_leads_to_a_guesss_next_value(sit, between):
    app = sit()
    app.press(f"g 0.5 {between} 2 enter")
    assert guesses(app) == [(0.5, 2)]
    assert not app.session.view.typing


def test_a_second_enter_takes_the_rest_of_a_guess_as_it_is(sit):
    app = sit("houses")
    app.press("g 120 enter enter")
    assert guesses(app) == [(120, 0, 0, 0)]


@pytest.mark.parametrize("key", ["n", "e"])
def test_data_follows_the_line_that_last_moved(sit, key):
    app = sit()
    assert "Data: guess 1" in app.press("g 0.5 tab 2 enter")
    assert "Data: descent" in app.press(key)
    assert "Data: guess 1" in app.press("right")


def test_an_arrow_on_a_chart_says_what_it_moved(sit):
    screen = sit(guess=["0.5,2"]).press("up")
    assert "Moved guess 1 to b = 2.5. ←→ move a, and ↑↓ move b." in screen
    assert "Tab pane" in screen


def test_a_key_that_needs_a_row_goes_to_data(sit):
    app = sit()
    assert "choose a row" in app.press("m")
    app.press("down m")
    assert app.lab.study.sheet.left_out == {1}


def test_an_input_method_still_steps_and_types_numbers(sit):
    app = sit()
    app.type("ｎｎｇー２。５\u3000１")
    app.press("enter")
    assert (app.lab.step, guesses(app)) == (2, [(-2.5, 1)])
    pace = app.session.playback.pace
    assert "input method" in app.type("ラーメン")
    assert app.session.playback.pace == pace


def test_full_width_text_stays_as_it_is_in_a_name(sit):
    assert "ｎー" in sit().press("w ｎー")


def test_kept_work_is_named_and_so_is_a_damaged_newer_lab(sit):
    for example in ("line", "houses"):
        earlier = sit(example)
        earlier.press("n")
        earlier.close()
    session = sit().session
    mention_kept_work(session)
    assert "Your work on houses is kept" in session.message.text
    autosave.kept_labs()[0].write_text('{"gd')
    mention_kept_work(session)
    assert "damaged. Older work on line" in session.message.text


def test_resuming_past_a_damaged_lab_says_so(sit):
    for example in ("line", "houses"):
        earlier = sit(example)
        earlier.press("n")
        earlier.close()
    newest, older = autosave.kept_labs()

    def first_message():
        session = Session(open_lab(str(older), {}), older)
        introduce(session)
        session.close()
        return session.message.text if session.message else ""

    assert "damaged" not in first_message()
    newest.write_text('{"gd')
    assert first_message() == "Your newest work, on houses, is damaged. This is an older lab."


def test_compare_keeps_the_optimum_in_view(sit):
    assert "★ optimum    ▸▲ descent" in sit("overfit", l2="0.1").text
    app = sit(guess=[f"{a},0" for a in range(1, 20)])
    screen = app.press("g 99 tab 0 enter")
    assert "│★ optimum" in screen and "▸◆ guess 20" in screen


def test_the_end_of_a_race_names_the_quickest(sit):
    app = sit()
    screen = app.press("R e")
    assert "gd converged after 62 steps; adagrad was the quickest, with 28." in screen


def test_predicted_against_actual_draws_one_run_of_a_race(sit):
    screen = sit("houses", size=(120, 36)).press("R N N")
    assert "★ optimum ▲ gd ⡠⠊ no error" in screen
    assert "△ adam" in screen  # Compare has room for all six.
