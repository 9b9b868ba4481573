"""From a lesson's Markdown to a Lesson. Every mistake is reported by its line."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import lru_cache, partial
from typing import Any, NamedTuple, TypeVar

from gdtui.lab.data.examples import EXAMPLES
from gdtui.lab.data.held_out import share_in
from gdtui.lab.lesson import MOST_LESSON_STEPS
from gdtui.lab.options import specs, values
from gdtui.lessons.facts import WORDS
from gdtui.lessons.goals import Goal, word_among
from gdtui.lessons.lesson import Lesson, LessonError, Setup, Step
from gdtui.lessons.wording import Wording
from gdtui.text.errors import InputError
from gdtui.text.words import listed, plain

T = TypeVar("T")

_MODEL = (*specs.MODEL_TEXTS.values(), specs.DEGREE, specs.INTERCEPT)
_OPTIONS = {spec.flag[2:]: spec for spec in (*_MODEL, *specs.RUN_SETTINGS.values())}
_READING = {spec.flag[2:]: spec for spec in specs.READ_SETTINGS.values()}
_SETUP_KEYS = ("data", "x", "y", *_OPTIONS)
_LESSON_KEYS = (*_SETUP_KEYS, "blind", *_READING)
_STEP_KEYS = ("goal", "ask", "tries", "hint", "then", "chart", *_SETUP_KEYS)

_HEADING = re.compile(r"(#{1,2})\s+(\S.*)")
_ITEM = re.compile(r"[-*]\s+([A-Za-z][A-Za-z0-9-]*)\s*[:：](.*)")
# Japanese and Chinese put no space where a line was broken.
_BREAK_IN_CJK = re.compile(r"(?<=[\u3000-\u9fff\uff00-\uffef])\n(?=[\u3000-\u9fff\uff00-\uffef])")


class _Line(NamedTuple):
    number: int
    text: str


@dataclass
class _Section:
    """A heading, with the text and the `- key: value` items beneath it."""

    heading: _Line
    text: list[_Line] = field(default_factory=list)
    items: dict[str, list[_Line]] = field(default_factory=dict)


@lru_cache(maxsize=32)
def read_lesson(text: str, name: str) -> Lesson:
    return _Reader(name).lesson(text)


def did_you_mean(typed: str, known: list[str]) -> str:
    close = get_close_matches(typed, known, 1)
    return f"Did you mean {close[0]}?" if close else f"There are {listed(known, 40)}."


class _Reader:
    def __init__(self, name: str) -> None:
        self.name = name
        self.names: dict[str, int] = {}

    def lesson(self, text: str) -> Lesson:
        top, *sections = self.sections(text)
        if not sections:
            raise self.error(
                top.heading, "The lesson has no steps. Begin each with ## and a title."
            )
        if len(sections) > MOST_LESSON_STEPS:
            extra = sections[MOST_LESSON_STEPS].heading
            raise self.error(extra, f"A lesson has at most {MOST_LESSON_STEPS} steps.")
        if not top.items.keys() & {"data", "function"}:
            raise self.error(top.heading, "Name the data beneath the title: - data: game-time")
        first = self.setup(top, Setup("", {}, 0))
        steps: list[Step] = []
        for section in sections:
            steps.append(self.step(section, first, steps[-1].setup if steps else first))
        about = _joined(top.text)
        return Lesson(self.name, text, top.heading.text, about, first, tuple(steps), self.names)

    def sections(self, text: str) -> list[_Section]:
        sections: list[_Section] = []
        item: list[_Line] | None = None  # An indented line carries it on.
        for number, written in enumerate(re.split(r"\r\n?|\n", text), 1):
            line = _Line(number, plain(written).strip())
            if not line.text:
                continue
            heading, begun = _HEADING.fullmatch(line.text), _ITEM.fullmatch(line.text)
            if not sections and not (heading and heading[1] == "#"):
                raise self.error(line, "A lesson begins with # and its title.")
            if heading:
                if sections and heading[1] == "#":
                    raise self.error(line, "A lesson has one title. Begin a step with ##.")
                sections.append(_Section(_Line(number, heading[2])))
                item = None
            elif begun:
                item = self.item(sections, begun[1].lower(), _Line(number, begun[2].strip()))
            elif item and written[0].isspace():
                item.append(line)
            elif item:
                raise self.error(line, "Indent this to carry on the item above, or move it up.")
            else:
                sections[-1].text.append(line)
        if not sections:
            raise self.error(_Line(1, ""), "The lesson is empty.")
        return sections

    def item(self, sections: list[_Section], key: str, value: _Line) -> list[_Line]:
        items, known = sections[-1].items, _STEP_KEYS if len(sections) > 1 else _LESSON_KEYS
        if key not in known:
            if key in _STEP_KEYS + _LESSON_KEYS:
                place = "in a step" if key in _STEP_KEYS else "beneath the lesson's title"
                raise self.error(value, f"The item {key} belongs {place}.")
            raise self.error(value, f"There is no item {key:.40}. {did_you_mean(key, [*known])}")
        if key in items:
            raise self.error(value, f"The item {key} is already on line {items[key][0].number}.")
        return items.setdefault(key, [value])

    def setup(self, section: _Section, inherited: Setup) -> Setup:
        """The lesson's options hold for a step too, unless that has other data."""
        read = partial(self.value, section)
        data = read("data", str) or ("" if "function" in section.items else inherited.data)
        request: dict[str, Any] = dict(inherited.request) if data == inherited.data else {}
        for key in section.items:
            if spec := (_OPTIONS | _READING).get(key):
                read(key, share_in if spec is specs.TEST else spec.read)
                request[spec.name] = read(key, str)
            elif key in ("x", "y"):
                request[key] = read(key, _parted) if key == "x" else read(key, str)
            elif key == "blind":
                request[key] = read(key, values.yes_or_no)
        lines = (item[0].number for key, item in section.items.items() if key in _LESSON_KEYS)
        return Setup(data, request, min(lines))

    def step(self, section: _Section, first: Setup, before: Setup) -> Step:
        read, afresh = (
            partial(self.value, section),
            not section.items.keys().isdisjoint(_SETUP_KEYS),
        )
        setup = self.setup(section, first) if afresh else before
        if setup.data not in ("", first.data, *EXAMPLES):
            mistake = f"A step's data is the lesson's own, or an example: {listed(EXAMPLES, 40)}."
            raise self.error(section.items["data"][0], mistake)
        if "test" in section.items and (setup.test_file or first.test_file):
            mistake = "A file of test rows goes beneath the title, and holds for every step."
            raise self.error(section.items["test"][0], mistake)
        if not section.text:
            raise self.error(section.heading, "This step has no text.")
        goal, choices = read("goal", Goal.read), read("ask", _choices)
        if goal:
            self.note(goal.names, section.items["goal"][0])
            if ("answer" in goal.names) != (choices is not None):
                mistake = "A goal uses answer if, and only if, its step has an item ask."
                raise self.error(section.items["goal"][0], mistake)
        elif "tries" in section.items:
            raise self.error(section.items["tries"][0], "Only a step with a goal has tries.")
        return Step(
            section.heading.text,
            self.wording(section.text),
            goal,
            choices,
            read("tries", values.whole(1, 1000)),
            self.wording(section.items.get("hint", [])),
            self.wording(section.items.get("then", [])),
            read("chart", partial(word_among, WORDS["chart"])) or "",
            setup,
            afresh,
        )

    def value(self, section: _Section, key: str, read: Callable[[str], T]) -> T | None:
        if not (lines := section.items.get(key)):
            return None
        with self.blaming(lines[0]):
            if not (text := _joined(lines)):
                raise InputError(f"The item {key} is empty.")
            return read(text)

    def wording(self, lines: list[_Line]) -> Wording:
        """Each line is read alone first, so that a mistake is laid to the right one."""
        for line in lines:
            with self.blaming(line):
                self.note(Wording.read(line.text).names, line)
        return Wording.read(_joined(lines))

    def note(self, names: set[str], line: _Line) -> None:
        for name in sorted(names):
            self.names.setdefault(name, line.number)

    def error(self, line: _Line, mistake: str) -> LessonError:
        return LessonError(self.name, line.number, mistake)

    @contextmanager
    def blaming(self, line: _Line) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise self.error(line, error.problem) from None


def _joined(lines: list[_Line]) -> str:
    text = "\n".join(line.text for line in lines).strip()
    return _BREAK_IN_CJK.sub("", text).replace("\n", " ")


def _parted(text: str) -> tuple[str, ...]:
    return tuple(part.strip() for part in text.split("|"))


def _choices(text: str) -> tuple[str, ...]:
    if text == "number":
        return ()
    choices = _parted(text)
    if len(choices) < 2 or not all(choices) or len(set(choices)) < len(choices):
        raise InputError("Ask for a number, or list different choices: - ask: higher | lower")
    return choices
