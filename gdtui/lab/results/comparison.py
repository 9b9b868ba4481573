"""The lines to compare: the optimum, each run and each guess, with their scores."""

from weakref import WeakKeyDictionary

from gdtui.core.models.model import Point
from gdtui.lab.lab import Lab, Subject
from gdtui.lab.race import run_labels
from gdtui.lab.results.classes import accuracy
from gdtui.lab.results.held_out import held_out_scores
from gdtui.records import frozen


@frozen
class Entry:
    subject: Subject
    label: str
    point: Point
    score: float  # by the active run's loss
    excess: float | None  # of the score above the optimum's; None while blind, or with no optimum
    best_so_far: bool = False  # of the guesses up to this one
    # Each of these is None where it does not apply.
    accuracy: float | None = None
    penalty: float | None = None  # its part of the score
    test_loss: float | None = None
    test_mse: float | None = None
    test_accuracy: float | None = None


_entries: WeakKeyDictionary[Lab, list[Entry]] = WeakKeyDictionary()


def entries(lab: Lab) -> list[Entry]:
    """List the optimum, the runs, then the guesses: best first, or as given while blind."""
    if lab not in _entries:
        guesses = guess_entries(lab)
        ranked = sorted(guesses, key=lambda entry: entry.score)
        _entries[lab] = [*_optimum_and_runs(lab), *ranked] if lab.runs else guesses
    return _entries[lab]


def guess_entries(lab: Lab) -> list[Entry]:
    rows, best = [], float("inf")
    for guess in lab.guesses:
        subject, point = Subject("guess", guess.number), lab.study.problem.point(guess.values)
        rows.append(_entry(lab, subject, f"guess {guess.number}", point, best))
        best = min(best, rows[-1].score)
    return rows


def selected_entry(lab: Lab) -> Entry | None:
    """Where the selected line is hidden or set aside, give the active run or the guess in hand."""
    by_subject = {entry.subject: entry for entry in entries(lab)}
    held = Subject("guess", lab.guess.number if lab.guess else 0)
    choices = (lab.selected, Subject("run", lab.active), held)
    return next((by_subject[subject] for subject in choices if subject in by_subject), None)


def _optimum_and_runs(lab: Lab) -> list[Entry]:
    optimum = lab.objective.optimum
    rows = [] if optimum.kind == "none" else [_entry(lab, Subject("optimum"), "optimum", optimum)]
    if rows and optimum.excess > 0 and not lab.loss.classifies:
        rows.append(_entry(lab, Subject("least-squares"), "least sq", lab.model.least_squares))
    for place, (run, label) in enumerate(zip(lab.runs, run_labels(lab.runs), strict=True)):
        rows.append(_entry(lab, Subject("run", place), label, run.point(lab.race.position(run))))
    return rows


def _entry(
    lab: Lab, subject: Subject, label: str, point: Point, to_beat: float = -float("inf")
) -> Entry:
    objective = lab.race.runs[lab.active].objective
    hidden = lab.blind or not objective.has_optimum
    score, excess = objective.score(point), None if hidden else objective.excess(point)
    right = accuracy(lab.model, objective.loss, point)
    penalty = objective.penalty.of(point) if objective.penalty else None
    held_out = held_out_scores(lab.study, objective.loss, point)
    return Entry(subject, label, point, score, excess, score < to_beat, right, penalty, *held_out)
