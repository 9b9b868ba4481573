"""How far the user got with a lesson in earlier sittings, by the labs that autosave has kept."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gdtui.lab.storage.autosave import is_open, kept_labs, kept_name
from gdtui.lab.storage.document import read_document
from gdtui.lab.storage.lesson import read_lesson_record
from gdtui.lessons.lesson import Lesson
from gdtui.text.errors import InputError

_MOST_READ = 10


class KeptWork(NamedTuple):
    path: Path
    steps_done: int


def kept_work(lesson: Lesson) -> KeptWork | None:
    """Find the newest lab, not open elsewhere, in which a step of this very text was done."""
    prefix = f"{kept_name(lesson.name)}."
    for path in [path for path in kept_labs() if path.name.startswith(prefix)][:_MOST_READ]:
        with suppress(InputError):
            record = None if is_open(path) else read_lesson_record(read_document(path)[0])
            if record and record.attempts and record.text == lesson.text:
                return KeptWork(path, len(record.attempts))
    return None
