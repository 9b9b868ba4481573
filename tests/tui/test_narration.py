"""The line below the panes, and the help's page for the focused pane."""

import pytest

from gdtui.charts.catalogue import CHARTS
from gdtui.lab.opening import open_lab
from gdtui.tui.explanations import explanation
from gdtui.tui.view import View


def line(screen):
    return screen.split("\n")[-2].strip()


def test_the_line_states_the_job_and_then_follows_the_user(sit):
    app = sit()
    assert line(app.text).startswith("Find the line that best fits the data. Press g")
    assert line(app.press("g 0.3 enter")).startswith("Type a number for b")
    assert "MSE 24.4; lower is better. The best possible is 14.14" in line(app.press("3 enter"))
    assert "20.6, your best yet: it beats 24.4" in line(app.press("g 0.5 enter 2 enter"))
    assert "guess 2 did better, with 20.6" in line(app.press("g 0 enter 0 enter"))
    assert "you have found the optimum" in line(app.press("g 0.41 enter 2.5 enter"))
    assert "own line, ▲. A step downhill took the MSE from 266.8 to 28.7" in line(app.press("n"))
    assert "Scaling the data needs 62 steps" in line(app.press("N"))
    assert line(app.press("e")).startswith("Converged after 357 steps")


def test_a_new_rate_at_the_optimum_says_how_to_try_it(sit):
    assert "Press r to try this rate" in line(sit().press("e ] ] n"))


def test_the_fix_says_what_it_did_and_lowers_only_the_rate_at_fault(sit):
    app = sit(rate="0.1,0.2")
    assert line(app.press("f")).startswith("Started again with the fix. A lower rate needs")
    assert app.lab.run.settings.rate[1] > 0.1


def test_a_race_opens_on_the_loss_with_the_arrows_choosing_a_run(sit):
    app = sit()
    assert "[Loss]" in app.press("R down")
    assert (app.lab.active, app.lab.guesses) == (1, ())
    assert "nesterov also looks ahead" in " ".join(app.press("?").replace("│", "").split())


def test_only_the_focused_pane_offers_the_arrows(sit):
    app = sit("houses")
    assert "←→" not in app.text
    assert "no one line to draw" in explanation(app.lab, View())[1]
    assert app.press("tab").count("←→") == 1


def test_a_run_that_will_diverge_says_so_first(sit):
    assert "past the limit of 0.000908. Press f to start again" in sit(rate="0.01").text


def test_a_blind_guess_is_compared_only_with_the_others(sit):
    screen = sit(blind=True).press("g 0.5 enter 2 enter")
    assert "Guess 1 has MSE 20.6" in line(screen)
    assert "14.14" not in screen


def test_an_optimum_from_a_search_is_not_called_the_best_possible(sit):
    screen = sit("cooling", (120, 36), guess=["60,0.05,20"]).text
    assert "The best found is" in line(screen)
    assert "★ is the best found" in screen


@pytest.mark.parametrize(("loss", "said"), [("mse", "mean squared error"), ("half-mse", "halve")])
def test_each_pane_and_chart_has_a_page_of_its_own(loss, said):
    lab = open_lab("plane", {"loss": loss})
    views = [View(focus=pane) for pane in ("data", "parameters", "compare", "log")]
    pages = dict(explanation(lab, view) for view in (*views, *(View(chart=c) for c in CHARTS)))
    assert len(set(pages.values())) == len(pages) >= 11
    assert said in pages["Compare"]
    assert "rate limit" in pages["Parameters"]


def test_each_chart_arrives_with_a_caption_and_new_data_with_its_fit(sit):
    app = sit()
    assert "The loss, here the MSE, after each step." in line(app.press("v"))
    assert "[Fit]" in app.press("o cooling enter")
    assert "′ marks scaled units, which take fewer" in " ".join(app.press("n").split())


def test_a_blow_up_is_told_in_plain_words_and_a_spare_enter_opens_nothing(sit):
    app = sit()
    assert "Press g to type a guess" in app.press("a 0.01 enter enter")
    assert "Each step overshoots by more than the last." in app.press("n")


def test_a_zoomed_screen_shows_the_way_out(sit):
    app = sit()
    assert "z unzoom" in app.press("tab tab z") and "z unzoom" in app.press("tab")
    assert "unzoom" not in app.press("z")
