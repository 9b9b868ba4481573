import gc
import re
import weakref
from pathlib import Path

import pytest
from textual import events
from textual.geometry import Size

from gdtui.tui import keys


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


def test_a_wide_table_of_statistics_does_not_wrap(sit):
    assert "-1080972 to -250680" in sit("houses").press("S")


def test_the_statistics_work_out_the_closed_form(sit):
    screen = sit(guess=["0.5,2"]).press("S")
    assert "Sxy / Sxx = 410 / 1000 = 0.41" in screen
    assert "14.8 - 0.41×30 = 2.5" in screen
    assert "-13.7172" in screen
    assert "At 60, stages is 27.1 by the optimum, 0 by the descent" in sit().press("= 60 enter")


def test_a_difference_quotient_is_shown_beside_the_exact_gradient(sit):
    # E is a parabola in a with second derivative 2200, so forward differences add 1100·h.
    assert "∂a ≈ -1041, exact -1052" in sit(gradient="forward", h=0.01).text


def test_every_action_is_in_the_help_the_palette_and_the_manual(sit):
    app = sit(size=(100, 30))
    help_page = "".join(app.press(key) for key in ("?", "tab", *["pagedown"] * 4))
    pages = (Path(__file__).parents[2] / "docs" / name for name in ("reference.md", "terminals.md"))
    manual = "".join(page.read_text(encoding="utf-8") for page in pages)
    app.press("escape :")
    palette = [item.label for item in app.session.dialog.items]
    for action in keys.ACTIONS:
        assert action.help in help_page
        assert action.help in palette or action.run is keys.show_palette
        assert all(f"`{key}`" in manual for key in action.shown_keys[:1])
    assert "step 10 " in app.press("Ten enter")


def test_no_key_has_two_meanings_or_is_the_tail_of_a_split_arrow():
    bound = [key for action in keys.ACTIONS for key in action.keys.split()]
    assert len(bound) == len(set(bound))
    assert not set(bound) & set("ABCD")


@pytest.mark.parametrize(
    ("keys", "shown"),
    [
        ([*"G200", "enter", *"nn"], "step 202 "),
        ([*":Ten", "enter", "n"], "step 11 "),
        ([*"oline", "enter", "n", "?", "escape", "n"], "step 2 "),
        ([",", "m", *["down"] * 7, *"0.5", "enter", "n"], "v ← 0.5×"),
        ([*"g0.5", "tab", "2", "enter", *"g0.3 3", "enter"], "MSE = 122 / 5 = 24.4"),
        (["tab", "tab", "7", "tab", "8", "enter"], "7      8 "),
    ],
)
def test_keys_typed_ahead_keep_their_order_through_every_dialog(sit, keys, shown):
    assert shown in sit().type(keys)


def test_fields_edit_by_words(sit):
    app = sit()
    app.press("w")
    app.type(["ctrl+u", *"one two three", "ctrl+w", "ctrl+left", *"and "])
    assert app.app.focused.value == "one and two "


def test_dragging_selects_text_and_copies_it(sit):
    app = sit()
    x, y = app.find("0.0002×")
    app.mouse(events.MouseDown, x, y).mouse(events.MouseMove, x + 5, y)
    app.mouse(events.MouseUp, x + 5, y).wait(until=lambda: app.app.clipboard)
    assert app.app.clipboard == "0.0002"


def test_the_footer_and_the_wheel_answer_the_mouse(sit):
    app = sit()
    app.click("n step")
    assert app.wait(until=lambda: app.lab.step).lab.step == 1
    assert "step 2 " in app.mouse(events.MouseScrollDown, 60, 18).text


def test_drawing_takes_no_step(sit, monkeypatch):
    app = sit(size=(160, 48), rate="1e-6")
    app.press("nn")
    monkeypatch.delattr(type(app.lab.run), "grow")
    for widget in app.app.main.query("CanvasWidget"):
        assert len(widget.paint(Size(60, 20)).rows) == 20


@pytest.mark.parametrize("state", ["empty", "blind"])
def test_every_key_is_safe_where_there_is_no_descent(sit, state):
    app = sit(blind=state == "blind")
    if state == "empty":
        app.press("o new enter escape")
    lab = app.lab
    for key in sorted(keys.BY_KEY.keys() - {"q", "ctrl+c", "ctrl+z"}):
        app.type([key, "enter", "escape", "escape"])
        assert "step 0" in app.text, key
        app.session.show(lab)


def test_old_data_is_let_go_after_an_edit(sit):
    app = sit(size=(160, 48))
    app.press("n v v")
    old = weakref.ref(app.lab.model)
    app.press("tab tab 7 enter 8 enter")
    app.session.autosave.flush()
    gc.collect()
    assert old() is None


@pytest.mark.parametrize("size", [(1, 1), (3, 3)])
def test_the_palette_pages_safely_where_its_list_has_no_room(sit, size):
    app = sit(size=size)
    app.press(": pagedown pageup down")
    assert "Commands" in app.resize(80, 24)
