"""A lesson, once it has been read. docs/lessons.md says how one is written."""

from collections.abc import Mapping
from typing import Any

from gdtui.lab.data.held_out import share_in
from gdtui.lab.options.specs import NO_TEST
from gdtui.lessons.goals import Goal
from gdtui.lessons.wording import Wording
from gdtui.records import frozen_value
from gdtui.text.errors import InputError


class LessonError(InputError):
    def __init__(self, lesson: str, line: int, mistake: str) -> None:
        super().__init__(f"{lesson}, line {line}: {mistake}")
        self.line = line


@frozen_value
class Setup:
    """The data and the options that a lab starts with."""

    data: str  # an example's name or a file's; empty for a bare function
    request: Mapping[str, Any]
    line: int

    @property
    def test_file(self) -> str:
        test = self.request.get("test", NO_TEST)
        return "" if test == NO_TEST or share_in(test) else str(test)


@frozen_value
class Step:
    title: str
    text: Wording
    goal: Goal | None
    choices: tuple[str, ...] | None  # None unless it asks a question; empty if for a number
    tries: int | None
    hint: Wording
    then: Wording
    chart: str  # to bring up as it begins
    setup: Setup  # its own, or else the last one before it
    starts_afresh: bool

    @property
    def is_question(self) -> bool:
        return self.choices is not None

    @property
    def counts_guesses(self) -> bool:
        return bool(self.tries) and not self.is_question

    @property
    def holds_still(self) -> bool:
        """A question is about the lab as it stands, unless it names a key to press."""
        return self.is_question and not any("`" in str(piece) for piece in self.text.pieces)


@frozen_value
class Lesson:
    name: str
    text: str
    title: str
    about: str
    setup: Setup
    steps: tuple[Step, ...]
    names: Mapping[str, int]  # each name that it uses, with the first line to do so

    @property
    def goals(self) -> int:
        return sum(step.goal is not None for step in self.steps)
