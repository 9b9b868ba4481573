"""What the strip above the panes says of a lesson. Backticks in its text mark keys."""

from typing import NamedTuple

from gdtui.charts.catalogue import available
from gdtui.lab.lab import Lab
from gdtui.lessons.following import BEGINNING, Place
from gdtui.text.errors import InputError
from gdtui.text.words import count
from gdtui.tui.layout import PINNED, chart_in, is_single, shown_panes
from gdtui.tui.view import View

LESSON_KEY, BACK_KEY = ">", "<"
_GO_ON = "Press > or Enter to go on."
_TYPE_A_NUMBER = "Type a number, then Enter. If you are stuck, press > and then Enter."


class Card(NamedTuple):
    heading: str
    text: str
    move: str  # what the lesson's key does now
    ink: str = "focus"
    prompt: str = ""  # It goes beneath the panes.
    hint: str = ""
    whereabouts: str = ""
    left_behind: str = ""  # what the text speaks of, if that is no longer on the screen

    @property
    def is_question(self) -> bool:
        return self.move in ("answer", "try again")


def place_in(lab: Lab, view: View) -> Place | None:
    if not lab.lesson:
        return None
    panes = shown_panes(lab, view) & {*PINNED, "chart"}
    return Place.of(lab, sorted(chart_in(pane, lab, view) for pane in panes))


def card_of(lab: Lab, view: View) -> Card | None:
    if not lab.lesson or lab.lesson.put_away:
        return None
    try:
        place = place_in(lab, view)
    except InputError as error:
        return Card("This lesson cannot go on", error.problem, "lessons", "bad")
    if not place:
        return None
    if place.is_finished:
        return _ending(place)
    card = _asking(place, is_hinted(place, view)) if place.is_waiting else _explaining(place)
    if left := place.left_behind or (_out_of_view(place, view) if place.is_waiting else ""):
        why = f"The lesson speaks of {left}."
        if left == BEGINNING:
            why = "This task needs the descent as it was."
        onward = "" if place.is_waiting else ", or > to go on"
        card = card._replace(prompt=f"{why} Press < to go back{onward}.", left_behind=left)
    steps = len(place.lesson.steps)
    return card._replace(whereabouts=f"{place.lesson.title} · {place.number} of {steps}")


def is_hinted(place: Place, view: View) -> bool:
    """Say whether the strip has all the help that there is. A wrong answer brings the hint."""
    return view.hinted == place.number or bool(place.record.answers) or not place.step.hint.pieces


def _asking(place: Place, hinted: bool) -> Card:
    step, now, answers = place.step, place.situation, place.record.answers
    heading, text = step.title, step.text.filled(now)
    if step.tries and (place.tries or step.tries > 1):
        heading += f" ({place.tries} of {count(step.tries, 'try', 'tries')} used)"
    hint = step.hint.filled(now) if hinted else ""
    hint = f'"{answers[-1]}" is not it. {hint}'.strip() if answers else hint and f"Hint: {hint}"
    if step.is_question:
        move = "try again" if answers else "answer"
        prompt = "Press > to choose an answer." if step.choices else _TYPE_A_NUMBER
    elif step.goal:
        move, offer = ("more", "other ways on") if hinted else ("hint", "a hint")
        prompt = f"Do as the lesson above says. If you are stuck, press > for {offer}."
        if place.has_moved:
            prompt = f"Not there yet. Press > for {offer}, or < to start the step again."
    else:
        move, prompt = "go on", _GO_ON
    return Card(heading, text, move, "warn" if answers else "focus", prompt, hint)


def _out_of_view(place: Place, view: View) -> str:
    """On a small screen only one pane shows, so there the learner must look around."""
    if view.zoomed and place.step.holds_still:
        return "the whole screen"
    chart, goal = place.step.chart, place.step.goal
    wanted = chart in available(place.lab) and not (goal and "chart" in goal.names)
    hidden = chart not in place.charts and (view.zoomed or not is_single(view))
    return f"the {chart} chart" if wanted and hidden else ""


def _explaining(place: Place) -> Card:
    heading, outcome = place.step.title, place.record.attempts[-1].outcome
    if outcome == "late":
        is_spent = place.lab.revealed_after is None or place.step.is_question
        heading += ": done, but not within its tries" if is_spent else ": done, but not blind"
    elif outcome == "met":
        return Card(f"✓ {heading}", place.record.explanation, "go on", "good", _GO_ON)
    return Card(heading, place.record.explanation, "go on", prompt=_GO_ON)


def _ending(place: Place) -> Card:
    met, goals = place.goals_met, place.lesson.goals
    score = (
        "You met every goal. " if met == goals else f"You met {met} of its {count(goals, 'goal')}. "
    )
    text = "The lab is yours to play with. Press `w` to save it, or `>` for another lesson."
    text = score + text if goals else text
    return Card(f"✓ Finished: {place.lesson.title}", text, "lessons", "good")
