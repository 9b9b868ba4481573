"""Seeded combinations of a model and its options, each held to the textbook.

The suite tries a few. For more: python -m tests.lab.combinations numbers 0 3000
"""

import sys
import tempfile
import traceback
import warnings
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import numpy as np
from pytest import approx

from gdtui.core.diagnosis.verdict import final_outlook
from gdtui.lab.changes.data import finished, with_best_kept
from gdtui.lab.changes.runs import with_cure
from gdtui.lab.opening import open_lab
from gdtui.lab.race import StepTarget
from gdtui.lab.storage.loading import load
from gdtui.lab.storage.saving import save
from gdtui.report.text import report
from gdtui.text.errors import InputError
from tests.core.references import UPDATE_RULES
from tests.lab.labs import exported
from tests.lab.textbook import Textbook, linear_scaling

STEPS = 12
# Each is a request, and its terms from the columns. The last term of most is the intercept.
LINEAR = [
    ({"x": ["u"]}, lambda u, w, k: [u, u**0]),
    ({"x": ["u"], "intercept": False}, lambda u, w, k: [u]),
    ({"x": ["u"], "degree": 3}, lambda u, w, k: [u**3, u**2, u, u**0]),
    ({"x": ["u", "w"]}, lambda u, w, k: [u, w, u**0]),
    ({"x": ["u", "w"], "degree": 2}, lambda u, w, k: [u * u, u * w, w * w, u, w, u**0]),
    ({"x": ["u", "kind"]}, lambda u, w, k: [u, k == 1, k == 2, u**0]),
    ({"x": ["u", "twice"]}, lambda u, w, k: [u, 2 * u, u**0]),
    ({"model": "a*log(u) + b*w + c"}, lambda u, w, k: [np.log(u), w, u**0]),
]
CURVED = [
    ("a*exp(-b*u) + c", lambda u, a, b, c: a * np.exp(-b * u) + c),
    ("a*u/(b + u)", lambda u, a, b: a * u / (b + u)),
    ("a*u^b", lambda u, a, b: a * u**b),
]
FUNCTIONS = [
    ("(1-a)^2 + 5*(b-a^2)^2", lambda a, b: (1 - a) ** 2 + 5 * (b - a * a) ** 2),
    ("a^4 - 3*a^2 + a + (b-2)^2", lambda a, b: a**4 - 3 * a * a + a + (b - 2) ** 2),
    ("exp(a) - 2*a + (a-b)^2", lambda a, b: np.exp(a) - 2 * a + (a - b) ** 2),
]


@dataclass
class Case:
    request: dict
    predict: object
    size: int
    y: np.ndarray
    sigma: np.ndarray
    content: bytes = b"x,y\n1,2\n2,3\n"
    terms: np.ndarray | None = None
    intercept: bool = False
    rate_at: object = None


def drawn(seed, plain=False):
    """Draw a model and a loss and, unless it is to be plain, a way to descend."""
    random = Random(seed)
    if random.random() < 0.08:
        text, function = random.choice(FUNCTIONS)
        case = Case({"function": text}, lambda p: np.array([function(*p)]), 2, *np.ones((2, 1)))
    else:
        case = _on_data(random, np.random.default_rng(seed))
    if not plain:
        _draw_descent(random, case)
    return case


def _on_data(random, numbers):
    rows, unit = random.choice([9, 14, 31]), random.choice([1, 1, 1, 0.01, 40])
    u, w, k = unit * numbers.uniform(0.3, 4, rows), numbers.normal(size=rows), np.arange(rows) % 3
    request = {
        "y": "y",
        "loss": random.choice(["mse", "half-mse", "sse", "huber", "mae", "log-loss"]),
    }
    for name, chance, choices in (
        ("l2", 0.25, [1e-3, 0.05, 2]),
        ("l1", 0.25, [1e-3, 0.05, 2]),
        ("sigma", 0.15, ["s"]),
        ("test", 0.15, [0.25]),
        ("delta", 0.3, [0.05, 1]),
    ):
        if random.random() < chance:
            request[name] = random.choice(choices)
    sigma, kept, terms = numbers.uniform(0.5, 2, rows), np.arange(rows), None
    if random.random() < 0.2:
        text, curve = random.choice(CURVED)
        size, intercept = curve.__code__.co_argcount - 1, text.endswith("c")
        request["model"], y = text, curve(u / unit, *[4, 0.8, -1][:size])
    else:
        model, terms_of = random.choice(LINEAR)
        terms, intercept = np.array(terms_of(u, w, k), float), model.get("intercept", True)
        request |= model
        size, y = len(terms), numbers.normal(size=len(terms)) @ np.array(terms_of(u / unit, w, k))
    if request["loss"] == "log-loss":
        y = (y - np.median(y) + y.std() * numbers.logistic(size=rows) > 0).astype(float)
    else:
        y = random.choice([1, 1, 100]) * (y + 0.2 * numbers.standard_t(4, rows))
    if "test" in request:
        draws = np.random.RandomState(0).random_sample(rows)
        if "kind" in request.get("x", ()):
            draws[:3] = 2
        kept = np.sort(np.argsort(draws)[round(rows / 4) :])
    cells = zip(u, w, 2 * u, np.array(list("pqr"))[k], sigma, y, strict=True)
    content = "u,w,twice,kind,s,y\n" + "".join(",".join(map(str, row)) + "\n" for row in cells)
    terms = None if terms is None else terms[:, kept]

    def predict(values):
        return curve(u[kept], *values) if terms is None else values @ terms

    sigma = sigma[kept] if "sigma" in request else np.ones(len(kept))
    return Case(request, predict, size, y[kept], sigma, content.encode(), terms, intercept)


