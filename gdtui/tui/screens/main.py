"""The panes, the lines around them, and the one field in which values are typed."""

from contextlib import suppress
from functools import partial
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import ActiveBinding, BindingType
from textual.containers import Horizontal, Vertical
from textual.errors import NoWidget
from textual.screen import Screen

from gdtui.tui import keys
from gdtui.tui.actions import pointing
from gdtui.tui.layout import ONE_LINE_WIDTH, is_crowded, is_single, is_wide, shown_panes
from gdtui.tui.lesson_card import LESSON_KEY, card_of
from gdtui.tui.panes.base import Drawn, Pane, message_canvas
from gdtui.tui.panes.chart import ChartPane
from gdtui.tui.panes.compare import ComparePane
from gdtui.tui.panes.data import DataPane
from gdtui.tui.panes.editor import Editor
from gdtui.tui.panes.lesson import LessonStrip
from gdtui.tui.panes.log import LogPane
from gdtui.tui.panes.parameters import ParametersPane
from gdtui.tui.panes.status import MessageLine, StatusBar, line_beneath
from gdtui.tui.screens.footer import KeyFooter, footer_bindings
from gdtui.tui.session import Message, Session
from gdtui.tui.themes import Palette
from gdtui.tui.view import Scene


class LateChartPane(ChartPane):
    """It holds its place until plotext has been imported, so that the tables need not wait."""

    can_draw = False

    def draw(self, scene: Scene, size: tuple[int, int]) -> Drawn:
        if self.can_draw:
            return super().draw(scene, size)
        return Drawn(message_canvas(size, "Drawing…"), [])


class MainScreen(Screen[None], inherit_bindings=False):
    AUTO_FOCUS = ""  # the view says which pane has the focus
    BINDINGS: ClassVar[list[BindingType]] = list(keys.bindings())

    palette: Palette

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._hints: list[keys.Hint] = []

    def compose(self) -> ComposeResult:
        self._status, self._line, self._editor = StatusBar(), MessageLine(), Editor(self.session)
        # The log moves to the left on a wide screen. A widget cannot, so each side has one.
        self._left = [DataPane("data"), ParametersPane("parameters"), ComparePane("compare")]
        self._logs = LogPane("log"), LogPane("log")
        self._charts = [LateChartPane("fit"), LateChartPane("loss"), LateChartPane("chart")]
        self._over_log = ParametersPane("parameters")  # for when a lesson has taken its room
        self._panes: list[Pane] = [*self._left, *self._charts, *self._logs, self._over_log]
        self._lesson = LessonStrip()
        yield self._status
        yield self._lesson
        with Horizontal(id="panes"):
            yield Vertical(*self._left, self._logs[0], id="left")
            with Vertical(id="right"):
                yield Horizontal(*self._charts[:2], id="pinned")
                yield self._charts[2]
                yield self._logs[1]
                yield self._over_log
        yield self._line
        yield self._editor
        yield KeyFooter()

    def on_mount(self) -> None:
        self.screen_layout_refresh_signal.subscribe(self, self._place_editor, immediate=True)
        self.show(self.session.scene())

    def show(self, scene: Scene) -> None:
        session = self.session
        self._arrange(scene)
        self._lesson.show(card := card_of(session.lab, scene.view), scene.view.size[0])
        self._status.withholds_verdict = bool(card and card.is_question)
        self._status.show(scene, self.palette)
        for pane in self._panes:
            pane.is_active = pane.pane == scene.view.active
            pane.show(scene, self.palette)
        in_a_dialog = session.dialog and not session.job  # where advice on keys would be wrong
        self._line.show(Message("", "text") if in_a_dialog else line_beneath(session, scene, card))
        self._editor.show(scene.view.typing)
        self._place_editor()
        if (hints := keys.footer(session)) != self._hints:
            self._hints = hints
            self.refresh_bindings()

    @property
    def lesson_ends(self) -> int:
        """This is the first row beneath the lesson, or 0 with none."""
        return self._lesson.region.bottom if self._lesson.display else 0

    def release_charts(self) -> None:
        for pane in self._charts:
            pane.can_draw = True

    @property
    def active_bindings(self) -> dict[str, ActiveBinding]:
        return footer_bindings(self, self._hints)

    def action_press(self, key: str) -> None:
        session = self.session
        for pane in self._panes:
            if pane.display and pane.pane == session.view.focus:
                session.view.page = max(pane.size.height - 3, 2)
                session.view.turned = pane.is_turned
        session.attempt(partial(keys.BY_KEY[key].run, session))

    def on_resize(self) -> None:
        self.refresh_bindings()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if self._lesson.region.contains_point(event.screen_offset) and not self.session.job:
            self.action_press(LESSON_KEY)
            self.session.wake()
        elif pane := self._pane_under(event):
            x, y = event.screen_offset - pane.region.offset
            spot = pane.spot_at(x, y)
            self.session.attempt(partial(pointing.click, self.session, pane.pane, spot))

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._turn_wheel(event, 1)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._turn_wheel(event, -1)

    def _turn_wheel(self, event: events.MouseEvent, way: int) -> None:
        if pane := self._pane_under(event):
            self.session.attempt(partial(pointing.turn_wheel, self.session, pane.pane, way))

    def _pane_under(self, event: events.MouseEvent) -> Pane | None:
        """Have the gate wake too, since a mouse event may get here after its turn has ended."""
        self.session.wake()
        with suppress(NoWidget):  # the screen may have shrunk since
            widget, _ = self.get_widget_at(*event.screen_offset)
            if isinstance(widget, Pane) and not self.session.job:
                return widget
        return None

    def _arrange(self, scene: Scene) -> None:
        lab, view = scene.lab, scene.view
        shown, single, wide = shown_panes(lab, view), is_single(view), is_wide(lab, view)
        crowded = is_crowded(lab, view) and not single
        spare_log = self._logs[1] if wide or single else self._logs[0]
        spares = spare_log, self._left[1] if crowded else self._over_log
        for pane in self._panes:
            if pane.display != (wanted := pane.pane in shown and pane not in spares):
                pane.display = wanted
        classes = {
            "-wide": wide,
            "-single": single,
            "-crowded": crowded,
            "-charted": single and "chart" in shown,
            "-sharing": single and len(shown) > 1,
            "-narrow": view.size[0] < ONE_LINE_WIDTH,
        }
        if any(self.has_class(name) != wanted for name, wanted in classes.items()):
            self.update_classes(classes)

    def _place_editor(self, _: object = None) -> None:
        if not self._editor.display:
            return
        for pane in self._panes:
            if pane.display and (field := pane.field_region()):
                self._editor.place(field.translate(pane.region.offset))
