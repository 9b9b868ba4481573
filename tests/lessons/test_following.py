"""A teacher's own lesson in the app: straying, skipping, resuming and handing in."""

import json
from pathlib import Path

import pytest

from gdtui.lab.storage.autosave import resumable
from gdtui.tui.actions.exporting import reminder

WEEK_1 = """\
# Week [1]
- data: hours.csv
- blind: yes

## Read [/this]
[bold]Plain[/] \x1b[31mtext, <b>a [link](x) and `keys`.

## Guess
Get below 1.
- goal: best.loss < 1
- tries: 2
- hint: Try [red]2 and 1.
- then: You scored {best.loss}.

## Count
How many rows?
- ask: number
- goal: answer = rows
- rate: 0.01
"""


@pytest.fixture
def app(sit, monkeypatch):
    monkeypatch.setenv("LOGNAME", "ann")
    app = sit()
    Path("week1.md").write_text(WEEK_1)
    Path("hours.csv").write_text("hours,score\n1,3\n2,6\n3,7\n4,10\n")
    app.press("> week1.md enter")
    return app


def outcomes(app):
    return [attempt.outcome for attempt in app.lab.lesson.attempts]


def test_a_lessons_text_stays_text(app):
    assert "Read [/this]" in app.text and "Week [1] · 1 of 3" in app.text
    assert "[bold]Plain[/]  [31mtext, <b>a [link](x) and keys." in app.text
    assert "Try [red]2 and 1." in app.press("> >")


def test_a_goal_past_its_tries_is_reached_but_not_counted(app):
    assert "(1 of 2 tries used)" in app.press("> g 1 enter 1 enter")
    assert "not within its tries" in app.press("g 3 enter 1 enter g 2.2 enter 1 enter")
    assert "You scored 0.2." in app.text
    assert "'four' is not a number" in app.press("> > four enter")
    assert '"5" is not it.' in app.press("escape > 5 enter") and "How many rows?" in app.text
    assert "You met 1 of its 2 goals" in app.press("> 4 enter >")
    assert app.lab.lesson.attempts[-1].answers == ("5", "4") and app.lab.blind


def test_a_goal_is_not_met_on_changed_or_other_data(app):
    app.press(">")
    app.session.view.focus = "data"
    assert "hours.csv, unchanged" in app.press("x x g 3 enter -2 enter")
    assert app.lab.study.problem.point((3, -2)).mse == pytest.approx(0)
    assert "unchanged" not in app.press("<") and not app.lab.study.edits
    app.press("u")
    assert len(app.lab.study.edits) == 2
    assert "hours.csv, unchanged" in app.press("o line enter")
    assert "unchanged" not in app.press("<") and app.lab.study.source.name == "hours.csv"
    assert outcomes(app) == ["seen"]


def test_a_step_can_be_skipped_and_a_lesson_put_away(app):
    assert "How many rows?" in app.press("> > > skip enter")
    assert outcomes(app) == ["seen", "skipped"]
    assert "How many rows?" not in app.press("> enter away enter")
    assert "Parameters" in app.text
    assert "How many rows?" in app.press("> enter")


def test_a_lesson_resumes_without_its_files_and_is_handed_in_by_name(app, sit):
    app.press("> g 2.2 enter 1 enter")
    app.close()
    assert "gdtui --resume" in reminder(app.session) and "week1-ann.json" in reminder(app.session)
    Path("week1.md").unlink()
    Path("hours.csv").unlink()
    app = sit()
    assert "You scored 0.2." in app.press("o resume enter")
    assert "How many rows?" in app.press(">") and app.lab.options.rate == (0.01,)
    assert "Saved the lab as week1-ann.json" in app.press("w enter")
    assert not reminder(app.session)
    assert json.loads(Path("week1-ann.json").read_text())["saved_by"] == "ann"


def test_a_handed_out_lab_keeps_its_name_through_a_dropped_link(sit, monkeypatch):
    monkeypatch.setenv("LOGNAME", "../ann")
    app = sit()
    app.press("w week2 enter o week2.json enter")
    assert not reminder(app.session)
    app.press("n")
    app.close()
    assert "Your work on week2.json" in reminder(app.session)
    app = sit(str(resumable()))
    assert "Saved the lab as week2-..-ann.json" in app.press("w enter")


