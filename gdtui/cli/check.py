"""The command that checks the log of someone's own loop."""

import sys
from pathlib import Path
from typing import Any

import click

from gdtui.cli.arguments import descent_options, origin_of, print_json
from gdtui.cli.progress import terminal_progress
from gdtui.lab.opening import is_lab, open_lab
from gdtui.lab.options.specs import READ_SETTINGS, read_all
from gdtui.lab.options.values import as_text
from gdtui.report.glyphs import printable
from gdtui.tables.read import read_stream
from gdtui.tables.table import ReadOptions
from gdtui.text.errors import InputError
from gdtui.text.shell import command_line, file_word
from gdtui.text.words import plain


@click.command()
@click.argument("log", type=click.Path(allow_dash=True, readable=False))
@descent_options
@click.option(
    "--columns", metavar="NAMES", help="What each number in LOG is, as in step,b,a,-,loss."
)
@click.option("--json", "in_json", is_flag=True, help="Print JSON at full precision.")
def check(log: str, in_json: bool, **request: Any) -> None:
    """Compare your own descent's log with the true one, and say why they differ.

    LOG holds parameters or losses by step, as a table or as your loop printed them; - is standard
    input. Give the DATA and options that the loop used. The exit status is 1 for a difference.
    """
    from gdtui.checking import checked
    from gdtui.checking.log import logs
    from gdtui.checking.report import check_report, check_result

    if log == request["data"] == "-":
        raise InputError("LOG and DATA cannot both be standard input. Put one in a file.")
    reading = ReadOptions(**read_all(READ_SETTINGS, request))
    with terminal_progress() as progress:
        lab = open_lab(origin_of(request, progress), request, progress)
        source = read_stream(sys.stdin.buffer, progress) if log == "-" else Path(log)
    name = "The piped log" if log == "-" else plain(log)
    outcome = checked.check(lab, logs.read_log(source, name, reading), request["columns"])
    options = outcome.matching_options
    # A saved lab brings its rows already read.
    if options and "header" in options and is_lab(request["data"]):
        options = None
    result = check_result(outcome, _command(log, request | options) if options else None)
    if in_json:
        print_json(result)
    else:
        print(printable(check_report(outcome, result)))
    sys.exit(1 if result.matches is False else 0)


def _command(log: str, request: dict[str, Any]) -> str:
    files = [name for name in (log, request["data"]) if name is not None]
    words = list(map(file_word, files))
    for option in check.params:
        value = request.get(option.name or "")
        if not isinstance(option, click.Option) or value is None:
            continue
        for each in value if option.multiple else [value]:
            words += option.opts[:1] if option.is_flag else [option.opts[0], as_text(each)]
    return command_line(["gdtui", "check", *words])
