"""Opening the app, and what is left in the shell afterwards."""

import asyncio
import os
import sys
from pathlib import Path
from typing import Any

from gdtui.cli.arguments import origin_of
from gdtui.cli.progress import terminal_progress
from gdtui.lab.data.source import empty_source
from gdtui.lab.opening import is_lab, open_lab
from gdtui.lessons.setting_up import open_lesson
from gdtui.report.glyphs import printable, terminal_is_utf8
from gdtui.report.text import summary
from gdtui.text.errors import InputError
from gdtui.text.words import plain
from gdtui.tui.actions import exporting, learning, opening
from gdtui.tui.app import GdtuiApp
from gdtui.tui.session import Session, prepared


def launch(request: dict[str, Any], ascii_only: bool) -> None:
    _run(_session_for(request, ascii_only))


def _session_for(request: dict[str, Any], ascii_only: bool) -> Session:
    """Keep this apart from running, or the first lab's rows would stay in memory to the end."""
    question = None
    with terminal_progress() as progress:
        origin = origin_of(request, progress)
        try:
            lab = prepared(open_lab(origin, request, progress), progress)
        except InputError as error:
            if not opening.can_ask(error):
                raise
            lab, question = open_lab(empty_source(), {}), error
    if isinstance(origin, bytes):
        _take_keys_from_the_terminal()
    path = Path(str(origin)) if is_lab(origin) and not question else None
    session = Session(lab, path, ascii_only or not terminal_is_utf8())
    if question:
        opening.ask(session, question, origin, request, whole=True)
    else:
        opening.introduce(session)
    if not request["resume"] and not session.message and not session.dialog:
        opening.mention_kept_work(session)
    return session


def launch_lesson(wanted: str | None, ascii_only: bool) -> None:
    """With no lesson named, open on the list of them."""
    with terminal_progress() as progress:
        lab = open_lesson(wanted, progress) if wanted else open_lab("game-time", {})
        lab = prepared(lab, progress)
    session = Session(lab, None, ascii_only or not terminal_is_utf8())
    opening.introduce(session)
    if wanted:
        learning.offer_kept_work(session)
    else:
        learning.browse(session)
    _run(session)


def _run(session: Session) -> None:
    # A key passes through four threads on its way in and out, and each may wait this long.
    sys.setswitchinterval(0.001)
    app = GdtuiApp(session)
    try:
        app.run(loop=asyncio.new_event_loop())  # asyncio's own would wait for a cancelled job
    finally:
        session.close()
    print(printable("\n".join(map(plain, summary(session.lab).split("\n")))))
    if session.autosave.failure:
        print(f"gdtui: {plain(session.autosave.failure)}", file=sys.stderr)
    elif reminder := exporting.reminder(session):
        print(printable(reminder))
    if app.gate.is_working:  # a job that was given up may be stuck in a read
        sys.stdout.flush()
        os._exit(app.return_code or 0)
    sys.exit(app.return_code)


def _take_keys_from_the_terminal() -> None:
    try:
        os.dup2(os.open("/dev/tty", os.O_RDWR), 0)
    except OSError as error:
        raise InputError(f"Cannot read keys from the terminal: {error.strerror}.") from None