@pytest.mark.parametrize(
    "damage", [{"text": "no title"}, {"attempts": [{"outcome": "met"}] * 4}, {"explanation": "x"}]
)
def test_a_lab_with_a_broken_lesson_still_opens(app, sit, damage):
    app.press("w enter")
    document = json.loads(Path("week1-ann.json").read_text())
    document["lesson"] |= damage
    Path("broken.json").write_text(json.dumps(document))
    assert "This lesson cannot go on" in app.press("o broken.json enter")
    assert "cannot go on" not in app.press("> away enter")


def test_help_and_the_open_dialog_lead_to_the_lessons(sit):
    app = sit()
    assert "for short lessons" in app.press("?")
    assert "1 guessing" in app.press("escape o lessons enter")
    assert "Five players" in app.press("enter")
    assert "Hint: g begins a guess" in app.click("Five players")


def test_a_question_hides_the_verdict_that_would_answer_it(sit):
    app = sit()
    screen = app.press("> curves enter e > > 20 enter >")
    assert "Now a wave" in screen
    app.wait(until=lambda: app.app.scene.outlooks[0].verdict == "stuck")
    assert "stuck" not in app.text.lower()


@pytest.mark.parametrize("answer", ["4", "(1+3)", "-1+5"])
def test_typing_a_number_answers_the_question(app, answer):
    app.press("> g 2.2 enter 1 enter >")
    assert "Enter answer" in app.press(answer)
    assert "✓ Count" in app.press("enter")


def test_the_line_beneath_speaks_of_a_guess_while_it_is_typed(app):
    assert "Type a number for a" in app.press("> g")


def test_a_learner_who_has_wandered_is_shown_the_way_back(sit):
    app = sit()
    app.press("> step enter")
    for keys, left in [
        ("n", "step 0"),
        ("g 1 enter enter", "the descent"),
        ("s", "the earlier settings"),
        ("v", "the Fit chart"),
        ("tab z", "the whole screen"),
    ]:
        assert f"< back to {left}" in app.press(keys)
        assert "< back" not in app.press("<") and "1334 / 5" in app.text
    assert "1334 / 5" in app.press("n 14.8 enter") and "1334 / 5" in app.press("n >")


def test_a_setting_that_puts_the_goal_out_of_reach_is_pointed_out(sit):
    app = sit()
    assert "descent as it was" not in app.press("> rate enter e > 60 enter a 0.001 enter n")
    assert "needs the descent as it was" in app.press("a 0.0001 enter e")
    assert "it took 56" in app.press("< a 0.0001 enter e")


def test_a_lesson_that_is_opened_again_goes_on_and_still_knows_its_way_back(sit):
    app = sit()
    app.press("> step enter 14.8 enter > n")
    app.close()
    app = sit()
    assert "next: 2 step 1/8" in app.press(">")
    assert "You have done 1 of its 8 steps" in app.press("enter")
    assert "How steep is it?" in app.press("enter") and "< back to step 0" in app.text


def test_keys_work_while_the_hint_shows_and_a_revealed_optimum_earns_nothing(app):
    assert "would then not be counted" in app.press("> > !")
    assert "Hint: Try" in app.press("yes enter")
    assert "done, but not blind" in app.press("g 2.2 enter 1 enter")
    assert outcomes(app) == ["seen", "late"]


def test_earlier_guesses_stay_in_view_while_one_is_typed(app):
    screen = app.press("> g 1 enter 1 enter g 3 enter 1 enter g")
    assert "Parameters" in screen and "◆ guess 1 " in screen


def test_a_lesson_tests_on_a_file_beside_it_and_never_reads_that_again(sit):
    app = sit()
    Path("class").mkdir()
    Path("class/later.csv").write_text("time,stages\n100,41.5\n")
    steps = "## A\nRead.\n## B\nIt is {optimum.test_loss}.\n- rate: 0.0001\n"
    Path("class/a.md").write_text(f"# T\n- data: game-time\n- test: later.csv\n{steps}")
    app.press("> class/a.md enter w a enter")
    app.close()
    Path("class/later.csv").unlink()
    app = sit("a.json")
    assert "It is 4." in app.press(">") and app.lab.options.rate == (0.0001,)


def test_a_dialog_leaves_the_lesson_in_view(sit):
    screen = sit().press("> overfitting enter c")
    assert "Columns and model" in screen and "go down to degree, type 3" in screen


def test_enter_goes_on_from_a_step_that_is_only_read(app):
    assert "Get below 1." in app.press("enter") and not app.session.view.typing