def _draw_descent(random, case):
    scales = ["raw", "standard", "standard", "standard-sample", "minmax", "whiten"]
    for name, chance, choices in (
        ("optimizer", 0.85, [*UPDATE_RULES, "newton", "line-search"]),
        ("scale", 0.6, scales),
        ("penalty_scale", 0.15, scales),
        ("gradient", 0.2, ["forward", "central"]),
        ("batch", 0.25, [1, 4, 8]),
        ("shuffle", 0.2, [False]),
        ("seed", 0.3, [7]),
        ("momentum", 0.3, [0.5, 0.99]),
        ("decay", 0.2, [0.9]),
        ("epsilon", 0.2, [1e-3]),
        ("start", 0.3, [[round(random.uniform(0.1, 2), 2) for _ in range(case.size)]]),
    ):
        if random.random() < chance:
            case.request[name] = random.choice(choices)
    rate = random.choice([1e-4, 0.003, 0.03, 0.3, 2])
    each = rate * np.linspace(1, 0.5, case.size)
    case.request["rate"], case.rate_at = random.choice(
        [
            *[(None, None)] * 3,
            (rate, lambda t: rate),
            (each.tolist(), lambda t: each),
            (f"{rate}/(1+0.1*t)", lambda t: rate / (1 + 0.1 * t)),
        ]
    )


def opened(case):
    """Give the lab, or None if it is refused in one line."""
    try:
        return open_lab(case.content, case.request)
    except InputError as error:
        assert "\n" not in str(error)
        return None


def textbook_of(case, run):
    """Whitening is any map that makes the bowl round, so that and a curve's are taken as given."""
    settings = run.settings

    def to_data(scale):
        if "x" not in case.request or scale == "whiten" or not case.intercept:
            return run.problem.scaling(scale).to_data
        return linear_scaling(case.terms, case.intercept, scale, case.sigma)

    is_given = settings.scale == "whiten" or case.terms is None
    own = run.scaling.to_data if is_given else to_data(settings.scale)
    units = settings.penalty_scale or settings.scale
    to_weights = np.linalg.solve(to_data(units), own)[: case.size - case.intercept]
    return Textbook(case.predict, case.y, case.sigma, settings, own, to_weights)


def check_numbers(case, folder):
    if not (lab := opened(case)):
        return "refused"
    lab = lab.at(StepTarget(STEPS))
    run, book = lab.run, textbook_of(case, lab.run)
    with np.errstate(all="ignore"):
        _check_optimum(run, book)
        compared = _check_path(case, run, book, lab.step)
    save(lab, folder / "lab.json")
    again = load(folder / "lab.json")
    assert again.run.settings == run.settings
    assert exported(again, "log") == exported(lab, "log")
    return "compared" if compared else "too sensitive to compare"


def _check_optimum(run, book):
    objective = run.objective
    if abs(run.start.values).max() < 1e100:
        assert objective.score(run.start) == approx(book.loss(run.start.values), rel=1e-7)
    if objective.optimum.kind == "none":
        return
    best = objective.optimum.values
    assert objective.least == approx(book.loss(best), rel=1e-7, abs=1e-12)
    if not objective.model.is_linear and (objective.loss.classifies or objective.loss.has_corner):
        return  # It is only the best found, in a valley that may go on.
    moves = np.random.default_rng(0).normal(size=(8, len(best))) * (abs(best) + 1e-3)
    for move in (*moves, *np.diag(moves[0]), *np.diag(-moves[0])):
        for size in (1e-2, 1e-4):
            assert not book.loss(best + size * move) < objective.least - 1e-8 * abs(objective.least)


