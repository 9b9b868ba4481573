"""Following a lesson: where the learner is, and each move from one lab to the next."""

import math
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import Any

from gdtui.lab.lab import Lab
from gdtui.lab.lesson import Attempt, LessonRecord, Outcome
from gdtui.lab.options.values import finite
from gdtui.lessons.facts import Situation
from gdtui.lessons.goals import word_among
from gdtui.lessons.lesson import Lesson, Step
from gdtui.lessons.reading import read_lesson
from gdtui.lessons.setting_up import difference, has_data_of, put_back, set_up
from gdtui.records import frozen_value
from gdtui.text.errors import InputError
from gdtui.text.progress import Progress, quiet

BEGINNING = "how the step began"


@frozen_value
class Place:
    """A lab, seen as a place in its lesson. Each move gives a new lab."""

    lab: Lab
    record: LessonRecord
    lesson: Lesson
    charts: Collection[str] = ()  # those in view

    @classmethod
    def of(cls, lab: Lab, charts: Collection[str] = ()) -> "Place | None":
        if not (record := lab.lesson):
            return None
        lesson = read_lesson(record.text, record.name)
        if not bool(record.explanation) <= len(record.attempts) <= len(lesson.steps):
            raise InputError(f"The record of {record.name} does not match its steps.")
        return cls(lab, record, lesson, charts)

    @property
    def number(self) -> int:
        """This counts from 1, and stays on a step while that is being explained."""
        return len(self.record.attempts) + (0 if self.record.explanation else 1)

    @property
    def is_finished(self) -> bool:
        return self.number > len(self.lesson.steps)

    @property
    def step(self) -> Step:
        return self.lesson.steps[min(self.number, len(self.lesson.steps)) - 1]

    @property
    def is_waiting(self) -> bool:
        """Whether the step has yet to be done."""
        return not (self.is_finished or self.record.explanation)

    @property
    def goals_met(self) -> int:
        pairs = zip(self.lesson.steps, self.record.attempts, strict=False)
        return sum(bool(step.goal) and attempt.outcome == "met" for step, attempt in pairs)

    @property
    def tries(self) -> int:
        if self.step.is_question:
            return len(self.record.answers)
        return max(len(self.lab.all_guesses) - self.record.guesses_before, 0)

    @property
    def has_guessing_ahead(self) -> bool:
        return any(step.counts_guesses for step in self.lesson.steps[len(self.record.attempts) :])

    @property
    def has_strayed(self) -> bool:
        """A goal counts only on the step's own rows, unless it is about changing them."""
        if not (goal := self.step.goal):
            return False
        study = self.lab.study
        may_edit = self.step.is_question or goal.names & {"rows", "edits"}
        return not has_data_of(self.lab, self.step.setup) or bool(study.edits and not may_edit)

    @property
    def has_moved(self) -> bool:
        return bool(self.lab.step_start and difference(self.lab, self.lab.step_start))

    @property
    def left_behind(self) -> str:
        """Name what the step speaks of, if the learner has wandered from that."""
        step, start = self.step, self.lab.step_start
        if self.has_strayed:
            return f"{step.setup.data or 'its own function'}, unchanged"
        if start and (step.holds_still or not self.is_waiting):
            return difference(self.lab, start)
        spoilt = start and step.goal and step.goal.is_spoilt(Situation(start), self.situation)
        return BEGINNING if spoilt else ""

    @property
    def situation(self) -> Situation:
        given = [*(each.answers for each in self.record.attempts), self.record.answers]
        asked = [
            pair for pair in zip(self.lesson.steps, given, strict=False) if pair[0].is_question
        ]
        if not asked or not asked[-1][1]:
            return Situation(self.lab, self.charts)
        step, answers = asked[-1]
        value = math.nan
        with suppress(InputError):  # A saved lab may hold anything.
            value = _value_of(step, answers[-1])
        return Situation(self.lab, self.charts, value, answers[-1])

    def noticing(self) -> Lab:
        """End the step if its goal has been reached. Otherwise give the same lab."""
        if self.is_waiting and not self.step.is_question and self._is_met():
            return self._ended(self._success())
        return self.lab

    def answering(self, text: str) -> Lab:
        """Record the answer. It ends the step if it is right, or if it is only a prediction."""
        _value_of(self.step, text)
        lab = self._recording(answers=(*self.record.answers, text.strip()))
        lab = put_back(lab) if self.step.holds_still else lab  # The reply speaks of it too.
        answered = replace(self, lab=lab, record=lab.lesson or self.record)
        if not self.step.goal:
            return answered._ended("seen")
        return answered._ended(answered._success()) if answered._is_met() else lab

    def passing(self) -> Lab:
        """Leave the explanation, or else the step itself."""
        if self.record.explanation:
            return self._recording(explanation="")
        return self._ended("skipped" if self.step.goal or self.step.is_question else "seen")

    def beginning(self, progress: Progress = quiet) -> Lab:
        """Make the lab ready for a step that has just been reached."""
        lab = self._recording(guesses_before=len(self.lab.all_guesses))
        with suppress(InputError):  # Asking to start the step again will say why.
            lab = put_back(lab)
            if self.step.starts_afresh or replace(self, lab=lab).has_strayed:
                lab = set_up(lab, self.step.setup, progress)
        return _marked(lab)

    def restarting(self, progress: Progress = quiet) -> Lab:
        """Go back to the lab that the step began with."""
        lab = put_back(self.lab)
        if replace(self, lab=lab).has_strayed:
            return _marked(set_up(lab, self.step.setup, progress))
        return lab

    def resuming(self) -> Lab:
        """Work out what the step began with, which a saved lab does not hold.

        That is its setup, unless the learner has since changed the lab as an earlier step asked.
        """
        steps = self.lesson.steps[: len(self.record.attempts)]
        changed = any(each.setup is self.step.setup and not each.holds_still for each in steps)
        with suppress(InputError):
            start = set_up(self.lab, self.step.setup)
            lab = replace(self.lab, step_start=start)
            is_a_task = self.is_waiting and not self.step.is_question
            if not changed or (is_a_task and replace(self, lab=lab).left_behind):
                return lab
        return _marked(self.lab)

    def _is_met(self) -> bool:
        goal = self.step.goal
        return bool(goal and not self.has_strayed and goal.is_met(self.situation))

    def _success(self) -> Outcome:
        saw_the_answer = self.step.counts_guesses and self.lab.revealed_after is not None
        return "late" if saw_the_answer or self.tries > (self.step.tries or math.inf) else "met"

    def _ended(self, outcome: Outcome) -> Lab:
        explanation = "" if outcome == "skipped" else self.step.then.filled(self.situation)
        if outcome in ("met", "late"):
            explanation = explanation or "Done."
        attempts = (*self.record.attempts, Attempt(outcome, self.record.answers))
        lab = self._recording(attempts=attempts, answers=(), explanation=explanation)
        return lab if outcome == "skipped" or self.step.holds_still else _marked(lab)

    def _recording(self, **changes: Any) -> Lab:
        return replace(self.lab, lesson=replace(self.record, **changes))


def _marked(lab: Lab) -> Lab:
    """Make the lab as it stands the one to come back to."""
    return replace(lab, step_start=replace(lab, step_start=None))


def _value_of(step: Step, answer: str) -> float:
    if not step.choices:
        return finite(answer)
    return (
        step.choices.index(answer if answer in step.choices else word_among(step.choices, answer))
        + 1
    )
