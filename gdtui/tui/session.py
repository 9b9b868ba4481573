"""One sitting at the app: the lab, the view of it, and whatever is going on. No Textual here.

Actions change a session, and the app then brings the screen into line with it.
"""

import gc
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

from gdtui.charts import cells
from gdtui.core.diagnosis.verdict import MOMENT, Outlook, outlook
from gdtui.lab.changes.data import beating_the_optimum, with_best_kept
from gdtui.lab.changes.guessing import with_guess
from gdtui.lab.lab import Lab, Subject
from gdtui.lab.storage.autosave import Autosave
from gdtui.lab.storage.files import Receipt
from gdtui.lab.storage.state import is_kept
from gdtui.text.errors import InputError
from gdtui.text.progress import Progress
from gdtui.text.words import plain
from gdtui.tui.dialogs import Dialog
from gdtui.tui.jobs import Job
from gdtui.tui.layout import tab_order
from gdtui.tui.playback import Playback
from gdtui.tui.preferences import Preferences
from gdtui.tui.view import Scene, View, input_rows

T = TypeVar("T")
_MEANWHILE = "Fit"  # the chart that stands in for one that is not ready
_MANY_ROWS = 100_000


class Message(NamedTuple):
    text: str
    ink: str


class Session:
    def __init__(self, lab: Lab, path: Path | None = None, ascii_only: bool = False) -> None:
        self.lab, self.view, self.playback = lab, View(), Playback()
        self.preferences = Preferences.load()
        self.ascii_only = ascii_only or self.preferences.glyphs == "ascii"
        self.message: Message | None = None
        self.dialog: Dialog | None = None
        self.job: Job[Any] | None = None
        self.opened_from = path
        self.is_unsaved = bool(path and is_kept(path))  # whether only autosave has the work
        self.saved_to: Path | None = None
        self.receipt: Receipt | None = None  # for what was last saved there
        # The app carries these out.
        self.to_copy: str | None = None
        self.request: Literal["redraw", "suspend", "quit"] | None = None
        self.wake: Callable[[], object] = lambda: None
        self.autosave = Autosave(self._autosave_failed)
        self.autosave.move_on(path)
        self.settle()

    def say(self, text: str, ink: str = "key") -> None:
        self.message = Message(plain(text), ink)

    def attempt(self, act: Callable[[], object]) -> bool:
        """Return whether it worked. If it did not, the message says why."""
        try:
            act()
        except InputError as error:
            self.say(error.problem, "bad")
        except MemoryError:
            self.say("There is not enough memory for that.", "bad")
        else:
            return True
        return False

    def show(self, lab: Lab, keep: bool = True) -> None:
        """Make that the lab. One that has only just been opened need not be kept."""
        old = self.lab
        # Data and the line beneath the panes are about the line that last moved.
        moved = (lab.race.runs, lab.race.step) != (old.race.runs, old.race.step)
        if moved and lab.study is old.study:
            lab = lab.selecting(Subject("run", lab.active))
        self.lab = lab
        same_job = lab.study.source is old.study.source and lab.study.spec == old.study.spec
        self.view.untouched = not same_job
        if lab.study is not old.study:
            self._keep_order(old)
        if lab.race.runs != old.race.runs:
            self.view.furthest, self.playback.goal = 0, None
        self.settle()
        if keep:
            self.autosave.offer(lab)
            self.is_unsaved = True
        if beating_the_optimum(lab) and not self.job:
            said = "That beats the best that the search had found, so the optimum has moved."
            self.change(with_best_kept, lambda: self.say(said, "good"))

    def take_up(self, lab: Lab, path: Path | None, keep: bool) -> None:
        """Go on to other work, which was opened from that path if it is a saved lab."""
        self.autosave.move_on(path)
        self.view = View(self.view.size)
        self.opened_from, self.saved_to, self.receipt = path, None, None
        self.is_unsaved = bool(path and is_kept(path))
        self.show(lab, keep)

    def change(
        self, work: Callable[[Lab, Progress], Lab], then: Callable[[], object] = lambda: None
    ) -> None:
        """Change the lab in a way that may take long. Until it has succeeded, the old one stays."""
        lab = self.lab

        def arrive(new: Lab) -> None:
            self.show(new)
            then()

        def changed(progress: Progress) -> Lab:
            if len(lab.study.sheet.table) >= _MANY_ROWS:
                # Earlier fits hold their rows in cycles, and Python counts objects, not bytes.
                gc.collect()
            return prepared(work(lab, progress), progress, lab)

        self.start(changed, arrive)

    def start(self, work: Callable[[Progress], T], then: Callable[[T], object]) -> None:
        """Begin a job. If it fails, the dialog or the field that began it comes back."""
        dialog, typing = self.dialog, self.view.typing

        def reopen() -> None:
            self.dialog, self.view.typing = self.dialog or dialog, typing

        self.playback.stop()
        self.job = Job(work, then, reopen)

    def next_job(self) -> Job[Any] | None:
        """With nothing else to do, begin any long work that the chosen chart needs."""
        view, wanted = self.view, self.view.chart

        def arrive(_: object) -> None:
            if view.chart == _MEANWHILE:
                view.chart = wanted

        if not self.job and (work := cells.slow_work(wanted, self.lab)):
            view.chart = _MEANWHILE  # and so it stays, if the work is cancelled
            self.start(work, arrive)
        return self.job

    def close(self) -> None:
        """Save, and give a job that is writing a file the time to clear up."""
        if self.job:
            self.job.cancel()
            self.job.ended.wait(1.0)
        self.autosave.move_on()

    def scene(self) -> Scene:
        """Look ahead along each run for a moment, and freeze the view, ready for drawing."""
        lab, typing = self.lab, self.view.typing
        # A guess shows as it is typed, except that a blind one is scored only once it is entered.
        if typing and typing.input == "guess" and not lab.blind:
            with suppress(InputError):
                lab = with_guess(lab, typing.values, typing.number)
        chart = _MEANWHILE if cells.slow_work(self.view.chart, lab) else self.view.chart
        return Scene(lab, replace(self.view, chart=chart), outlooks_of(lab))

    def settle(self) -> None:
        """Bring every cursor back within what the lab and the screen now have."""
        lab, view = self.lab, self.view
        view.furthest = max(view.furthest, lab.race.step)
        view.row = min(max(view.row, 0), lab.study.listed_rows)
        view.column = min(max(view.column, 0), len(lab.study.columns) - 1)
        if lab.study.fitted:
            view.parameter = min(max(view.parameter, 0), len(lab.model.names) - 1)
        if view.chart == "Fit" and not lab.study.has_rows:
            view.chart = "Landscape"
        if view.input not in input_rows(lab):
            view.input = "guess"
        if view.focus not in tab_order(lab, view):
            view.focus = "chart"

    def _keep_order(self, old: Lab) -> None:
        """Sorted rows keep their places through an edit, unless it adds or deletes one."""
        study, before = self.lab.study, old.study
        same_rows = study.source is before.source and study.listed_rows == before.listed_rows
        order = self.view.order
        if order is None or same_rows:
            return
        gone = study.sheet.deleted - before.sheet.deleted
        deleting = study.source is before.source and len(gone) == 1
        self.view.order = order[order != min(gone)] if deleting else None

    def _autosave_failed(self, text: str) -> None:
        self.say(text, "bad")
        self.wake()


def outlooks_of(lab: Lab) -> tuple[Outlook, ...]:
    return tuple(outlook(run, lab.race.position(run), MOMENT / len(lab.runs)) for run in lab.runs)


def prepared(lab: Lab, progress: Progress, old: Lab | None = None) -> Lab:
    """Work out the slow parts of the lab's first picture."""
    progress("Preparing the charts", 0.9)
    cells.prepare(lab)
    for run in lab.runs:
        if not old or run not in old.runs:
            progress("Looking ahead", 0.95)
            outlook(run, lab.race.position(run))
    return lab