def _check_path(case, run, book, steps):
    settings, path = run.settings, run.path[: steps + 1]
    rate_at = case.rate_at or (lambda t: np.array(run.rates.at(t)))
    start = np.linalg.solve(book.to_data, settings.start)
    if settings.optimizer == "line-search" or (settings.optimizer == "newton" and settings.l1):
        losses = [book.loss(book.to_data @ theta) for theta in path]
        is_sure = (
            settings.optimizer == "line-search" and np.max(rate_at(0)) == np.min(rate_at(0)) == 1
        )
        assert not is_sure or (np.diff(losses) <= 1e-9 * abs(losses[0])).all()
        return is_sure
    try:
        expected = book.walk(start, rate_at, steps)
        # An adaptive optimiser magnifies the rounding of a slope whose true value is 0.
        nudged = book.walk(start * (1 + 1e-10) + 1e-11, rate_at, steps, rounding=1e-15)
    except np.linalg.LinAlgError:
        return False
    # Only the steps that tiny nudges leave alone can be compared.
    sizes = np.maximum.accumulate(abs(expected).max(axis=1)) + 1e-3
    steady = np.logical_and.accumulate(abs(nudged - expected).max(axis=1) < 1e-7 * sizes)
    if settings.optimizer == "newton":
        # On a Hessian that is singular to a float, gdtui leaves the flat directions alone.
        solvable = [np.linalg.cond(np.nan_to_num(book.hessian(each))) < 1e10 for each in expected]
        steady[1:] &= np.logical_and.accumulate(solvable[:-1])
    is_exact = settings.gradient == "exact" and settings.loss != "function"
    misses = abs(path - expected).max(axis=1) / sizes
    assert (misses[steady] < (1e-6 if is_exact else 1e-3)).all(), misses
    return steady.sum() > 2


def check_verdict(case, folder):
    if not (lab := opened(case)):
        return "refused"
    ahead = _true_outlook(case, lab)
    assert report(lab)
    if cure := ahead.cure:
        cured = with_cure(lab, cure)
        assert cured.run.settings == cure.settings
        if cure.steps:
            reached = cured.run.point(cured.run.reach(cure.steps))
            assert cured.objective.excess(reached) <= cure.within
        else:
            kept = _true_outlook(replace(case, rate_at=None), cured)
            assert (kept.verdict, kept.arrival) == (cure.promise.verdict, cure.promise.arrival)
    return ahead.verdict


def _true_outlook(case, lab):
    """Take the steps that a verdict speaks of, and score where they end by the textbook."""
    run, ahead = lab.run, final_outlook(lab.run, 0)
    book, least = textbook_of(case, run), run.objective.least
    last = lab.at(StepTarget(ahead.arrival or 10_000, or_end=True)).step
    with np.errstate(all="ignore"):
        first, final = (book.loss(run.point(step).values) for step in (0, last))
    if ahead.reason.startswith("On its way"):
        return ahead  # It promises nothing.
    if run.objective.is_beaten_by(run.point(last)):
        assert with_best_kept(lab.at(StepTarget(last))).objective.least <= final * (1 + 1e-9)
    elif ahead.verdict in ("converged", "converging"):
        assert final == approx(least, rel=1e-4, abs=1e-6 * abs(first)), ahead
    else:
        assert run.theory.unstable or not run.history.converged[: last + 1].any(), ahead
    if ahead.verdict == "diverging":
        assert run.overflowed or not final <= first, ahead
    else:
        assert not run.monitor.blown_up_at or run.monitor.blown_up_at > last, ahead
    return ahead


def check_arrival(case, folder):
    if not (lab := opened(case)):
        return "refused"
    lab = finished(lab)
    ahead = final_outlook(lab.run, lab.step)
    assert ahead.verdict == ("endless" if lab.objective.optimum.kind == "none" else "converged"), (
        ahead
    )
    return ahead.verdict


CHECKS = {"numbers": check_numbers, "verdict": check_verdict, "arrival": check_arrival}


def tried(name, seed, folder):
    with warnings.catch_warnings(action="error"):
        return CHECKS[name](drawn(seed, plain=name == "arrival"), folder)


if __name__ == "__main__":
    name, first, last = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(int(first), int(last)):
            try:
                print(seed, tried(name, seed, Path(folder)), flush=True)
            except Exception:
                print(seed, drawn(seed, name == "arrival").request)
                traceback.print_exc()
