"""The line below the panes, when nothing else has been said.

It speaks of the selected line, which is the one that last moved. Each thing to say comes in several
wordings, the fullest first, and the first that fits is used.
"""

import math

from rich.cells import cell_len

from gdtui.core.diagnosis.verdict import Outlook
from gdtui.lab.lab import Lab
from gdtui.lab.race import run_labels
from gdtui.lab.results.comparison import Entry, entries, selected_entry
from gdtui.lab.results.steps import step_of
from gdtui.report.figures import contrasted
from gdtui.text.numbers import number
from gdtui.text.words import count, plain
from gdtui.tui.session import Message
from gdtui.tui.view import Scene, Typing

_VERDICT_INKS = {"converged": "good", "converging": "text", "diverging": "bad"}
_FIRST_STEPS = 10  # Until it has taken these, a run's steps matter more than its prospects.


def verdict_ink(verdict: str) -> str:
    return _VERDICT_INKS.get(verdict, "warn")


def narration(scene: Scene, width: int) -> Message:
    wordings, ink = _wordings(scene)
    fitting = (text for text in wordings if cell_len(text) <= width)
    return Message(plain(next(fitting, wordings[-1])), ink)


def _wordings(scene: Scene) -> tuple[list[str], str]:
    lab, view = scene.lab, scene.view
    if not lab.study.fitted:
        return ["Type a row into the table, paste one, or press o to open data."], "text"
    if view.typing and view.typing.input != "cell":
        return _typing(lab, view.typing), "text"
    entry = selected_entry(lab)
    if not entry:
        return [f"{job} Press g to guess. ! reveals the answer." for job in _jobs(lab)], "text"
    if entry.subject.kind == "guess":
        return _guess(lab, entry), "text"
    if entry.subject.kind != "run":
        return _optimum(lab, entry), "text"
    ahead = scene.outlooks[lab.active]
    if view.untouched and not lab.step and ahead.verdict != "diverging":
        return _opening(lab), "strong"
    if len(lab.runs) > 1 and ahead.verdict == "converged":
        return _finish(scene), "good"
    return _descent(lab, ahead)


def _jobs(lab: Lab) -> list[str]:
    if not lab.study.has_rows:
        return ["Find where the function f is lowest.", "Find the lowest f."]
    if lab.loss.classifies:
        job = "Find the rule that best tells the two classes apart"
        return [f"{job}: it has the lowest {_loss(lab)}.", f"{job}.", "Tell the two classes apart."]
    model, thing = lab.model, "model"
    if len(model.data.x) == 1:
        is_straight = lab.study.degree == 1 and not lab.study.design.writing
        thing = "line" if is_straight else "curve"
    job = f"Find the {thing} that best fits the data"
    return [f"{job}: the one with the lowest {_loss(lab)}.", f"{job}.", f"Fit a {thing}."]


def _opening(lab: Lab) -> list[str]:
    fullest, *shorter = _jobs(lab)
    return [
        f"{fullest} Press g to guess it yourself, or n to let gradient descent take a step.",
        f"{fullest} Press g to guess, or n to take a step.",
        *(f"{job} Press g to guess, or n to take a step." for job in shorter),
    ]


def _typing(lab: Lab, typing: Typing) -> list[str]:
    if typing.input == "rate":
        said = "The rate sets the size of a step. Too small crawls; too large overshoots."
        if len(typing.texts) == 1:
            return [said]
        keys = "Tab goes to the next rate, and Enter applies all."
        return [f"{said} {keys}", f"A rate sizes the steps. {keys}"]
    ask = f"Type a number for {lab.model.names[typing.place]}, then Enter."
    if typing.input == "start":
        return [f"{ask} The descent sets out from here.", ask]
    return [f"{ask} Any will do: {_score(lab)} says how good it is.", ask]


def _guess(lab: Lab, guess: Entry) -> list[str]:
    compared = entries(lab)
    others = (each for each in compared if each.subject.kind == "guess" and each is not guess)
    rival = min(others, key=lambda each: each.score, default=None)
    optimum = compared[0] if compared[0].subject.kind == "optimum" else None
    own, rivals, least = contrasted(*((each or guess).score for each in (guess, rival, optimum)))
    said = f"Guess {guess.subject.number} has {_loss(lab)} {own}"
    if not math.isfinite(guess.score):
        why = lab.model.why_undefined(guess.point.values) or "it is too far off"
        return [f"Guess {guess.subject.number} has no score: {why}."]
    if optimum and own == least:
        return [f"{said}: you have found the optimum."]
    if not rival and len(lab.all_guesses) > len(lab.guesses):
        said += "; earlier guesses were for another model."
    elif not rival:
        said += "; lower is better."
    elif guess.score < rival.score:
        said += f", your best yet: it beats {rivals}."
    elif guess.score == rival.score:
        said += f", the same as {rival.label}."
    else:
        said += f"; {rival.label} did better, with {rivals}."
    if lab.blind:
        return [f"{said} g guesses again, and ! reveals the optimum.", f"{said} ! reveals.", said]
    aimed = f"{said} {_best(lab).capitalize()} is {least}." if optimum else said
    return [
        f"{aimed} The arrows nudge your guess, and n takes a step of the descent.",
        f"{aimed} Press n to take a step.",
        f"{aimed} Try n.",
        aimed,
        f"{said} ★ has {least}." if optimum else said,
        said,
    ]


