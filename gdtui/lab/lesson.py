"""What a lab holds of a lesson: its text, and how far the learner has got. See gdtui/lessons."""

from typing import Literal

from gdtui.records import frozen_value

MOST_LESSON_CHARACTERS = 100_000
MOST_LESSON_STEPS = 100

Outcome = Literal["met", "late", "skipped", "seen"]
"""A late goal was reached in too many tries, or after a reveal. One with no goal is only seen."""


@frozen_value
class Attempt:
    """What became of one step."""

    outcome: Outcome
    answers: tuple[str, ...] = ()  # as typed, the wrong ones too


@frozen_value
class LessonRecord:
    name: str
    text: str
    attempts: tuple[Attempt, ...] = ()  # one for each step that is over
    answers: tuple[str, ...] = ()  # given so far in the step under way
    guesses_before: int = 0  # made before that step began
    explanation: str = ""  # of the last step, with its numbers, until the learner goes on
    put_away: bool = False
