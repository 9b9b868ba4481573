"""Keeping every change in the user's state folder, off the path of the keys."""

import fcntl
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from gdtui.lab.data.source import is_on_disk
from gdtui.lab.lab import Lab
from gdtui.lab.storage.data.writing import kept_places
from gdtui.lab.storage.document import read_document
from gdtui.lab.storage.files import Receipt, WriteError, holds_other_work, receipt_for
from gdtui.lab.storage.saving import save
from gdtui.lab.storage.state import is_kept, labs_folder, make_folder
from gdtui.text.errors import InputError

_DELAY = 0.7  # seconds: one save for a burst of keys, and done well within two


def kept_labs() -> list[Path]:
    """List the autosaved labs, newest first."""
    times = {}
    with suppress(OSError):
        for path in labs_folder().glob("*.json"):
            with suppress(OSError):
                times[path] = path.stat().st_mtime_ns
    return sorted(times, key=times.__getitem__, reverse=True)


def kept_name(name: str) -> str:
    """Give what comes before the first dot in the name of a lab's autosave."""
    return "".join(c if c.isalnum() else "-" for c in name.removesuffix(".json")[:40])


def is_open(path: Path) -> bool:
    """Say whether a running gdtui is known to be working in that file."""
    if not path.with_suffix(".lock").exists():
        return False
    try:
        os.close(_lock(path))
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def resumable(passed_over: Callable[[InputError], object] = lambda error: None) -> Path | None:
    """Find the newest lab that is whole and not open, and tell of each broken one on the way."""
    for path in kept_labs():
        if is_open(path):
            continue
        try:
            read_document(path)
        except InputError as error:
            passed_over(error)
        else:
            return path
    return None


class Autosave:
    """Each lab has one file, which is replaced only by a later state of the same work."""

    def __init__(self, report: Callable[[str], None]) -> None:
        self.path: Path | None = None
        self.failure: str | None = None
        self._report = report
        self._held: int | None = None  # the lock, where the file system has locks
        self._receipt: Receipt | None = None
        self._written: Lab | None = None
        self._waiting: list[Lab] = []
        self._timer: threading.Timer | None = None
        self._handing_over, self._writing = threading.Lock(), threading.Lock()

    def offer(self, lab: Lab) -> None:
        """Save the lab soon. If it has other data, an earlier lab with edits keeps its file."""
        with self._handing_over:
            if self._waiting and _supersedes(lab, self._waiting[-1]):
                self._waiting.pop()
            self._waiting.append(lab)
            if not self._timer:
                self._timer = threading.Timer(_DELAY, self.flush)
                self._timer.start()

    def flush(self) -> None:
        with self._writing:
            with self._handing_over:
                if self._timer:
                    self._timer.cancel()
                labs, self._waiting, self._timer = self._waiting, [], None
            for lab in labs:
                self._write(lab)

    def move_on(self, path: Path | None = None) -> None:
        """Finish with this lab. The next is saved in the path if that is a kept lab, and free."""
        self.flush()
        with self._writing:
            if self._written and _has_lost_its_file(self._written):
                self._write(self._written)
            self._let_go()
            if path and is_kept(path):
                # Without a lock, another sitting may be at work there, so the next gets a new file.
                with suppress(OSError):
                    self._held, self.path, self._receipt = _lock(path), path, receipt_for(path)

    def _write(self, lab: Lab) -> None:
        try:
            if not self._may_replace(lab):
                self._let_go()
            path = self.path or self._begin(lab)
            save(lab, path, private=True)
            self._receipt, self._written, self.failure = receipt_for(path), lab, None
        except InputError as error:
            first = self.failure is None
            cause = f"{error.cause}." if isinstance(error, WriteError) else error.problem
            self.failure = f"Autosave failed: {cause}"
            if first:
                self._report(f"{self.failure} Press w to save elsewhere.")

    def _may_replace(self, lab: Lab) -> bool:
        if not self.path or holds_other_work(self.path, self._receipt):
            return False
        if self._written:
            return _supersedes(lab, self._written)
        if not self._receipt:
            return True
        # A resumed file is for the lab that was read from it, and may hold columns, as one of
        # format 1 does, that are nowhere else.
        source = lab.study.source
        drops_columns = len(kept_places(lab.study)) < len(source.table.columns)
        return self._receipt == source.lineage and bool(source.origin or not drops_columns)

    def _begin(self, lab: Lab) -> Path:
        make_folder(labs_folder())
        stamp = f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(3).hex()}"
        self.path = labs_folder() / f"{kept_name(lab.name)}.{stamp}.json"
        with suppress(OSError):  # The name is new, so it is safe to write without a lock.
            self._held = _lock(self.path)
        return self.path

    def _let_go(self) -> None:
        if self.path:
            with suppress(OSError):
                self.path.with_suffix(".lock").unlink()
        if self._held is not None:
            os.close(self._held)
        self.path = self._held = self._receipt = self._written = None


def _supersedes(lab: Lab, earlier: Lab) -> bool:
    """Say whether no edit is lost if the lab is saved in place of the earlier one."""
    same_rows = lab.study.source.lineage == earlier.study.source.lineage
    return same_rows or not (earlier.study.edits or earlier.history.undone_edits)


def _has_lost_its_file(lab: Lab) -> bool:
    """Say whether the rows in memory may be the last copy of what an autosave only names."""
    source = lab.study.source
    return source.stamp is not None and not is_on_disk(source)


def _lock(path: Path) -> int:
    """Take a lock that the system lets go of however the process ends."""
    descriptor = os.open(path.with_suffix(".lock"), os.O_RDWR | os.O_CREAT, 0o600)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        os.close(descriptor)
        raise
    return descriptor
