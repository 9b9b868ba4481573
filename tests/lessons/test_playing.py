"""Every built-in lesson, played to its end by keys in the real app."""

import numpy as np
import pytest

from gdtui.lab.data.examples import EXAMPLES
from gdtui.lab.opening import open_lab
from gdtui.lessons.catalogue import built_in
from gdtui.lessons.following import Place
from tests.lessons.plays import PLAYS, play


def strip_of(screen):
    lines = screen.split("\n")
    return lines[1 : next(y for y, line in enumerate(lines) if line.startswith("╭"))]


def words_in_strip(screen, most_lines=3):
    assert 3 <= len(strip_of(screen)) - 1 <= most_lines
    words = " ".join(" ".join(strip_of(screen)[1:]).split())
    assert " ?" not in words and '"?"' not in words, "a number is missing"
    return words


@pytest.mark.parametrize("name", built_in())
def test_only_the_right_moves_lead_through_a_lesson(sit, name):
    app = sit()
    screen = play(app, f"> {list(built_in()).index(name) + 1} enter")
    for done, (wrong, right, said) in enumerate(PLAYS[name]):
        assert f" {done + 1} of {len(PLAYS[name])} " in strip_of(screen)[0]
        assert bool(wrong) == bool(Place.of(app.lab).step.goal)
        words_in_strip(screen)
        if wrong:
            words_in_strip(play(app, wrong), most_lines=5)  # A wrong answer brings the hint.
        assert len(app.lab.lesson.attempts) == done, f"{wrong} ended step {done + 1}"
        screen = play(app, right)
        assert said in words_in_strip(screen)
        assert len(app.lab.lesson.attempts) == done + 1
        if said:
            screen = play(app, ">")
    assert "You met every goal" in screen


@pytest.mark.parametrize("size", [(160, 48), (60, 20)])
def test_a_lesson_holds_on_a_screen_of_another_size(sit, size):
    app = sit(size=size)
    app.press("> step enter")
    for done, (wrong, right, said) in enumerate(PLAYS["step"]):
        # A large screen shows the landscape already.
        if len(app.lab.lesson.attempts) == done:
            play(app, f"{wrong} {right}")
        if said:
            app.press(">")
    assert "You met every goal" in app.text


def test_the_figures_that_are_written_out_agree_with_the_textbook():
    """The plays check those that come from the lab."""
    text = " ".join(" ".join(path.read_text("utf-8").split()) for path in built_in().values())
    time, stages = np.loadtxt(EXAMPLES["game-time"].path, delimiter=",", skiprows=1).T
    x, y = np.loadtxt(EXAMPLES["outlier"].path, delimiter=",", skiprows=1).T
    curvature, errors = 2 * np.mean(time**2), stages - (0.5 * time + 2)
    z = 0.251 * 70 + 0.1535 * 50 - 25.15
    for phrase in (
        f"add up to {errors @ errors:g}. Their mean, 103 / 5 = {np.mean(errors**2):g},",
        f"errors add up to {np.sum(stages - (0.4 * time + 2)):g},",
        f"time × error, or −{2 * np.mean(time * stages):g}.",
        f"The MSE is now {np.mean(stages**2):g},",
        f"covered only {100 * 1e-5 * curvature:g}% of the way",
        f"a step covers {100 * 0.0008 * curvature:g}% of the way",
        f"100 / 22 = {1 / curvature:.3g}.",
        f"runs from −{np.ptp(time) / 2 / time.std():.1f} to",
        f"fallen from {np.mean((y - np.polyval(np.polyfit(x, y, 1), x)) ** 2):.4g} to",
        f"it is charged {-np.log(0.9):.3f}. If it gave 0.1, it is charged {-np.log(0.1):.1f}.",
        f"− 25.15 = {z:.3f},",
        f"About {1 / (1 + np.exp(-z)):.2f}:",
    ):
        assert phrase in text


@pytest.mark.parametrize(
    ("degree", "phrase"),
    [(2, "falls from {0:.4g} to"), (3, "an MSE of {1:.4g}, its"), (9, "answer - {1:.3g})")],
)
def test_the_figures_on_overfitting_agree_with_numpy(degree, phrase):
    x, y = np.loadtxt(EXAMPLES["overfit"].path, delimiter=",", skiprows=1).T
    fitted = np.isin(x, open_lab("overfit", {}).model.data.x[0])
    squares = (y - np.polyval(np.polyfit(x[fitted], y[fitted], degree), x)) ** 2
    text = " ".join(built_in()["overfitting"].read_text("utf-8").split())
    assert phrase.format(squares[fitted].mean(), squares[~fitted].mean()) in text
