"""The one state object. It never changes: see `changes/` for the ways to get a new one.

What blind guessing hides, and what an empty table lacks, raises an InputError that says so.
"""

import math
from dataclasses import replace
from functools import cached_property
from typing import Literal, NamedTuple

from gdtui.core.descent.run import Run
from gdtui.core.losses.loss import Loss
from gdtui.core.models.model import Model
from gdtui.core.objective import Objective
from gdtui.lab.data.study import Study
from gdtui.lab.guesses import Guess
from gdtui.lab.lesson import LessonRecord
from gdtui.lab.options.specs import ModelSpec, Options
from gdtui.lab.race import Race, StepTarget
from gdtui.lab.undo import History
from gdtui.records import frozen
from gdtui.text.errors import InputError
from gdtui.text.progress import Progress, quiet


class Subject(NamedTuple):
    """A line that can be selected: a run by its place, or a guess by its number."""

    kind: Literal["optimum", "least-squares", "run", "guess"]
    number: int = 0


@frozen
class Opening:
    """How a lab was opened, which is what a command needs to open it again."""

    data: str | None  # as DATA was given; None for arrays from Python
    rows: object  # the lineage and the edits that this gave
    saved: tuple[ModelSpec, Options] | None = None  # what a saved lab brings along
    data_file: str | None = None
    notes: tuple[str, ...] = ()  # on options that had nothing to act on


@frozen
class Lab:
    study: Study
    plans: tuple[Options, ...]  # what was asked of each run
    race: Race
    active: int = 0  # the run that the log and the settings are about
    all_guesses: tuple[Guess, ...] = ()
    in_hand: int = 0  # the number of the guess that nudging moves
    selected: Subject = Subject("run")
    predictions: tuple[tuple[str, ...], ...] = ()  # each as typed, with a cell for each x column
    blind: bool = False
    revealed_after: int | None = None  # guesses made before the optimum was shown
    task: str = ""
    lesson: LessonRecord | None = None
    step_start: "Lab | None" = None  # what the lesson's step speaks of; it is not saved
    handout: str = ""  # the name of the saved lab that this work began from
    saved_by: str = ""  # the user who saved the file that it was opened from
    history: History = History()
    opening: Opening | None = None

    @property
    def name(self) -> str:
        """Files that are made from the lab are named after this."""
        return self.lesson.name if self.lesson else self.handout or self.study.source.name

    @property
    def model(self) -> Model:
        return self.study.problem.model

    @property
    def loss(self) -> Loss:
        """This is the active run's. It is no secret while guessing blind."""
        self.study.require_fit()
        return self.race.runs[self.active].objective.loss

    @property
    def options(self) -> Options:
        return self.plans[self.active]

    @property
    def runs(self) -> tuple[Run, ...]:
        return () if self.blind else self.race.runs

    @property
    def run(self) -> Run:
        self.require_descent()
        return self.race.runs[self.active]

    @property
    def objective(self) -> Objective:
        return self.run.objective

    @property
    def step(self) -> int:
        """The active run is at this step."""
        return self.race.position(self.run) if self.runs else 0

    @cached_property
    def guesses(self) -> tuple[Guess, ...]:
        """These are the ones that suit the model in use, in the order given."""
        if not self.study.fitted:
            return ()
        model = self.model
        return tuple(filter(None, (guess.on(model) for guess in self.all_guesses)))

    @property
    def guess(self) -> Guess | None:
        """This is the one in hand, or else the last."""
        held = (guess for guess in self.guesses if guess.number == self.in_hand)
        return next(held, self.guesses[-1] if self.guesses else None)

    def require_descent(self) -> None:
        self.study.require_fit()
        if self.blind:
            raise InputError("Hidden while you guess. Press ! to reveal the optimum.")

    def selecting(self, subject: Subject) -> "Lab":
        active = subject.number if subject.kind == "run" else self.active
        in_hand = subject.number if subject.kind == "guess" else self.in_hand
        return replace(self, selected=subject, active=active, in_hand=in_hand)

    def so_far(self) -> "Lab":
        """Give a copy for another thread, since looking ahead along a run makes it grow."""
        runs = tuple(run.so_far() for run in self.race.runs)
        return replace(self, race=replace(self.race, runs=runs))

    def toward(self, target: StepTarget, seconds: float = math.inf) -> tuple["Lab", bool]:
        """Step as far as that much time allows, and say whether that is the whole way."""
        self.require_descent()
        race, arrived = self.race.toward(target, seconds)
        return replace(self, race=race), arrived

    def at(self, target: StepTarget, progress: Progress = quiet) -> "Lab":
        lab, arrived = self.toward(target, 0.05)
        while not arrived:
            progress("Descending", lab.race.step / target.step)
            lab, arrived = lab.toward(target, 0.05)
        return lab
