"""Saving the lab, and taking results out."""

import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from gdtui.charts import pictures
from gdtui.lab.opening import is_lab
from gdtui.lab.results.classes import stated
from gdtui.lab.results.comparison import selected_entry
from gdtui.lab.storage import saving
from gdtui.lab.storage.files import Receipt, check_not_the_data, holds_other_work, receipt_for
from gdtui.lessons.catalogue import is_lesson_file
from gdtui.report.exports import EXPORTS, Export, inert
from gdtui.text.errors import InputError
from gdtui.text.progress import Progress
from gdtui.tui.actions.opening import expanded
from gdtui.tui.dialogs import Item, Picker, prompt
from gdtui.tui.layout import chart_in
from gdtui.tui.session import Session


def save_lab(session: Session) -> None:
    lab = session.lab

    def write(path: Path) -> None:
        def work(progress: Progress) -> Receipt | None:
            saving.save(lab, path)
            return receipt_for(path)

        def done(receipt: Receipt | None) -> None:
            session.saved_to, session.receipt, session.is_unsaved = path, receipt, False
            session.say(f"Saved the lab as {path}.", "good")

        session.start(work, done)

    def named(text: str) -> None:
        path = _path(session, text if is_lab(text) or not text.strip() else f"{text}.json")
        if holds_other_work(path, session.receipt):
            _if_free(session, path, write)
        else:
            write(path)

    usual = session.saved_to or _name_for_lab(session)
    help = "Holds the data, settings, runs and guesses. Open it with: gdtui FILE"
    session.dialog = prompt("Save the lab", "file", str(usual), help, named)


def reminder(session: Session) -> str:
    """Say how to hand in, or to go on with, work that the user is leaving unsaved."""
    lab = session.lab
    if not session.is_unsaved:
        return ""
    if lab.handout or is_lesson_file(lab.name):
        return (
            f"Your work on {lab.name} is kept, but not yet in a file of its own.\n"
            f"To hand it in, run gdtui --resume, and press w to save {_name_for_lab(session)}."
        )
    return "To go on with the lesson, run gdtui --resume." if lab.lesson else ""


def _name_for_lab(session: Session) -> str:
    """Put the user's name in what may be handed in, lest a whole class have one name."""
    lab = session.lab
    if not (lab.handout or lab.lesson):
        return f"{_stem(session)}-lab.json"
    ending = "-" + (re.sub(r"[^\w.-]", "-", saving.user_name()) or "mine")
    return f"{Path(lab.name).stem.removesuffix(ending)}{ending}.json"


def export(session: Session) -> None:
    session.lab.study.require_fit()
    offered = [each for name, each in EXPORTS.items() if name != "log" or session.lab.runs]
    items = [Item(each.about, "", partial(_ask_name, session, each)) for each in offered]
    chart = chart_in(session.view.focus, session.lab, session.view)
    items.append(Item(f"A picture of the {chart} chart", "", partial(_ask_picture, session, chart)))
    session.dialog = Picker("Export", items)


def copy_equation(session: Session) -> None:
    """Copy the optimum's, unless a guess is selected or there is no optimum."""
    lab, entry = session.lab, selected_entry(session.lab)
    if entry and (entry.subject.kind != "run" or lab.objective.optimum.kind == "none"):
        label, line = entry.label, entry.point
    else:
        label, line = "optimum", lab.objective.optimum
    session.to_copy = inert(stated(lab, lab.model.pasteable(line)))
    session.say(f"Sent to your terminal's clipboard ({label}): {session.to_copy}")


def _ask_name(session: Session, chosen: Export) -> None:
    lab = session.lab

    def write(path: Path) -> None:
        session.start(
            partial(chosen.save, lab.so_far(), path),
            lambda _: session.say(f"Wrote {path}.", "good"),
        )

    usual = f"{_stem(session)}-{chosen.file_name}"
    session.dialog = prompt(
        "Export",
        "file",
        usual,
        chosen.about,
        lambda text: _if_free(session, _path(session, text), write),
    )


def _ask_picture(session: Session, chart: str) -> None:
    lab, view = session.lab.so_far(), session.view.charts

    def write(path: Path) -> None:
        session.start(
            lambda _: pictures.save(lab, path, chart, view),
            lambda _: session.say(f"Wrote {path}.", "good"),
        )

    def named(text: str) -> None:
        path = _path(session, text)
        pictures.check(path)
        _if_free(session, path, write)

    usual = f"{_stem(session)}-{chart.lower()}.png"
    session.dialog = prompt("Export", "file", usual, "End the name in .png, .svg or .pdf.", named)


def _if_free(session: Session, path: Path, write: Callable[[Path], None]) -> None:
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        write(path)
        return
    items = [
        Item("No, keep it", "", lambda: None),
        Item("Yes, replace it", "", partial(write, path)),
    ]
    session.dialog = Picker("Replace the file?", items, f"{path} already exists.")


def _path(session: Session, typed: str) -> Path:
    if not typed.strip():
        raise InputError("Type a name for the file.")
    path = expanded(typed.strip())
    check_not_the_data(path, session.lab.study.source)
    return path


def _stem(session: Session) -> str:
    return Path(session.lab.study.source.name).stem.replace(" ", "-")
