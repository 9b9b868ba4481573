"""A log checked against a lab's descent, and the options under which it would match."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from gdtui.checking.log.logs import Log
from gdtui.checking.log.readings import readings
from gdtui.checking.search.judgement import Judgement, judge
from gdtui.checking.search.loops import Loop
from gdtui.checking.search.search import Account, Search
from gdtui.core.data import Values
from gdtui.core.descent.settings import condensed, rounded
from gdtui.lab.lab import Lab
from gdtui.records import frozen
from gdtui.text.errors import InputError

_MICROSECONDS_OF_STEPS = 1e6  # for a loop whose every step must be taken
_ALWAYS_JUDGED = 2000  # rows


@frozen
class Checked:
    lab: Lab
    log: Log
    search: Search
    judgement: Judgement

    @cached_property
    def factors(self) -> Values | None:
        """Give each parameter's step over the true one, where the explanation changes that."""
        if not (found := self.judgement.explanation):
            return None
        factors = rounded(found.comparison.trial.rate / self.judgement.comparison.trial.rate, 12)
        return None if set(factors) == {1.0} else factors

    @property
    def factor(self) -> float | None:
        factors = self.factors
        return factors[0] if factors and len(set(factors)) == 1 else None

    @property
    def starts_elsewhere(self) -> bool:
        found = self.judgement.explanation
        return bool(found and found.account.any_start and not self.search.open_start)

    @property
    def causes(self) -> list[str]:
        """List every way in which the loop differs, the gravest first."""
        if self.judgement.matches is not False:
            return []
        if not (found := self.judgement.explanation):
            return ["unknown"]
        changes = sorted(found.account.changes, key=lambda it: (it.is_option, it.cause == "scaled"))
        others = {
            "factor": self.factors,
            "start": self.starts_elsewhere,
            "loss": not found.account.reads_loss,
        }
        return [change.cause for change in changes] + [name for name in others if others[name]]

    @property
    def loss_that_fits(self) -> str | None:
        """Name the convention whose gradient is the factor times the true one."""
        found, true = self.judgement.explanation, self.search.true
        if not (found and self.factor and (loop := found.comparison.trial.loop).is_affine):
            return None
        for name in (
            () if loop.rows_an_update or true.objective.penalty else ("mse", "half-mse", "sse")
        ):
            ratio = loop.problem.objective(name).multiple / true.objective.multiple
            if abs(ratio / self.factor - 1) < 1e-9:
                return name
        return None

    @cached_property
    def run_options(self) -> dict[str, Any] | None:
        """Give the options of a run that is the log's own loop, if gdtui can run that."""
        found = None if self.judgement.doubt else self.judgement.explanation
        trial = found.comparison.trial if found else self.judgement.comparison.trial
        if any(not each.is_option and each.cause != "first-row" for each in trial.loop.changes):
            return None
        if min(trial.rate) <= 0 or (trial.loop.schedule and self.factors):
            return None
        asked, settings = self.lab.run.settings, trial.loop.settings
        rate = trial.rate
        if found and (loss := self.loss_that_fits):
            settings, rate = replace(settings, loss=loss), self.judgement.comparison.trial.rate
        # An example's rate and scale give way when other options change, so they are spelt out.
        options: dict[str, Any] = {"rate": condensed(rounded(rate, 15))}
        if trial.loop.schedule:
            del options["rate"]
        for name in ("scale", "loss", "gradient", "h", "optimizer"):
            if (value := getattr(settings, name)) != getattr(asked, name):
                options[name] = value
        if settings.scale != "raw":
            options["scale"] = settings.scale
        return options | ({"start": None} if self.starts_elsewhere else {})

    @property
    def matching_options(self) -> dict[str, Any] | None:
        """Say what to change in the request for the log to match. None where no option would do."""
        causes = self.causes
        if not causes or {"unknown", "loss"} & set(causes) or not (options := self.run_options):
            return None
        if "first-row" not in causes:
            return options
        return options | losing if (losing := self._losing_the_first_row()) else None

    def _losing_the_first_row(self) -> dict[str, Any] | None:
        study = self.lab.study
        table = study.source.table
        if study.edits or not table.lines or len(self.lab.model.data) < len(table):
            return None
        options: dict[str, Any] = {"header": str(table.lines[0])}
        if not any(column.named for column in table.columns) and not study.spec.names:
            return options
        # The row's numbers become the names, and a name wins over a position.
        positions = [place + 1 for place in study.columns]
        if any(column.values[0] in positions for column in table.columns):
            return None
        *x, y = map(str, positions)
        return options | {"x": x, "y": y}


def check(lab: Lab, log: Log, columns: str | None = None) -> Checked:
    """`columns` says what each of the log's columns is, where the user had to."""
    if lab.blind:
        raise InputError("This lab hides its descent while you guess. Reveal it with ! and save.")
    run, options = lab.run, lab.options
    varies = run.rates.constant_until(0) != np.inf
    true = Loop(lab.study.problem, run.settings, run.rates if varies else None)
    with np.errstate(all="ignore"):
        ways = readings(log, lab.model, columns, options.steps)
        if not true.jumps:
            affordable = np.searchsorted(ways[0].steps, _MICROSECONDS_OF_STEPS / true.step_cost)
            ways = [each.first(max(int(affordable), _ALWAYS_JUDGED)) for each in ways]
        search = Search(true, open_start=not options.start, open_rate=False)
        if (
            not options.rate
            and not _has_the_examples_rate(lab)
            and not search.first([Account()], ways)
        ):
            # An automatic rate and scale are gdtui's own choice, which nobody's loop has to share.
            plain = true.changed(scale=options.scale or "raw")
            search = Search(plain, search.open_start, open_rate=True)
        judgement = judge(search, ways)
    return Checked(lab, log, search, judgement)


def _has_the_examples_rate(lab: Lab) -> bool:
    preset, settings = lab.study.preset, lab.run.settings
    return set(preset.rate or ()) == set(settings.rate) and preset.scale == settings.scale
