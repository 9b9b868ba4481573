"""A checked log in words, and as the result that --json prints and gdtui.check returns."""

import textwrap
from collections.abc import Iterator, Sequence

from gdtui.checking.causes import explained, numbers
from gdtui.checking.checked import Checked, check
from gdtui.checking.log.logs import kept_log
from gdtui.checking.log.readings import Column
from gdtui.checking.outlook import prospect
from gdtui.checking.search.slips import Rounded
from gdtui.core.data import Values
from gdtui.core.descent.settings import condensed
from gdtui.core.diagnosis.verdict import Verdict
from gdtui.lab.lab import Lab
from gdtui.lab.results.notes import notes_of
from gdtui.records import frozen_value
from gdtui.report.text import heading
from gdtui.text.numbers import number
from gdtui.text.widths import aligned
from gdtui.text.words import count, listed, plain


@frozen_value
class Value:
    column: str
    logged: float
    true: float
    differs: bool


@frozen_value
class CheckResult:
    matches: bool | None  # None where the log cannot decide
    first_difference: int | None
    factor: float | None
    cause: str | None
    causes: list[str]
    factors: Values | None
    values: list[Value]  # at the first difference
    explanation: list[str]
    command: str | None  # under which the log matches
    verdict: Verdict
    reason: str
    rate_limit: float | None
    advice: str | None
    advised_command: str | None
    columns: list[str]
    rows: int
    last_step: int
    rate: Values
    notes: list[str]


def check_result(checked: Checked, command: str | None = None) -> CheckResult:
    judgement, causes, ahead = checked.judgement, checked.causes, prospect(checked)
    comparison = judgement.comparison
    steps, differs = comparison.reading.steps, judgement.matches is False
    return CheckResult(
        matches=judgement.matches,
        first_difference=int(steps[comparison.rows]) if differs else None,
        factor=checked.factor if differs else None,
        cause=causes[0] if differs else None,
        causes=causes,
        factors=checked.factors if differs else None,
        values=list(_values(checked)) if differs else [],
        explanation=list(explained(checked)),
        command=command,
        verdict=ahead.verdict,
        reason=ahead.reason,
        rate_limit=ahead.rate_limit,
        advice=ahead.advice,
        advised_command=ahead.command,
        columns=list(comparison.reading.meanings),
        rows=len(steps),
        last_step=int(steps[-1]),
        rate=tuple(comparison.trial.rate.tolist()),
        notes=[*map(plain, _notes(checked)), *notes_of(checked.lab)],
    )


@frozen_value
class Check(CheckResult):
    """The result of gdtui.check, which prints as the report does."""

    def __str__(self) -> str:
        return str(vars(self)["_report"])


def check_history(lab: Lab, history: object, columns: Sequence[str] | None) -> Check:
    named = columns if columns is None or isinstance(columns, str) else ",".join(map(str, columns))
    checked = check(lab, kept_log(history), named)
    result = Check(**vars(check_result(checked)))
    vars(result)["_report"] = check_report(checked, result)
    return result


def check_report(checked: Checked, result: CheckResult) -> str:
    loop, name = checked.search.true, checked.log.name
    settings = loop.settings
    facts = ["any start" if checked.search.open_start else f"start {numbers(settings.start)}"]
    is_unknown = checked.search.open_rate and result.matches is None
    facts.append("any rate" if is_unknown else f"rate {numbers(condensed(result.rate))}")
    facts += [loop.objective.loss.label, f"{settings.scale} scale", settings.optimizer]
    lines = [heading(checked.lab), f"  {' · '.join(facts)}", ""]
    if result.matches:
        extent = f"{count(result.rows, 'row')}, to step {result.last_step:,}"
        lines.append(f"{name} matches the true descent: {extent}.")
    elif result.matches is None:
        lines += [f"{name} cannot show whether the loop is right.", *_wrapped(result.explanation)]
    else:
        lines.append(f"{name} first differs at step {result.first_difference:,}.")
        lines += aligned([["", "logged", "true", ""], *map(_cells, result.values)])
        lines += ["", f"Cause: {', '.join(result.causes)}", *_wrapped(result.explanation)]
    if result.command:
        lines += ["", "These options reproduce the log:", f"  {result.command}"]
    whose = "Verdict" if result.matches or result.command else "Verdict on the true descent"
    limit = f" (the rate's limit is {number(result.rate_limit)})" if result.rate_limit else ""
    advice = f" {result.advice}{':' if result.advised_command else '.'}" if result.advice else ""
    lines += ["", f"{whose}: {result.verdict}{limit}", *_wrapped([result.reason + advice])]
    if result.advised_command:
        lines.append(f"    {result.advised_command}")
    if result.notes:
        lines += ["", "Notes", *_wrapped(result.notes)]
    return "\n".join(map(plain, lines))


