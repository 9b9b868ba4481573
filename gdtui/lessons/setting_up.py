"""Opening a lesson in a new lab, setting that lab up for a step, and putting it back."""

from dataclasses import replace
from pathlib import Path

from gdtui.lab.changes.data import record_of_data
from gdtui.lab.data.examples import EXAMPLES
from gdtui.lab.data.source import empty_source
from gdtui.lab.lab import Lab, Subject
from gdtui.lab.lesson import LessonRecord
from gdtui.lab.opening import Origin, is_lab, open_lab
from gdtui.lab.storage.data.columns import with_all_columns
from gdtui.lessons.catalogue import find_lesson
from gdtui.lessons.facts import known_names
from gdtui.lessons.lesson import Lesson, LessonError, Setup
from gdtui.lessons.reading import did_you_mean
from gdtui.text.errors import InputError
from gdtui.text.progress import Progress, quiet


def open_lesson(wanted: str, progress: Progress = quiet) -> Lab:
    """Try every step's setup first, so that no mistake waits for the middle of a class."""
    lesson, folder = find_lesson(wanted)
    setup = lesson.setup
    try:
        if is_lab(setup.data):
            raise InputError("A lesson's data is a table or an example, not a saved lab.")
        request = dict(setup.request)
        if setup.test_file:
            request["test"] = str(folder / setup.test_file)
        lab = open_lab(_built_in(setup) or folder / setup.data, request, progress)
        labs = [replace(lab, lesson=LessonRecord(lesson.name, lesson.text))]
        parameters = list(lab.model.names)
        for setup in (step.setup for step in lesson.steps if step.starts_afresh):
            labs.append(set_up(labs[0], setup, progress))
            parameters += labs[-1].model.names
    except InputError as error:
        raise LessonError(lesson.name, setup.line, _as_a_mistake(error)) from None
    _check_names(lesson, known_names(dict.fromkeys(parameters)))
    lab = labs[1] if lesson.steps[0].starts_afresh else labs[0]
    return replace(lab, step_start=lab)


def set_up(lab: Lab, setup: Setup, progress: Progress = quiet) -> Lab:
    """Start again with that data and those options. The guesses stay, and undo brings all back."""
    origin, request = _built_in(setup), dict(setup.request)
    if setup.test_file or not origin:
        # A lab may come from anyone, so the lesson inside it is never a reason to read a file.
        if not has_data_of(lab, setup):
            raise InputError(
                f"This step is about {setup.data}. Press u to go back, or o to open it."
            )
        if setup.test_file:
            if not (test := lab.study.source.test):
                raise InputError(f"This step tests on {setup.test_file}. Press c to name it.")
            request["test"] = test.name
        wanted = {*setup.request.get("x", ()), setup.request.get("y")} - {None}
        at_hand = wanted <= {column.name for column in lab.study.source.table.columns}
        origin = (lab if at_hand else with_all_columns(lab, progress)).study.source
    return _with_work_of(lab, open_lab(origin, request, progress)).selecting(Subject("run"))


def put_back(lab: Lab) -> Lab:
    """Bring back the data, the runs and the selected line that the lesson's step began with."""
    if not (start := lab.step_start) or not difference(lab, start):
        return lab
    return _with_work_of(lab, start).selecting(_line_of(lab, start))


def difference(lab: Lab, start: Lab) -> str:
    """Name the first thing about the start that the lab no longer has."""
    ours, theirs = (
        (each.study.source.name, each.study.edits, each.study.in_force) for each in (lab, start)
    )
    if ours != theirs:
        return "the earlier data and model"
    if _recipes(lab) != _recipes(start):
        return "the earlier settings"
    if lab.race.step != start.race.step:
        return f"step {start.race.step:,}"
    if lab.selected != (line := _line_of(lab, start)):
        return {"guess": f"guess {line.number}", "run": "the descent"}.get(line.kind, "the optimum")
    return ""


def _recipes(lab: Lab) -> object:
    return [(run.settings, run.rates) for run in lab.race.runs]


def _line_of(lab: Lab, start: Lab) -> Subject:
    """Give the line that was selected, unless that is a guess which has been deleted since."""
    line, numbers = start.selected, (guess.number for guess in lab.all_guesses)
    return (
        Subject("run", start.active)
        if line.kind == "guess" and line.number not in numbers
        else line
    )


def _with_work_of(lab: Lab, other: Lab) -> Lab:
    return replace(
        lab,
        study=other.study,
        plans=other.plans,
        race=other.race,
        active=other.active,
        predictions=other.predictions,
        history=lab.history.after(record_of_data(lab)),
    )


def has_data_of(lab: Lab, setup: Setup) -> bool:
    return lab.study.source.name == (Path(setup.data).name or "function")


def _built_in(setup: Setup) -> Origin | None:
    if not setup.data:
        return empty_source("function")
    return setup.data if setup.data in EXAMPLES else None


def _as_a_mistake(error: InputError) -> str:
    """Where the command would ask for an option, a lesson needs an item."""
    if not (error.option and error.choices):
        return error.problem
    item = f"- {error.option.replace('_', '-')}: {next(iter(error.choices))}"
    return f"{error.problem} Settle it with an item, such as {item}"


def _check_names(lesson: Lesson, known: list[str]) -> None:
    for name, line in lesson.names.items():
        if name not in known:
            mistake = f"There is no name {name:.40}. {did_you_mean(name, known)}"
            raise LessonError(lesson.name, line, mistake)
