"""Starting the run afresh, and racing several runs."""

from functools import partial

from gdtui.lab.changes.runs import alone, racing, with_options, with_scaling_switched
from gdtui.lab.lab import Subject
from gdtui.lab.options import planning
from gdtui.lab.results.comparison import selected_entry
from gdtui.report.text import units
from gdtui.text.errors import InputError
from gdtui.tui.layout import is_single, is_wide
from gdtui.tui.session import Session


def switch_scaling(session: Session) -> None:
    def announce() -> None:
        if len(session.lab.runs) > 1:
            session.say("Only the selected run changed its scaling.")

    session.change(lambda lab, progress: with_scaling_switched(lab, progress), announce)


def start_from_selected(session: Session) -> None:
    lab = session.lab
    entry = selected_entry(lab)
    if entry and entry.subject.kind != "run":
        start = tuple(entry.point.values.tolist())
    elif lab.guess:
        start = lab.guess.values
    else:
        raise InputError("There is no guess to start from. Press g to make one.")
    lab.require_descent()
    session.change(lambda lab, progress: with_options(lab, progress, start=start))


def race_optimizers(session: Session) -> None:
    session.change(
        lambda lab, progress: racing(lab, planning.every_optimizer(lab.options, lab.run), progress),
        partial(_announce_race, session, "Six ways to descend"),
    )


def race_guided_optimizers(session: Session) -> None:
    plans = planning.guided_optimizers
    session.change(
        lambda lab, progress: racing(lab, plans(lab.options, lab.run), progress),
        partial(_announce_race, session, "Fixed and chosen steps"),
    )


def race_rates(session: Session) -> None:
    plans = planning.ladder_of_rates(session.lab.options, session.lab.run)
    session.change(
        lambda lab, progress: racing(lab, plans, progress).selecting(
            Subject("run", len(plans) // 2)
        ),
        partial(_announce_race, session, "Six rates"),
    )


def leave_race(session: Session) -> None:
    if len(session.lab.runs) < 2:
        raise InputError("There is no race to end.")
    session.show(alone(session.lab))
    scaled = "" if session.lab.run.settings.scale == "raw" else " s switches its scaling off;"
    session.say(f"Kept only the selected run.{scaled} u undoes this.")


def _announce_race(session: Session, who: str) -> None:
    """A race is read in Loss, and its runs are chosen in Compare."""
    lab, view = session.lab, session.view
    if view.chart == "Fit" and not is_wide(lab, view):
        view.chart = "Loss"
    if not is_single(view):
        view.focus = "compare"
    scale = "" if lab.run.settings.scale == "raw" else f", {units(lab.run)}"
    session.say(f"{who}{scale}. Space races, ? explains, X ends it.")
