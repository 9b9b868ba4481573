"""Lessons: choosing one, and the one key that answers, hints and goes on."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from rich.cells import cell_len

from gdtui.lab.lab import Lab
from gdtui.lab.opening import open_lab
from gdtui.lessons.catalogue import built_in, find_lesson, is_lesson_file
from gdtui.lessons.following import Place
from gdtui.lessons.kept import kept_work
from gdtui.lessons.setting_up import open_lesson, put_back
from gdtui.text.errors import InputError
from gdtui.tui.dialogs import Item, Picker, matching
from gdtui.tui.lesson_card import card_of, is_hinted, place_in
from gdtui.tui.session import Session, prepared

_CORNER_ROOM = 36  # cells for a choice, in a dialog half as wide as the screen
_ANSWER_STARTS = frozenset("0123456789.-(")


def press(session: Session) -> None:
    """Do whatever the strip offers. With no lesson under way, list the lessons."""
    place = _place(session)
    if not place or place.is_finished or place.record.put_away:
        browse(session)
    elif not place.is_waiting or not (place.step.goal or place.step.is_question):
        _move(session, place, place.passing())
    elif place.step.is_question:
        _ask(session, place)
    else:
        _offer_help(session, place)


def waits_to_go_on(session: Session) -> bool:
    card = card_of(session.lab, session.view)
    return bool(card and card.move == "go on")


def go_back(session: Session) -> None:
    """Put the lab and the view back as the step began."""
    place = _place(session)
    if not place or place.is_finished or place.record.put_away:
        raise InputError("That key is for a lesson under way. Press > for the lessons.")
    session.change(lambda _, progress: place.restarting(progress), partial(_settle, session))


def begins_answer(session: Session, character: str | None) -> bool:
    """When a question asks for a number, its first character opens the box for the answer."""
    if session.dialog or session.view.typing or character not in _ANSWER_STARTS:
        return False
    place = _place(session)
    if not place or place.is_finished or place.record.put_away:
        return False
    return place.is_waiting and place.step.is_question and not place.step.choices


def notice(session: Session) -> None:
    """See whether the goal has been reached. Wait for a run to the end to get there."""
    place = None if session.job or session.playback.goal else _place(session)
    if place and not place.record.put_away and (lab := place.noticing()) is not session.lab:
        session.playback.stop()
        session.show(lab)


def browse(session: Session) -> None:
    record, place = session.lab.lesson, _place(session)
    progress = {name: _steps_done(session, name) for name in built_in()}
    items = {
        name: _listed(session, number, name, done)
        for number, (name, done) in enumerate(progress.items(), 1)
    }
    first = []
    if place and place.record.put_away and not place.is_finished:
        first.append(Item("go back", place.lesson.title, partial(_put_away, session, False)))
    elif name := _next_up(progress, record.name if record else None):
        first.append(items[name]._replace(label=f"next: {items[name].label}"))
    last = [_putting_away(session)] if record and not record.put_away else []

    def search(typed: str) -> list[Item]:
        if is_lesson_file(typed):
            return [Item(typed, "a lesson of your own", partial(begin, session, typed))]
        return matching([*first, *items.values(), *last], typed)

    text = "Each takes five to ten minutes. Choose one, or type a file's name."
    session.dialog = Picker("Lessons", search, text)


def _steps_done(session: Session, name: str) -> int:
    record = session.lab.lesson
    if record and record.name == name and record.attempts:
        return len(record.attempts)
    return kept.steps_done if (kept := kept_work(find_lesson(name)[0])) else 0


def _next_up(progress: dict[str, int], in_hand: str | None) -> str | None:
    """Name the lesson after the one in hand or, with none, the place to go on from."""
    names, begun = list(progress), [name for name, done in progress.items() if done]
    if not in_hand and begun:
        in_hand = begun[-1]
        if progress[in_hand] < len(find_lesson(in_hand)[0].steps):
            return in_hand
    return names[names.index(in_hand) + 1] if in_hand and in_hand in names[:-1] else None


def _listed(session: Session, number: int, name: str, done: int) -> Item:
    """Tick a lesson that was finished, and say how many steps of one that was begun are done."""
    lesson = find_lesson(name)[0]
    steps = len(lesson.steps)
    mark = " ✓" if done >= steps else f" {done}/{steps}" if done else ""
    return Item(f"{number} {name}{mark}", lesson.about, partial(begin, session, name))


def begin(session: Session, wanted: str) -> None:
    def arrive(lab: Lab) -> None:
        _take_up(session, None, lab)
        offer_kept_work(session)

    session.start(lambda progress: prepared(open_lesson(wanted, progress), progress), arrive)


def offer_kept_work(session: Session) -> None:
    """Ask before going on from earlier work, since on a shared account it may be another's."""
    place = _place(session)
    if not place or not (kept := kept_work(place.lesson)):
        return

    def go_on() -> None:
        session.start(
            lambda progress: prepared(open_lab(kept.path, {}, progress), progress),
            partial(_take_up, session, kept.path),
        )

    if kept.steps_done < (steps := len(place.lesson.steps)):
        items = [Item("Go on from there", "", go_on), Item("Start afresh", "", lambda: None)]
        text = f"You have done {kept.steps_done} of its {steps} steps before."
        session.dialog = Picker(place.lesson.title, items, text)


