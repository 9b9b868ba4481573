"""gdtui learn: list the lessons, and open one."""

import click
from click.shell_completion import CompletionItem

from gdtui.cli.progress import terminal_progress
from gdtui.cli.terminal import app_can_open, importing_the_app
from gdtui.report.glyphs import printable


def _complete(_: click.Context, __: object, typed: str) -> list[CompletionItem]:
    from gdtui.lessons.catalogue import built_in

    names = [CompletionItem(name) for name in built_in() if name.startswith(typed)]
    return names or [CompletionItem(typed, type="file")]


@click.command()
@click.argument("lesson", required=False, shell_complete=_complete)
@click.option("--list", "listing", is_flag=True, help="Only print the lessons, or LESSON's steps.")
@click.option("--ascii", "ascii_only", is_flag=True, help="Draw with ASCII alone.")
def learn(lesson: str | None, listing: bool, ascii_only: bool) -> None:
    """Take a lesson inside the app: a few lines that ask for one thing at a time.

    LESSON is a built-in lesson's name or number, or a Markdown file. If you have begun it
    before, you can go on from where you were.
    """
    if not listing and app_can_open():
        with importing_the_app():
            from gdtui.cli.launch import launch_lesson

        launch_lesson(lesson, ascii_only)
        return
    print(printable("\n".join(_steps(lesson) if lesson else _lessons())))
    if not listing:
        hint = "There is no terminal here, so this is the list. Over SSH, use ssh -t for a lesson."
        click.echo(f"gdtui: {hint}", err=True)


def _lessons() -> list[str]:
    from gdtui.lessons.catalogue import built_in, find_lesson

    width = max(map(len, built_in()))
    lines = [
        f"{number} {name:{width}}  {find_lesson(name)[0].about}"
        for number, name in enumerate(built_in(), 1)
    ]
    return [*lines, "", "Open one by its name or number: gdtui learn 1"]


def _steps(wanted: str) -> list[str]:
    """Open it as the app would, so that every mistake in it is found."""
    from gdtui.lessons.catalogue import find_lesson
    from gdtui.lessons.setting_up import open_lesson

    with terminal_progress() as progress:
        open_lesson(wanted, progress)
    lesson, _ = find_lesson(wanted)
    steps = (
        f"{number:3} {step.title}{' (goal)' if step.goal else ''}"
        for number, step in enumerate(lesson.steps, 1)
    )
    return [lesson.title, *steps]
