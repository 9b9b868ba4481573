"""What undo and redo remember. Each record holds one part of a lab, so the rest stays as it is."""

from dataclasses import replace
from itertools import takewhile

from gdtui.core.descent.rates import Rates
from gdtui.core.descent.settings import Settings
from gdtui.lab.data.dataset import Origins
from gdtui.lab.data.edits import Edit
from gdtui.lab.data.modelling import Clues
from gdtui.lab.data.source import Source
from gdtui.lab.guesses import Guess
from gdtui.lab.options.specs import ModelSpec, Options
from gdtui.records import frozen, frozen_value

_MOST_ROWS_KEPT = 1_000_000  # of replaced tables, beyond the latest one


@frozen_value
class DropEdit:
    """Take the last edit away."""


@frozen_value
class MakeEdit:
    edit: Edit


@frozen_value
class DropGuess:
    number: int


@frozen_value
class RestoreGuess:
    guess: Guess


@frozen_value
class RestoreRuns:
    """It holds recipes, since a run would keep its steps and its rows in memory."""

    plans: tuple[Options, ...]
    recipes: tuple[tuple[Settings, Rates], ...]
    active: int
    step: int


@frozen
class RestoreData:
    source: Source
    spec: ModelSpec
    edits: tuple[Edit, ...]
    origins: Origins
    clues: Clues
    predictions: tuple[tuple[str, ...], ...]
    runs: RestoreRuns


Record = DropEdit | MakeEdit | DropGuess | RestoreGuess | RestoreRuns | RestoreData


@frozen_value
class History:
    """The next to apply comes last in each. Beneath `undos` lie the edits of a saved lab."""

    undos: tuple[Record, ...] = ()
    redos: tuple[Record, ...] = ()

    @property
    def undone_edits(self) -> tuple[Edit, ...]:
        """These are the edits that redo would make before anything else, the next one last."""
        next_up = takewhile(lambda record: isinstance(record, MakeEdit), reversed(self.redos))
        return tuple(record.edit for record in next_up if isinstance(record, MakeEdit))[::-1]

    def with_undone_edits(self, edits: tuple[Edit, ...]) -> "History":
        return replace(self, redos=tuple(map(MakeEdit, edits)))

    def after(self, *records: Record) -> "History":
        """Note a new change, by the records that would undo it."""
        undos = (*self.undos, *records)
        return History(undos[_oldest_kept(undos) :])


def _oldest_kept(undos: tuple[Record, ...]) -> int:
    """Let go of the oldest records once the tables that they hold grow too large."""
    sources: list[Source] = []
    for place, record in reversed(list(enumerate(undos))):
        if isinstance(record, RestoreData) and record.source not in sources:
            sources.append(record.source)
            if sum(len(source.table) for source in sources[1:]) > _MOST_ROWS_KEPT:
                return place + 1
    return 0