def _take_up(session: Session, path: Path | None, lab: Lab) -> None:
    session.take_up(lab, path, keep=False)
    resume(session)


def resume(session: Session) -> None:
    if (place := _place(session)) and not place.is_finished and not place.lab.step_start:
        session.show(place.resuming(), keep=False)
    _look(session)


def _look(session: Session) -> None:
    """Bring up all the panes, and the chart that the step is about."""
    if (place := _place(session)) and not place.is_finished:
        view = session.view
        view.chart, view.focus, view.zoomed = place.step.chart or view.chart, "chart", False


def _settle(session: Session) -> None:
    """Showing a descent that has moved selects it, which the step may not want."""
    session.show(put_back(session.lab))
    _look(session)


def _place(session: Session) -> Place | None:
    with suppress(InputError):  # The strip says what is wrong with it.
        return place_in(session.lab, session.view)
    return None


def _move(session: Session, before: Place, lab: Lab) -> None:
    after = Place.of(lab)
    if not after or after.number == before.number or after.is_finished:
        session.show(lab)
    else:
        session.change(lambda _, progress: after.beginning(progress), partial(_settle, session))


def _on_the_spot(session: Session, move: Callable[[Place], Lab]) -> Callable[[], None]:
    """The descent may play on behind a dialog, so find the place again when that is answered."""

    def act() -> None:
        if place := _place(session):
            _move(session, place, move(place))

    return act


def _ask(session: Session, place: Place) -> None:
    def answer(text: str) -> Item:
        return Item(text, "", _on_the_spot(session, lambda place: place.answering(text)))

    help = "skip or restart" if is_hinted(place, session.view) else "get a hint"
    stuck = partial(_offer_help, session, place)

    def search(typed: str) -> list[Item]:
        if place.step.choices:
            return matching([*map(answer, place.step.choices), Item(f"({help})", "", stuck)], typed)
        return [
            answer(typed) if typed.strip() else Item(f"A number, or Enter to {help}", "", stuck)
        ]

    # A dialog that is too wide for the corner covers the question.
    fits = all(cell_len(choice) <= _CORNER_ROOM for choice in place.step.choices or ())
    question = "" if fits else place.step.text.filled(place.situation).replace("`", "")
    session.dialog = Picker(
        "Your answer", search, question, in_corner=fits, takes_text=not place.step.choices
    )


def _offer_help(session: Session, place: Place) -> None:
    """The hint goes in the strip, where it stays in view while the keys that it names work."""
    if not is_hinted(place, session.view):
        session.view.hinted = place.number
        return
    items = [
        Item("Back to the step", "", lambda: None),
        Item("Start the step again", "", partial(go_back, session)),
        Item("Skip this step", "", _on_the_spot(session, Place.passing)),
        _putting_away(session),
        Item("Open another lesson", "", partial(browse, session)),
    ]
    session.dialog = Picker("Stuck?", items, in_corner=True)


def _putting_away(session: Session) -> Item:
    return Item("Put the lesson away", "> undoes it", partial(_put_away, session, True))


def _put_away(session: Session, away: bool) -> None:
    if record := session.lab.lesson:
        session.show(replace(session.lab, lesson=replace(record, put_away=away)))
