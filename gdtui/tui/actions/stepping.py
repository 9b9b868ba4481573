"""Moving along the descent."""

import time
from dataclasses import replace
from functools import partial

from gdtui.core.diagnosis.verdict import Outlook, final_outlook, outlook
from gdtui.lab.changes import runs
from gdtui.lab.options.specs import RUN_SETTINGS
from gdtui.lab.race import StepTarget
from gdtui.text.words import count
from gdtui.tui.dialogs import prompt
from gdtui.tui.session import Session

PACES = (1, 2, 5, 10, 20, 50, 100, 1000, 10_000)
_FRAME = 1 / 30  # seconds
_SLICE = 0.012  # seconds of stepping between looks at the keys


def step(session: Session, steps: int) -> None:
    """Steps that are still owed count too, so that a held key loses none."""
    owed = (
        session.playback.goal
        if session.playback.goal and not session.playback.goal.or_end
        else None
    )
    go_to(session, max((owed.step if owed else session.lab.race.step) + steps, 0))


def go_to(session: Session, wanted: int) -> None:
    session.lab.require_descent()
    session.lab.race.check_within_limits(wanted)
    session.playback.goal, session.playback.since = StepTarget(wanted), None
    _pursue(session)


def ask_step(session: Session) -> None:
    read = replace(RUN_SETTINGS["steps"], name="step").read
    help = "Every pane goes to that step."
    session.dialog = prompt(
        "Go to a step", "step", str(session.lab.step), help, lambda text: go_to(session, read(text))
    )


def to_the_end(session: Session) -> None:
    session.lab.require_descent()
    before = session.lab.race.step
    session.playback.goal, session.playback.since = session.lab.race.finish(), None
    _pursue(session)
    if (
        not session.playback.goal
        and session.lab.race.step == before
        and not session.lab.run.overflowed
    ):
        session.say("This is the end. Press r to start again, or n to go on anyway.")


def reset(session: Session) -> None:
    session.playback.stop()
    session.lab.require_descent()
    session.show(runs.reset(session.lab))
    session.view.furthest = 0


def play_or_pause(session: Session) -> None:
    if session.playback.playing or session.playback.goal:
        session.playback.stop()
        return
    session.lab.require_descent()
    session.playback.since = time.monotonic() - 1 / session.playback.pace
    before = session.lab.race.step
    _play_on(session)
    if session.playback.since is None and session.lab.race.step == before:
        session.say("This is the end. Press r to start again, or n to go on anyway.")


def change_pace(session: Session, notches: int) -> None:
    session.playback.pace = PACES[
        min(max(PACES.index(session.playback.pace) + notches, 0), len(PACES) - 1)
    ]
    session.say(f"Playing takes {count(session.playback.pace, 'step')} a second.")


def tick(session: Session) -> None:
    _pursue(session)
    _play_on(session)


def next_tick(session: Session) -> float | None:
    """Give the seconds until the descent next moves by itself, or None if it is at rest."""
    playback = session.playback
    if playback.goal:
        return 0.001
    return min(max(1 / playback.pace, _FRAME), 0.1) if playback.playing else None


def _pursue(session: Session) -> None:
    """Take a slice of the steps that are owed."""
    if goal := session.playback.goal:
        session.playback.goal = None
        lab, arrived = session.lab.toward(goal, _SLICE)
        if lab.race.step != session.lab.race.step:
            session.show(lab)
        session.playback.goal = None if arrived else goal


def _play_on(session: Session) -> None:
    if session.playback.since is None:
        return
    since, session.playback.since, now = session.playback.since, None, time.monotonic()
    lab, end = session.lab, session.lab.race.finish()
    due = int((now - since) * session.playback.pace + 0.25)
    wanted = lab.race.step + due
    later, arrived = lab.toward(StepTarget(min(wanted, end.step), end.or_end), _SLICE)
    if later.race.step != lab.race.step:
        session.show(later)
    blew_up = later.race.finish().or_end != end.or_end
    if not blew_up and not (arrived and later.race.step < wanted):
        # A run too slow for the pace plays as fast as it can, and owes nothing.
        session.playback.since = since + due / session.playback.pace if arrived else now


def scale_rate(session: Session, factor: float) -> None:
    session.show(runs.with_rate_scaled(session.lab, factor))
    if schedule := session.lab.run.rates.schedule:
        session.say(f"The rate is now {schedule.text}")


def set_rate(session: Session, rate: object) -> None:
    session.show(runs.with_rate(session.lab, RUN_SETTINGS["rate"].read(rate)))


def apply_cure(session: Session) -> None:
    run, step = session.lab.run, session.lab.step

    def take(ahead: Outlook) -> None:
        if cure := ahead.cure:
            said = f"Started again with the fix. {cure.sentence}."
            session.change(
                lambda lab, progress: runs.with_cure(lab, cure, progress),
                lambda: session.say(said),
            )
        else:
            session.say("There is nothing to fix.")

    if (ahead := outlook(run, step)).provisional:
        session.start(partial(final_outlook, run.so_far(), step), take)
    else:
        take(ahead)
