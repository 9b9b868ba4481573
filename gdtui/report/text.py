"""The readable report, and the short summary left in the shell on quitting."""

from gdtui.core.descent.run import Run
from gdtui.core.descent.settings import Settings, condensed
from gdtui.core.diagnosis.verdict import final_outlook
from gdtui.lab.lab import Lab
from gdtui.lab.options.specs import RUN_SETTINGS
from gdtui.lab.race import run_labels
from gdtui.lab.results.classes import stated
from gdtui.lab.results.comparison import Entry, entries
from gdtui.lab.results.notes import notes_of
from gdtui.lab.results.predictions import x_columns
from gdtui.lab.results.result import descent_of
from gdtui.report.statistics import FURTHER_SCORES, optimum_lines, predictions
from gdtui.text.numbers import number
from gdtui.text.widths import aligned
from gdtui.text.words import count, listed, plain

_MOST_COLUMNS = 6


def report(lab: Lab) -> str:
    lines = [*_saved_as(lab), heading(lab), *_choice(lab)]
    if lab.task:
        lines += ["", "Task", *(f"  {line}" for line in lab.task.splitlines())]
    if not lab.blind:
        lines += ["", "Optimum", *optimum_lines(lab)]
    for run, label in zip(lab.runs, run_labels(lab.runs) if lab.runs else (), strict=True):
        lines += ["", *_descent(lab, run, label)]
    lines += ["", "Compare", *_comparison(lab, entries(lab)), *predictions(lab)]
    if notes := notes_of(lab):
        lines += ["", "Notes", *(f"  {note}" for note in notes)]
    return "\n".join(lines)


def summary(lab: Lab) -> str:
    if not lab.study.fitted:
        return f"{lab.study.source.name}: no rows"
    status = f"; step {lab.step:,}, {final_outlook(lab.run, lab.step).verdict}" if lab.runs else ""
    compared = entries(lab)[-10:] if lab.blind else entries(lab)[:10]
    return "\n".join([heading(lab) + status, *_comparison(lab, compared)])


def heading(lab: Lab) -> str:
    title = f"{lab.study.source.name}: {stated(lab, lab.model.formula)}"
    if sigma := lab.study.design.sigma:
        title += f", errors in units of {sigma.text}"
    return f"{title}, {rows_used(lab)}" if lab.study.has_rows else title


def rows_used(lab: Lab) -> str:
    if not lab.study.has_rows:
        return "no data"
    used = len(lab.model.data) if lab.study.fitted else 0
    listed = lab.study.listed_rows
    return count(used, "row") if used == listed else f"{used:,} of {count(listed, 'row')}"


def method(run: Run) -> list[str]:
    """Describe the settings that differ from plain descent on the MSE, in a phrase each."""
    settings, phrases = run.settings, []
    for name, spec in RUN_SETTINGS.items():
        value = getattr(settings, name, None)
        if value is None or not spec.applies(settings):
            continue
        if spec.is_switch:
            phrases += [] if value else [f"no {name}"]
        elif name == "penalty_scale":
            phrases += [] if value == settings.scale else [f"penalty in {value} units"]
        elif spec.sign:
            phrases.append(f"{spec.sign} {number(value, 4 if name == 'delta' else 6)}")
        elif spec.choices and name != "scale" and value != getattr(Settings, name):
            phrases.append(run.objective.loss.label if name == "loss" else str(value))
    return phrases


def units(run: Run) -> str:
    scale = run.settings.scale
    raw = "unscaled" if run.objective.loss.name == "function" else "raw data"
    return {"raw": raw, "whiten": "whitened"}.get(scale, f"{scale} scale")


def excess(entry: Entry) -> str:
    if entry.subject.kind == "optimum" or entry.excess is None:
        return ""
    return f"+{number(entry.excess)}" if entry.excess >= 0 else number(entry.excess)


def _saved_as(lab: Lab) -> list[str]:
    """Name the lab's file, since a whole class has the same data."""
    if not lab.opening or not lab.opening.saved:
        return []
    by = f", saved by {lab.saved_by}" if lab.saved_by else ""
    return [f"Lab {plain(str(lab.opening.data))}{by}"]


def _choice(lab: Lab) -> list[str]:
    """Say which columns were chosen, where others would have done too."""
    study = lab.study
    if not study.choice.alternatives or study.source.example:
        return []
    x = listed(column.name for column in x_columns(study))
    return [f"  Chose {lab.model.data.y_name} as y, and {x} as x. For others, give -y COL -x COL."]


def _descent(lab: Lab, run: Run, label: str) -> list[str]:
    descent = descent_of(lab, run)
    rate = descent.rate_formula or ", ".join(map(number, condensed(descent.rate)))
    facts = [units(run), *method(run), f"rate {rate}"]
    if descent.rate_limit:
        facts.append(f"limit for a common rate {number(descent.rate_limit)}")
    title = "Descent" if label == "descent" else f"Descent ({label})"
    lines = [f"{title}: step {descent.steps:,}, {descent.verdict}", f"  {' · '.join(facts)}"]
    if lab.study.is_written:
        # A formula's parameters go in alphabetical order, which need not be the written one.
        start = zip(lab.model.names, map(number, descent.start), strict=True)
        lines.append(f"  From {', '.join(f'{name}={value}' for name, value in start)}")
    if descent.command:
        lines += [f"  {descent.reason} {descent.advice}:", f"    {descent.command}"]
    else:
        lines.append(
            f"  {descent.reason} {descent.advice}." if descent.advice else f"  {descent.reason}"
        )
    if descent.scale != "raw":
        lines.append(f"  In scaled units: {', '.join(map(number, descent.scaled_values))}")
    if (run.objective.loss, run.settings.prices) != (lab.loss, lab.run.settings.prices):
        own, least = number(descent.loss), number(run.objective.least)
        lines.append(f"  {run.objective.loss.label} {own}, against the optimum's {least}")
    return lines


def _comparison(lab: Lab, compared: list[Entry]) -> list[str]:
    names = lab.model.names
    further = {
        title: name
        for name, title in FURTHER_SCORES.items()
        if compared and getattr(compared[0], name) is not None and name != "test_mse"
    }
    label = f"{lab.loss.label} + penalty" if "penalty" in further else lab.loss.label
    rows = [["", *names, label, *further, "" if lab.blind else "excess"]]
    for entry in compared:
        blind_mark = "best so far" if entry.best_so_far else ""
        last = blind_mark if lab.blind else excess(entry)
        scores = (entry.score, *(getattr(entry, name) for name in further.values()))
        rows.append([entry.label, *map(number, (*entry.point.values, *scores)), last])
    if len(names) > _MOST_COLUMNS:
        rows = [list(column) for column in zip(*rows, strict=True)]
    lines = aligned(rows) if compared else ["  No guesses yet."]
    if lab.blind:
        lines.append("  The optimum is hidden: this lab is for blind guessing.")
    elif lab.revealed_after is not None:
        lines.append(f"  Guesses made before the optimum was revealed: {lab.revealed_after}")
    return lines