def _wrapped(sentences: list[str]) -> list[str]:
    wrap = textwrap.TextWrapper(77, break_on_hyphens=False, break_long_words=False).wrap
    return [f"  {line}" for sentence in sentences for line in wrap(sentence)]


def _cells(value: Value) -> list[str]:
    # Two values that differ in their sixth digit can still round to the same six.
    digits = 8 if value.differs and number(value.logged) == number(value.true) else 6
    pair = (number(value.logged, digits), number(value.true, digits))
    return [plain(value.column), *pair, "differs" if value.differs else ""]


def _values(checked: Checked) -> Iterator[Value]:
    comparison = checked.judgement.comparison
    row = comparison.rows
    for column, agreement in zip(comparison.reading.columns, comparison.columns, strict=True):
        if column.printed.given[row]:
            logged, true = float(column.printed.values[row]), float(agreement.expected[row])
            yield Value(
                column.title or _meaning(checked, column), logged, true, agreement.rows == row
            )


def _meaning(checked: Checked, column: Column) -> str:
    return "loss" if column.parameter is None else checked.lab.model.names[column.parameter]


def _notes(checked: Checked) -> Iterator[str]:
    """Say whatever was assumed in reading the log."""
    judgement, names = checked.judgement, checked.lab.model.names
    comparison = (judgement.explanation or judgement).comparison
    reading, trial = comparison.reading, comparison.trial
    if checked.search.open_rate and comparison.matches:
        yield (
            "No --rate was given, so the rate was worked out from the log. Give the loop's own: "
            "without it, a gradient that is off by a constant factor cannot be seen."
        )
    pairs = list(zip(checked.log.titles, reading.meanings, strict=True))
    if not all(checked.log.titles) or judgement.matches is None or checked.causes == ["unknown"]:
        firsts = (number(cells[0, 0]) for cells in checked.log.cells)
        taken = (f"{first} as {meaning}" for first, (_, meaning) in zip(firsts, pairs, strict=True))
        yield f"In the first row, took {listed(taken)}. If that is wrong, give --columns."
    elif renamed := [f"{title} as {it}" for title, it in pairs if it in names and title != it]:
        yield f"Took {listed(renamed)}."
    if reading.parameters and (absent := [it for it in names if it not in reading.meanings]):
        yield f"Found no column for {listed(absent)}."
    if left := len(reading.columns[0].printed.values) - len(reading.steps):
        yield f"Did not judge the log's last {count(left, 'row')}."
    if not comparison.matches:
        return
    if reading.stride > 1:
        yield f"The log has no step column. Its rows are {reading.stride:,} steps apart."
    if (counter := reading.counter) is not None and counter[-1] != reading.steps[-1]:
        yield f"Steps here count updates: the log's {counter[-1]:,} is step {reading.steps[-1]:,}."
    if reading.in_scaled_units:
        yield "The log's parameters are in scaled units."
    if isinstance(slip := trial.loop.slip, Rounded):
        yield f"Each step goes on from values rounded to {count(slip.decimals, 'decimal')}."
    if comparison.single and not trial.start_is_fitted:
        yield "The last digits are off by no more than float32 arithmetic explains."
    for column, (_, way, *_) in zip(reading.columns, comparison.columns, strict=True):
        title = column.title or "loss"
        if way and way.label not in (title.upper(), trial.loop.objective.loss.label):
            yield f"The log's {title} is the {way.label}."
        if way and way.early:
            yield f"Each row's {title} is from before its update, and its parameters from after."
