"""The lines around the panes: what is open and the verdict above, and why beneath."""

from rich.cells import cell_len
from textual.content import Content
from textual.geometry import Size
from textual.widgets import Static

from gdtui.charts.drawing.canvas import Canvas, Span, clipped, spans_width, to_left
from gdtui.lab.race import run_labels
from gdtui.lab.results.classes import stated
from gdtui.lab.results.notes import notes_of
from gdtui.report.text import rows_used
from gdtui.text.words import count, plain
from gdtui.tui.layout import line_room
from gdtui.tui.lesson_card import Card
from gdtui.tui.panes.base import CanvasWidget
from gdtui.tui.panes.narration import narration, verdict_ink
from gdtui.tui.session import Message, Session
from gdtui.tui.view import Scene

_BAR = 20  # cells in the bar of a job's progress


class StatusBar(CanvasWidget):
    withholds_verdict = False  # A lesson may be asking the learner to foretell it.

    def paint(self, size: Size) -> Canvas:
        lab, verdict, canvas = self.scene.lab, _verdict(self.scene), Canvas(*size)
        if self.withholds_verdict and lab.runs:
            verdict = [verdict[0], (" ", "dim", "bar")]
        room = size.width - spans_width(verdict) - 3
        facts = rows_used(lab)
        if notes := len(notes_of(lab)):
            facts += f" · {count(notes, 'note')} (i)"
        name = clipped(plain(lab.study.source.name), max(room - len(facts) - 2, room // 2))
        spare = room - cell_len(name) - len(facts) - 4
        shows_model = lab.study.fitted and spare > 8
        x = canvas.write(0, 0, f" {name}: " if shows_model else f" {name}  ", "title", "bar")
        if shows_model:
            x = canvas.write(
                x, 0, f"{clipped(stated(lab, lab.model.formula), spare)}  ", "text", "bar"
            )
        canvas.write(x, 0, to_left(facts if spare >= -2 else "", size.width - x), "dim", "bar")
        canvas.write_spans(max(size.width - spans_width(verdict), 0), 0, verdict)
        return canvas


class MessageLine(Static):
    _shown = Message("", "text")

    def show(self, message: Message) -> None:
        if message != self._shown:
            # Only a message that wraps can change the layout, which is slow to work out.
            longest = max(cell_len(message.text), cell_len(self._shown.text))
            style = f"bold $ink-{message.ink}" if message.ink == "key" else f"$ink-{message.ink}"
            self.update(Content.styled(message.text, style), layout=longest > self.size.width)
            self._shown = message


def line_beneath(session: Session, scene: Scene, card: Card | None) -> Message:
    if job := session.job:
        done = round(_BAR * job.share)
        bar = "█" * done + "░" * (_BAR - done)
        return Message(f"{plain(job.task)}… {bar} {job.share:.0%}", "key")
    if goal := session.playback.goal:
        return Message(f"Running: step {scene.lab.race.step:,} of at most {goal.step:,}…", "key")
    in_parameters = scene.view.typing and scene.view.typing.input != "cell"  # where > is only text
    if card and card.prompt and not in_parameters:  # The usual line would give its answers away.
        return session.message or Message(card.prompt, "warn" if card.left_behind else "dim")
    return session.message or narration(scene, line_room(scene.view))


def _verdict(scene: Scene) -> list[Span]:
    lab = scene.lab
    if lab.runs:
        step, word = lab.race.step, scene.outlooks[lab.active].verdict
        whose = f"{run_labels(lab.runs)[lab.active]} " if len(lab.runs) > 1 else ""
        state = (f"{whose}{word} ", verdict_ink(word), "bar")
    else:
        step, state = 0, ("blind " if lab.study.fitted else "no rows ", "warn", "bar")
    return [(f"step {step}", "strong", "bar"), (" · ", "dim", "bar"), state]
