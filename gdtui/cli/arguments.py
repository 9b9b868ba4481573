"""The options that the commands share, built from the lab's own declarations."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click
from click.shell_completion import CompletionItem

from gdtui.lab.data.examples import EXAMPLES
from gdtui.lab.data.source import empty_source
from gdtui.lab.opening import Origin
from gdtui.lab.options.specs import (
    DEGREE,
    GUESS,
    MODEL_TEXTS,
    PREDICT,
    READ_SETTINGS,
    RUN_SETTINGS,
    OptionSpec,
)
from gdtui.report.glyphs import printable
from gdtui.tables.read import read_stream
from gdtui.text.errors import InputError
from gdtui.text.progress import Progress

_MODEL = "The model"

Command = TypeVar("Command", bound=Callable[..., Any])


class Grouped(click.Option):
    """An option with a heading to stand under in --help."""

    def __init__(self, *args: Any, group: str, **more: Any) -> None:
        super().__init__(*args, **more)
        self.group = group


class GroupingCommand(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        groups: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (record := parameter.get_help_record(ctx)):
                group = parameter.group if isinstance(parameter, Grouped) else "Other options"
                groups.setdefault(group, []).append((printable(record[0]), printable(record[1])))
        for heading in sorted(groups, key="Other options".__eq__):
            with formatter.section(heading):
                formatter.write_dl(groups[heading])


def option(
    setting: OptionSpec, multiple: bool = False, group: str = ""
) -> Callable[[Command], Command]:
    shared: dict[str, Any] = {"help": setting.help, "cls": Grouped, "group": group or setting.group}
    if setting.is_switch:
        flags = f"{setting.flag}/{setting.words(False)[0]}"
        return click.option(flags, setting.name, default=None, **shared)
    return click.option(
        setting.flag,
        setting.name,
        metavar=setting.metavar,
        multiple=multiple,
        shell_complete=lambda _, __, typed: [c for c in setting.choices if c.startswith(typed)],
        **shared,
    )


def complete_data(_: click.Context, __: object, typed: str) -> list[CompletionItem]:
    """An example's name, unless a file also begins so: a shell offers only one kind at a time."""
    examples = [CompletionItem(name) for name in EXAMPLES if typed and name.startswith(typed)]
    if examples and not any(Path().glob(f"{typed}*")):
        return examples
    return [CompletionItem(typed, type="file")]


def _together(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def descent_options(command: Command) -> Command:
    """The data, the model and the run."""
    return _together(
        click.argument("data", required=False, shell_complete=complete_data),
        click.option(
            "-y",
            cls=Grouped,
            group=_MODEL,
            metavar="COL",
            help="The column to predict: a name, a position from 1, or an expression.",
        ),
        click.option(
            "-x",
            cls=Grouped,
            group=_MODEL,
            metavar="COL",
            multiple=True,
            help="A column or expression to predict from. Repeats.",
        ),
        *(option(each, group=_MODEL) for each in (*MODEL_TEXTS.values(), DEGREE)),
        click.option(
            "--no-intercept",
            "intercept",
            cls=Grouped,
            group=_MODEL,
            flag_value="no",
            default=None,
            help="Fit through the origin.",
        ),
        *map(option, RUN_SETTINGS.values()),
        *(option(each, group="Reading the file") for each in READ_SETTINGS.values()),
        click.option("--data-file", metavar="FILE", help="A saved lab's data, if it has moved."),
    )(command)


def lab_options(command: Command) -> Command:
    """Those, and what a person adds to a lab."""
    return _together(
        descent_options,
        option(GUESS, multiple=True, group="Other options"),
        option(PREDICT, multiple=True, group="Other options"),
        click.option("--blind", is_flag=True, help="Hide the optimum until it is revealed."),
        click.option("--task", metavar="TEXT", help="A task to show when the lab opens."),
        click.option("--resume", is_flag=True, help="Open the newest autosaved lab."),
    )(command)


def origin_of(request: dict[str, Any], progress: Progress) -> Origin:
    """What DATA stands for."""
    data = request["data"]
    if request.get("resume"):
        from gdtui.lab.storage.autosave import resumable

        if data:
            raise InputError(f"Give {data} or --resume, not both: a lab brings its own data.")
        if not (path := resumable(lambda error: print(f"gdtui: {error}", file=sys.stderr))):
            raise InputError("There is no lab to resume: none is kept, or each is open elsewhere.")
        return str(path)
    if data == "-":
        return read_stream(sys.stdin.buffer, progress)
    if data is None and request.get("function") is not None:
        return empty_source("function")
    return "game-time" if data is None else str(data)


def print_json(result: object) -> None:
    """What --json does. The text is UTF-8, whatever the terminal's encoding."""
    from gdtui.report.exports import as_json

    click.echo(as_json(result).encode())