def _loss(lab: Lab) -> str:
    is_penalised = lab.race.runs[lab.active].objective.penalty
    return f"{lab.loss.label} + penalty" if is_penalised else lab.loss.label


def _score(lab: Lab) -> str:
    return f"the {_loss(lab)}" if lab.study.has_rows else _loss(lab)


def _best(lab: Lab) -> str:
    return "the best found" if lab.objective.optimum.kind == "best-found" else "the best possible"


def _optimum(lab: Lab, entry: Entry) -> list[str]:
    score = f"{_loss(lab)} {number(entry.score)}"
    if entry.subject.kind == "least-squares":
        return [f"Plain least squares would choose this one. It has {score}."]
    if lab.objective.optimum.kind == "best-found":
        return [f"The optimum has {score}: the lowest that a search found."]
    return [f"The optimum has {score}: no other parameters score lower."]


def _descent(lab: Lab, ahead: Outlook) -> tuple[list[str], str]:
    """Say what the last step did. The outlook waits until it is news, or a change calls for it."""
    since = lab.run.rates.since if lab.step >= lab.run.rates.since else 0
    taken, outlook = lab.step - since, _outlook(ahead)
    if since and _rests(lab, since):
        return [
            "It sits on the optimum, so it hardly moves. Press r to try this rate afresh."
        ], "text"
    if ahead.verdict == "converged" and lab.model.is_linear and not lab.lesson:
        onward = "Try a rate (a), a race (R) or your own data (o)."
        brief = f"Converged after {count(ahead.arrival or lab.step, 'step')}."
        return [f"{outlook[0]} {onward}", f"{brief} {onward}", *outlook], "good"
    if taken and ahead.verdict == "diverging" and lab.run.theory.unstable:
        return [f"Each step overshoots by more than the last. {outlook[0]}"], "bad"
    if not taken or ahead.verdict in ("diverging", "converged"):
        return outlook, verdict_ink(ahead.verdict)
    moved = _last_step(lab)
    if lab.step == 1 and lab.guess and lab.guess.values != lab.run.settings.start:
        own = f"Descent moves its own line, ▲. {moved}"
        return [
            f"{own} b starts it from your guess.",
            own,
            f"▲ is descent's own line. {moved}",
            moved,
        ], "text"
    if taken == 1 and lab.run.settings.scale != "raw" and len(lab.runs) == 1:
        primes = "The log's ′ marks scaled units, which take fewer steps; s switches them off."
        return [f"{moved} {primes}"], "text"
    if taken < _FIRST_STEPS:
        ends = " Press n again, or e to run to the end.", " Press n for another.", ""
        return [f"{moved}{end}" for end in ends], "text"
    return [f"{moved} {outlook[0]}", *outlook], verdict_ink(ahead.verdict)


def _rests(lab: Lab, since: int) -> bool:
    """Say whether the run has shown the optimum's score ever since that step."""
    if lab.objective.optimum.kind == "none":
        return False
    scores = (entries(lab)[0].score, *(step_of(lab.run, at).score for at in (since, lab.step)))
    return len(set(map(number, scores))) == 1


def _finish(scene: Scene) -> list[str]:
    """Say when the selected run of a race converged, and which got there first."""
    lab, labels = scene.lab, run_labels(scene.lab.runs)
    arrivals = {
        place: lab.race.position(run)
        for place, (run, ahead) in enumerate(zip(lab.runs, scene.outlooks, strict=True))
        if ahead.verdict == "converged"
    }
    steps, first = arrivals[lab.active], min(arrivals, key=arrivals.__getitem__)
    said = f"{labels[lab.active]} converged after {count(steps, 'step')}"
    if arrivals[first] == steps:
        return [f"{said}: no other run was quicker.", f"{said}."]
    return [f"{said}; {labels[first]} was the quickest, with {arrivals[first]:,}.", f"{said}."]


def _last_step(lab: Lab) -> str:
    scores = [step_of(lab.run, step).score for step in (lab.step - 1, lab.step)]
    before, after = contrasted(*scores)
    if before == after:
        return f"The step left {_score(lab)} at {after}."
    way = "downhill" if scores[1] < scores[0] else "uphill"
    return f"A step {way} took {_score(lab)} from {before} to {after}."


def _outlook(ahead: Outlook) -> list[str]:
    if not ahead.cure:
        return [ahead.reason]
    if ahead.verdict == "diverging":
        return [f"{ahead.reason} Press f to start again with a fix. {ahead.cure.sentence}."]
    advice = f"{ahead.reason} {ahead.cure.sentence}"
    # What must take two lines anyway has no need to be short.
    return [f"{advice}: press f.", f"{advice} (f).", f"{advice}: press f."]
