"""gdtui, gdtui fit, and the group that holds them with the other commands."""

import os
import signal
import sys
from pathlib import Path
from typing import Any

import click
from click.shell_completion import CompletionItem

from gdtui.cli.arguments import GroupingCommand, complete_data, lab_options, origin_of, print_json
from gdtui.cli.check import check
from gdtui.cli.learn import learn
from gdtui.cli.mark import mark
from gdtui.cli.plot import check_plot, plot_options, plotted
from gdtui.cli.progress import terminal_progress
from gdtui.cli.sample import sample
from gdtui.cli.terminal import app_can_open, importing_the_app
from gdtui.lab.changes.data import finished
from gdtui.lab.data.examples import EXAMPLES
from gdtui.lab.opening import is_lab, open_lab
from gdtui.lab.options.specs import RUN_SETTINGS
from gdtui.lab.results.result import result_of
from gdtui.report.glyphs import printable
from gdtui.report.text import report
from gdtui.text.errors import InputError
from gdtui.text.words import plain

_EXAMPLES = "\b\nExamples to give as DATA:\n" + "\n".join(
    f"  {name:10} {example.about}" for name, example in EXAMPLES.items()
)
_COMMANDS = """\b
Other commands, each with its own --help:
  gdtui learn [LESSON]    take a lesson inside the app; start here
  gdtui fit [DATA]        print the result instead; --json, --log FILE
  gdtui check LOG [DATA]  compare your own descent's log with the true one
  gdtui mark FILE...      print one row for each lab that was handed in
  gdtui sample            print generated data"""


class _Commands(click.Group):
    """Opens the app unless the first word names a command, and ends bad input with one message."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        completing_a_command = ctx.resilient_parsing and not args
        if not completing_a_command and not (args and args[0] in self.commands):
            args = ["open", *args]
        return super().parse_args(ctx, args)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        """A first word may be a command, or anything that the app takes."""
        if incomplete.startswith("-"):
            return open_app.shell_complete(click.Context(open_app), incomplete)
        commands = super().shell_complete(ctx, incomplete) if incomplete else []
        return commands or complete_data(ctx, None, incomplete)

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        name, command, rest = super().resolve_command(ctx, args)
        return "" if name == "open" else name, command, rest

    def invoke(self, ctx: click.Context) -> Any:
        try:
            try:
                return super().invoke(ctx)
            finally:
                if sys.stdout:
                    sys.stdout.flush()
        except (KeyboardInterrupt, click.Abort):
            raise click.exceptions.Exit(128 + signal.SIGINT) from None
        except click.UsageError as error:
            # It may quote a file's name, which a shell's * has put there.
            raise click.UsageError(plain(error.format_message()), error.ctx) from None
        except InputError as error:
            message = str(error)
        except MemoryError:
            message = "There is not enough memory for this data."
        except BrokenPipeError:
            raise  # Whoever was reading has seen enough, and click ends quietly.
        except OSError as error:
            message = f"Cannot write the output: {error.strerror}."
            # Python would try to write the rest again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        print(f"gdtui: {message}", file=sys.stderr)
        raise click.exceptions.Exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
def gdtui() -> None:
    pass


@gdtui.command(
    "open", cls=GroupingCommand, hidden=True, epilog=printable(f"{_COMMANDS}\n\n{_EXAMPLES}")
)
@lab_options
@click.option("--ascii", "ascii_only", is_flag=True, help="Draw with ASCII alone.")
@click.version_option(package_name="gdtui", prog_name="gdtui")
def open_app(ascii_only: bool, **request: Any) -> None:
    """Step gradient descent on a regression, and compare your guesses with the optimum.

    DATA is a CSV, text or workbook file, an example's name, - for standard input, or a saved lab.
    The default is game-time.
    """
    if not app_can_open(request["data"] == "-"):
        _print_fit(request)
        hint = "There is no terminal here, so this is the report. Over SSH, use ssh -t for the app."
        print(f"gdtui: {hint}", file=sys.stderr)
        return
    with importing_the_app():
        from gdtui.cli.launch import launch

    launch(request, ascii_only)


@gdtui.command(cls=GroupingCommand, epilog=printable(_EXAMPLES))
@lab_options
@click.option("--json", "in_json", is_flag=True, help="Print JSON at full precision.")
@click.option("--log", metavar="FILE", help="Write every step to FILE as CSV; - prints it instead.")
@click.option("--save", metavar="FILE", help="Save the lab at step 0 as FILE.json, to hand out.")
@plot_options
@click.option("--force", is_flag=True, help="Replace FILE without asking.")
def fit(in_json: bool, log: str | None, save: str | None, force: bool, **request: Any) -> None:
    """Print the optimum, the descent and each guess's MSE."""
    if save and not is_lab(save):
        raise InputError(f"A lab's name ends in .json, but {save} does not.")
    check_plot(request["plot"], request["chart"], in_json or log == "-")
    for name in (log, save, request["plot"]):
        if name and name != "-" and not force:
            _ask_to_replace(Path(name))
    _print_fit(request, in_json, log, save)


gdtui.add_command(check)
gdtui.add_command(learn)
gdtui.add_command(mark)
gdtui.add_command(sample)


def _print_fit(
    request: dict[str, Any], in_json: bool = False, log: str | None = None, save: str | None = None
) -> None:
    with terminal_progress() as progress:
        origin = origin_of(request, progress)
        lab = opened = open_lab(origin, request, progress)
        if lab.blind and log:
            raise InputError("There is no log while the optimum is hidden: the descent waits.")
        # A saved lab is reported as it was handed in.
        as_saved = is_lab(origin) and all(request[name] is None for name in RUN_SETTINGS)
        if lab.runs and not as_saved:
            lab = finished(lab, progress)
        chart = plotted(lab, request.get("plot"), request.get("chart"))
        if save:
            from gdtui.lab.storage import saving

            saving.save(opened, Path(save))
        if log:
            from gdtui.report.exports import EXPORTS

            if log == "-":
                EXPORTS["log"].write(lab, sys.stdout)
            else:
                EXPORTS["log"].save(lab, Path(log), progress)
    if in_json:
        print_json(result_of(lab))
    elif log != "-":
        print(printable(report(lab)) + chart)
    for name in (request.get("plot"), save, log):
        if name and name != "-":
            sys.stdout.flush()
            click.echo(printable(plain(f"Wrote {name}.")), err=True)


def _ask_to_replace(path: Path) -> None:
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        return
    can_ask = sys.stdin.isatty() and sys.stderr.isatty()
    if not (can_ask and click.confirm(plain(f"Replace {path}?"), err=True)):
        raise InputError(f"{path} exists, and was left as it is. Add --force to replace it.")
