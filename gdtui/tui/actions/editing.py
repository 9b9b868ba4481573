"""Changing the data."""

import random

from gdtui.lab.changes.data import with_edits, with_sample
from gdtui.lab.data.edits import Edit
from gdtui.lab.data.source import resampled
from gdtui.lab.lab import Subject
from gdtui.lab.results.comparison import selected_entry
from gdtui.lab.results.working import by_error
from gdtui.text.errors import InputError
from gdtui.tui.actions import typing
from gdtui.tui.session import Session


def add_row(session: Session) -> None:
    typing.require_rows(session)
    session.view.row, session.view.column = session.lab.study.listed_rows, 0
    typing.begin_cell(session)


def delete_row(session: Session) -> None:
    _edit(session, Edit("delete", _row_under_cursor(session)), "Deleted the row; u brings it back.")


def leave_out_row(session: Session) -> None:
    row = _row_under_cursor(session)
    if row in session.lab.study.sheet.left_out:
        _edit(session, Edit("take-back", row), "The row counts again.")
    else:
        _edit(session, Edit("leave-out", row), "Left the row out; m takes it back.")


def sort_by_error(session: Session) -> None:
    typing.require_rows(session)
    # An unfinished descent's errors say little of the rows.
    if session.view.order is None and session.lab.runs and session.lab.selected.kind == "run":
        session.show(session.lab.selecting(Subject("optimum")))
    view, study, entry = session.view, session.lab.study, selected_entry(session.lab)
    view.focus, view.row = "data", 0
    if view.order is not None:
        view.order = None
    elif not entry:
        raise InputError("There is no line to take errors from. Press g to guess one.")
    else:
        session.start(
            lambda progress: by_error(study, entry.point, session.lab.loss, progress),
            lambda order: setattr(view, "order", order),
        )
        session.say(f"Worst fitted by {entry.label} first. O goes back to the file's order.")


def draw_fresh_sample(session: Session) -> None:
    source = resampled(session.lab.study.source, random.randrange(100_000))
    session.change(
        lambda lab, progress: with_sample(lab, source, progress),
        lambda: session.say(source.table.notes[0]),
    )


def _row_under_cursor(session: Session) -> int:
    typing.require_rows(session)
    view = session.view
    rows = view.table_rows(session.lab.study, view.row, view.row + 1)
    if view.focus != "data" or not len(rows):
        view.focus = "data"
        raise InputError("First choose a row in Data with ↑↓, then press the key again.")
    return int(rows[0])


def _edit(session: Session, edit: Edit, done: str) -> None:
    session.change(
        lambda lab, progress: with_edits(lab, [edit], progress), lambda: session.say(done)
    )
