"""gdtui mark: one row for each lab that was handed in."""

import io
from pathlib import Path

import click

from gdtui.cli.arguments import print_json
from gdtui.cli.progress import terminal_progress
from gdtui.report.glyphs import printable
from gdtui.text.errors import InputError


@click.command()
@click.argument(
    "files", nargs=-1, required=True, type=click.Path(readable=False), metavar="FILE..."
)
@click.option(
    "--against",
    metavar="LAB",
    type=click.Path(readable=False),
    help="The lab or lesson that you handed out: score on its data, and flag what was changed.",
)
@click.option(
    "--data-file", metavar="FILE", help="The labs' data, if it is too large to be inside."
)
@click.option("--csv", "in_csv", is_flag=True, help="Print CSV, for a gradebook.")
@click.option("--json", "in_json", is_flag=True, help="Print JSON at full precision.")
def mark(
    files: tuple[str, ...], against: str | None, data_file: str | None, in_csv: bool, in_json: bool
) -> None:
    """Print one row for each saved lab: its best guess, its goals, its step and its verdict.

    A file that cannot be marked gets a row that says why.
    """
    from gdtui.lab.storage.loading import load
    from gdtui.lessons import gradebook
    from gdtui.lessons.catalogue import is_lesson
    from gdtui.lessons.marking import marks
    from gdtui.lessons.setting_up import open_lesson

    if in_csv and in_json:
        raise InputError("Give --csv or --json, not both.")
    with terminal_progress() as progress:
        handed_out = None
        if against and is_lesson(against):
            handed_out = open_lesson(against, progress)
        elif against is not None:
            handed_out = load(Path(against), data_file, progress)
        rows = list(marks(files, handed_out, data_file, progress))
    if in_json:
        print_json(rows)
    elif in_csv:
        gradebook.write_csv(rows, text := io.StringIO())
        # Excel takes a file without the mark for a legacy encoding, and garbles the names.
        written = text.getvalue()
        click.echo(written.encode("utf-8" if written.isascii() else "utf-8-sig"), nl=False)
    else:
        print(printable(gradebook.table(rows)))
