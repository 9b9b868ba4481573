import asyncio
import re
import weakref
from pathlib import Path

import pytest

from gdtui.tui import keys
from gdtui.tui.app import GdtuiApp


def titles(screen):
    return set(re.findall(r"╭ \[?(\w+)", screen))


def test_what_each_size_shows(sit):
    tables = {"Data", "Parameters", "Compare", "Log"}
    assert titles(sit().text) == tables | {"Fit"}
    assert titles(sit(size=(120, 36)).text) == tables | {"Fit", "Loss", "Landscape"}
    small = sit(size=(40, 12))
    assert [titles(small.press("tab")) for _ in range(2)] == [{"Log"}, {"Data"}]
    assert titles(small.press("g")) == {"Data", "Parameters"}
    assert titles(sit().press("tab z")) == {"Log"}


def test_the_first_screen_names_nothing_advanced(sit):
    assert not re.search("Slice|Surface|momentum|Huber|race", sit().text)


def test_the_statistics_work_out_the_closed_form(sit):
    screen = sit(guess=["0.5,2"]).press("S")
    assert "Sxy / Sxx = 410 / 1000 = 0.41" in screen
    assert "14.8 − 0.41×30 = 2.5" in screen
    assert "-13.7172" in screen
    assert "stages = 27.1 at 60" in sit().press("= 60 enter")


def test_a_difference_quotient_is_shown_beside_the_exact_gradient(sit):
    # E is a parabola in a with second derivative 2200, so forward differences add 1100·h.
    assert "∂a ≈ -1041, exact -1052" in sit(gradient="forward", h=0.01).text


def test_every_action_is_in_the_help_the_palette_and_the_manual(sit):
    app = sit(size=(100, 100))
    help_page = app.press("?")
    manual = (Path(__file__).parents[2] / "docs" / "reference.md").read_text(encoding="utf-8")
    app.press("escape :")
    palette = [item.label for item in app.session.dialog.items]
    for action in keys.ACTIONS:
        assert action.help in help_page
        assert action.help in palette or action.run is keys.show_palette
        assert f"`{action.shown_keys[0]}`" in manual
    assert "step 10 " in app.press("Ten enter")


def test_no_key_has_two_meanings_or_is_the_tail_of_a_split_arrow():
    bound = [key for action in keys.ACTIONS for key in action.keys.split()]
    assert len(bound) == len(set(bound))
    assert not set(bound) & set("ABCD")


@pytest.mark.parametrize("size", [(80, 24), (50, 15)])
def test_textual_paints_what_was_composed(sit, size):
    sitting = sit()
    app = GdtuiApp(sitting.session)

    async def drive():
        async with app.run_test(size=size) as pilot:
            await pilot.press("n", "N", "question_mark", "escape")
            await pilot.pause()
            return [app.board.render_line(y).text for y in range(size[1])]

    painted = asyncio.run(drive())
    assert "step 11 " in painted[0]
    assert painted == sitting.text.split("\n")


@pytest.mark.parametrize("state", ["empty", "blind"])
def test_every_key_is_safe_where_there_is_no_descent(sit, state):
    for key in keys.BY_KEY:
        app = sit(blind=state == "blind")
        if state == "empty":
            app.press("o new enter escape")
        assert "step 0" in app.press(f"{key} enter"), key
        app.session.close()


def test_old_data_is_let_go_after_an_edit(sit):
    app = sit(size=(160, 48))
    app.press("n v v")
    old = weakref.ref(app.lab.regression)
    app.press("tab tab 7 enter 8 enter")
    app.session.autosave.flush()
    assert old() is None
