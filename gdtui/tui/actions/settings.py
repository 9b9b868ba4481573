"""The settings dialog, which is made from the table of options."""

from contextlib import suppress
from dataclasses import MISSING, fields, replace
from typing import Any

from gdtui.core.descent.settings import Settings, condensed
from gdtui.core.models.model import SCALES
from gdtui.lab.changes.runs import with_options, with_run_kept
from gdtui.lab.lab import Lab
from gdtui.lab.options.specs import AUTOMATIC, RUN_SETTINGS, OptionSpec, read_all
from gdtui.lab.options.values import as_text
from gdtui.text.errors import InputError
from gdtui.text.numbers import number
from gdtui.tui.dialogs import Form, Row
from gdtui.tui.session import Session

_DEFAULTS = {each.name: each.default for each in fields(Settings) if each.default is not MISSING}


def edit_settings(session: Session, keeping: bool = False) -> None:
    """With `keeping`, the changed run joins the one that is there."""
    lab = with_run_kept(session.lab) if keeping else session.lab
    rows = {spec.name: _row(lab, spec) for spec in _offered(lab)}
    before = {name: row.text for name, row in rows.items()}

    def typed() -> dict[str, str]:
        return {name: row.text for name, row in rows.items() if row.text != before[name]}

    def show_what_applies(_: Row | None = None) -> None:
        settings = _as_typed(lab.run.settings, typed())
        for name, row in rows.items():
            row.shown = _can_apply(RUN_SETTINGS[name], settings)

    def submit(_: list[str]) -> None:
        shown = {name: text for name, text in typed().items() if rows[name].shown}
        changes = read_all(RUN_SETTINGS, shown)
        if changes:
            session.view.last_setting = list(changes)[-1]
        if changes or keeping:
            session.change(lambda _, progress: with_options(lab, progress, **changes))

    show_what_applies()
    title = "A run to race this one" if keeping else "Settings"
    # A setting is often tried at several values in turn.
    last = session.view.last_setting
    cursor = list(rows).index(last) if last in rows and rows[last].shown else 0
    session.dialog = Form(title, list(rows.values()), submit, show_what_applies, cursor=cursor)


def _offered(lab: Lab) -> list[OptionSpec]:
    """A bare function has no rows to make batches of."""
    batches = RUN_SETTINGS["batch"].group
    return [spec for spec in RUN_SETTINGS.values() if lab.study.has_rows or spec.group != batches]


def _as_typed(settings: Settings, typed: dict[str, str]) -> Settings:
    """Take in whatever can be read so far."""
    for name in typed.keys() & _DEFAULTS.keys():
        with suppress(InputError):
            value = read_all(RUN_SETTINGS, {name: typed[name]})[name]
            settings = replace(settings, **{name: _DEFAULTS[name] if value is None else value})
    return settings


def _can_apply(spec: OptionSpec, settings: Settings) -> bool:
    """Some options, such as a batch, apply as soon as they are given."""
    if spec.applies(settings):
        return True
    given: dict[str, Any] = {spec.name: 1}
    return spec.name in _DEFAULTS and spec.applies(replace(settings, **given))


def _row(lab: Lab, spec: OptionSpec) -> Row:
    label, asked = spec.flag.removeprefix("--"), getattr(lab.options, spec.name)
    now = getattr(lab.run.settings, spec.name, None)
    if spec.choices == SCALES:
        help = f"Now {now}. {spec.help}" if now else spec.help
        return Row(label, asked or AUTOMATIC, (AUTOMATIC, *lab.model.scales), help=help)
    if choices := ("yes", "no") if spec.is_switch else spec.choices:
        chosen = as_text(now) if as_text(now) in choices else choices[0]
        return Row(label, chosen, choices, help=spec.help)
    if spec.name == "rate":
        now = condensed(lab.run.rates.latest)
    text = "" if asked is None else as_text(asked)
    return Row(label, text, detail=_in_force(now), help=spec.help)


def _in_force(value: object) -> str:
    if isinstance(value, tuple):
        return "now " + ",".join(map(number, value))
    if isinstance(value, float):
        return f"now {number(value)}"
    return "–" if value is None else f"now {value}"
