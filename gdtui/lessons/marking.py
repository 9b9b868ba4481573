"""One row for each lab that was handed in."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from gdtui.core.data import Data
from gdtui.lab.lab import Lab
from gdtui.lab.options.specs import RUN_SETTINGS
from gdtui.lab.results.comparison import guess_entries
from gdtui.lab.storage.pile import Glance, Pile
from gdtui.lessons.following import Place
from gdtui.records import frozen_value
from gdtui.text.errors import InputError
from gdtui.text.progress import Progress, quiet
from gdtui.text.words import plain


@frozen_value
class Mark:
    """What a lab does not have is None. A file that cannot be marked has only `error`."""

    file: str
    saved_by: str | None = None
    loss_name: str | None = None
    best_loss: float | None = None
    excess: float | None = None
    best_blind_loss: float | None = None
    guesses: int | None = None
    blind_guesses: int | None = None
    lesson: str | None = None
    goals_met: int | None = None
    goals: int | None = None
    step: int | None = None
    verdict: str | None = None
    edits: int | None = None
    changed: tuple[str, ...] | None = None  # from the lab that was handed out
    error: str | None = None


def marks(
    files: Sequence[str],
    against: Lab | None = None,
    data_file: str | None = None,
    progress: Progress = quiet,
) -> Iterator[Mark]:
    pile = Pile(data_file)
    for done, file in enumerate(files):
        progress("Marking", done / len(files))
        try:
            yield _mark(file, pile, against)
        except InputError as error:
            yield Mark(plain(file), error=str(error))
        except MemoryError:
            yield Mark(plain(file), error="There is not enough memory for this lab.")


def _mark(file: str, pile: Pile, against: Lab | None) -> Mark:
    if os.path.exists(file) and not os.path.isfile(file):  # noqa: PTH110, PTH113 (Path's may raise)
        raise InputError(f"{file} is not a file.")
    glance = pile.glance(Path(file))
    lab = glance.lab
    judge = against if against and not _is_on_other_data(lab, against) else lab
    blind = lab.all_guesses if lab.blind else lab.all_guesses[: lab.revealed_after or 0]
    mark = Mark(
        plain(file),
        lab.saved_by or None,
        guesses=len(lab.all_guesses),
        blind_guesses=len(blind),
        step=glance.step,
        verdict=glance.verdict,
        edits=len(lab.study.edits),
        changed=tuple(_changes(glance, against)) if against else None,
    )
    if place := Place.of(lab):
        goals = place.lesson.goals
        mark = replace(mark, lesson=place.record.name, goals_met=place.goals_met, goals=goals)
    if not judge.study.fitted:
        return mark
    scored = guess_entries(replace(judge, all_guesses=lab.all_guesses, blind=False))
    best = min(scored, key=lambda entry: entry.score, default=None)
    numbers = {guess.number for guess in blind}
    blind_scores = (entry.score for entry in scored if entry.subject.number in numbers)
    return replace(
        mark,
        loss_name=judge.loss.name,
        best_loss=best.score if best else None,
        excess=best.excess if best else None,
        best_blind_loss=min(blind_scores, default=None),
    )


def _is_on_other_data(lab: Lab, against: Lab) -> bool:
    """A lesson may go on to other data, on which the lab that was handed out has nothing to say."""
    place = Place.of(lab) if lab.lesson and against.lesson else None
    return bool(place and place.step.setup.data != place.lesson.steps[0].setup.data)


def _changes(glance: Glance, against: Lab) -> Iterator[str]:
    """Name what differs. A lesson itself asks for other models and settings, so those are not."""
    lab = glance.lab
    both_fitted = lab.study.fitted and against.study.fitted
    if not _is_on_other_data(lab, against) and not (
        both_fitted and _same_rows(lab.model.data, against.model.data)
    ):
        yield "data"
    if against.blind and not lab.blind and lab.revealed_after is None:
        yield "blind"
    if against.lesson:
        if not lab.lesson or lab.lesson.text != against.lesson.text:
            yield "lesson"
    elif both_fitted:
        if lab.model.formula != against.model.formula:
            yield "model"
        yield from _changed_settings(glance, against)


def _changed_settings(glance: Glance, against: Lab) -> Iterator[str]:
    ours, theirs = (
        vars(lab.options) | vars(lab.race.runs[lab.active].settings)
        for lab in (glance.lab, against)
    )
    for name in RUN_SETTINGS:
        if ours[name] != theirs[name] or (name == "rate" and glance.rate_was_changed):
            yield name


def _same_rows(ours: Data, theirs: Data) -> bool:
    mine, given = (
        (*data.x, data.y, *([] if data.sigma is None else [data.sigma])) for data in (ours, theirs)
    )
    return len(mine) == len(given) and all(map(np.array_equal, mine, given))
