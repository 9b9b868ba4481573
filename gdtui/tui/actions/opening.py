"""Opening an example, a file, a pasted table or a lab."""

import os
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from gdtui.lab.changes.data import with_source
from gdtui.lab.data.examples import EXAMPLES
from gdtui.lab.data.source import Source, empty_source, open_source
from gdtui.lab.lab import Lab
from gdtui.lab.opening import Request, is_lab, open_lab
from gdtui.lab.options.specs import READ_SETTINGS, ModelSpec, read_all
from gdtui.lab.results.notes import notes_of
from gdtui.lab.storage.autosave import is_open, kept_labs, resumable
from gdtui.lab.storage.document import read_document
from gdtui.tables.table import ReadOptions
from gdtui.text.errors import InputError
from gdtui.text.progress import Progress
from gdtui.text.words import plain
from gdtui.tui.actions import learning, modelling, typing, viewing
from gdtui.tui.dialogs import Item, Picker, matching, prompt
from gdtui.tui.session import Session, prepared

Origin = str | Path | bytes | Source


def browse(session: Session) -> None:
    examples = [
        Item(name, each.about, partial(open_data, session, name)) for name, each in EXAMPLES.items()
    ]
    examples.append(
        Item(
            "new table", "type or paste your own rows", partial(open_data, session, empty_source())
        )
    )
    examples.append(Item("lessons", "learn it step by step", partial(learning.browse, session)))
    labs = [_kept_lab(session, path) for path in kept_labs() if path != session.autosave.path]

    def search(typed: str) -> list[Item]:
        folder, slash, name = typed.rpartition("/")
        files = _files(session, folder + slash, name)
        found = files if slash else matching([*examples, *labs[:3], *files, *labs[3:]], typed)
        return found or [Item(typed, "", partial(open_data, session, expanded(typed)))]

    session.dialog = Picker(
        "Open", search, "Choose an example or a file, or type a path.", tall=True
    )


def open_data(
    session: Session, origin: Origin, request: Request | None = None, whole: bool = False
) -> None:
    """Put other data in the lab; or, for a saved lab or with `whole`, open another lab."""
    old, answers = session.lab, request or {}
    whole = whole or is_lab(origin)

    def work(progress: Progress) -> Lab | InputError:
        try:
            if whole:
                return prepared(open_lab(origin, answers, progress), progress)
            reading = ReadOptions(**read_all(READ_SETTINGS, answers))
            source = (
                origin
                if isinstance(origin, Source)
                else open_source(origin, reading, (), progress, "pasted")
            )
            return prepared(with_source(old, source, ModelSpec(), progress), progress)
        except InputError as error:
            if not can_ask(error):
                raise
            return error

    def arrive(lab: Lab | InputError) -> None:
        if isinstance(lab, InputError):
            ask(session, lab, origin, answers, whole)
            return
        session.take_up(lab, Path(str(origin)) if is_lab(origin) else None, keep=not whole)
        introduce(session, with_task=whole)

    session.start(work, arrive)


def paste_table(session: Session, text: str) -> None:
    if len(text.strip().splitlines()) < 2:
        raise InputError("A pasted table needs two or more lines. Press o to open a file.")
    session.dialog = None
    open_data(session, text.encode(errors="replace"))


def can_ask(error: InputError) -> bool:
    return bool(error.choices) or error.option == "data_file"


def ask(session: Session, error: InputError, origin: Origin, request: Request, whole: bool) -> None:
    def answer(value: Any) -> None:
        open_data(session, origin, {**request, str(error.option): value}, whole)

    if error.choices:
        items = [Item(about, "", partial(answer, value)) for value, about in error.choices.items()]
        session.dialog = Picker("Which is meant?", items, error.problem)
    else:
        session.dialog = prompt(
            "Where is the data?",
            "file",
            "",
            error.problem,
            lambda name: answer(str(expanded(name))),
        )


def introduce(session: Session, with_task: bool = True) -> None:
    """Show what a person should know of a lab that has just opened."""
    lab = session.lab
    if lab.lesson and with_task:
        learning.resume(session)
    elif lab.task and with_task:
        viewing.show_notes(session)
    elif not lab.study.fitted and not lab.study.listed_rows:
        typing.begin_cell(session)
    elif lab.study.choice.alternatives and not (lab.study.source.example or session.opened_from):
        modelling.confirm_columns(session, partial(_mention_notes, session))
    else:
        _mention_notes(session)
    if damaged := _damaged_since(session.opened_from):
        said = f"Your newest work, on {_subject(damaged)}, is damaged. This is an older lab."
        session.say(said, "warn")


def _damaged_since(opened: Path | None) -> Path | None:
    """Give the newest kept lab, if it is broken and an older one was opened in its place."""
    if not opened or opened not in (kept := kept_labs()):
        return None
    newest = next((path for path in kept[: kept.index(opened)] if not is_open(path)), opened)
    try:
        if newest != opened:
            read_document(newest)
    except InputError:
        return newest
    return None


def _mention_notes(session: Session) -> None:
    if notes := notes_of(session.lab):
        more = f" Press i for {len(notes) - 1} more." if len(notes) > 1 else ""
        session.say(notes[0] + more)


def mention_kept_work(session: Session) -> None:
    """Name the lab that --resume would open, and own up to any newer one that is damaged."""
    damaged: list[InputError] = []
    kept = resumable(damaged.append)
    if kept and kept == session.autosave.path:
        return
    if session.lab.lesson:
        return  # A lesson's first prompt matters more than other work.
    if kept and damaged:
        session.say(
            f"Your newest kept lab is damaged. Older work on {_subject(kept)} is kept: press o.",
            "warn",
        )
    elif kept and session.opened_from:
        session.say(f"Opened {session.opened_from.name}. Your other work is kept: press o.")
    elif kept:
        session.say(f"Your work on {_subject(kept)} is kept: press o, or run gdtui --resume.")


def _subject(kept: Path) -> str:
    return kept.name.partition(".")[0]


def _kept_lab(session: Session, path: Path) -> Item:
    when = ""
    with suppress(OSError):
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(path.stat().st_mtime))
    detail = f"autosaved {when}, open elsewhere" if is_open(path) else f"autosaved {when}"
    return Item(f"resume {_subject(path)}", detail, partial(open_data, session, path))


def _files(session: Session, folder: str, begun: str) -> list[Item]:
    """List files before folders, and hidden ones only when asked for."""
    files, folders = [], []
    with suppress(OSError, ValueError), os.scandir(expanded(folder or ".")) as listing:
        for entry in sorted(listing, key=lambda entry: entry.name.casefold()):
            name, path = plain(entry.name), Path(entry.path)
            if name.startswith(".") and not begun.startswith("."):
                continue
            if entry.is_dir():
                folders.append(Item(f"{name}/", "", None, f"{folder}{name}/"))
            else:
                files.append(Item(name, "", partial(open_data, session, path), folder + name))
    return matching([*files, *folders, Item("../", "", None, f"{folder}../")], begun)


def expanded(typed: str) -> Path:
    return Path(os.path.expanduser(typed))  # noqa: PTH111 (Path.expanduser raises on ~unknown)
