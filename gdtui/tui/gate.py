"""Hands input to Textual one event at a time, so that keys typed ahead reach the right place.

Textual gives a key to whatever has the focus when it arrives. Over SSH, "G200⏎nn" can arrive in one
piece, long before the dialog that G opens is there.
"""

import asyncio
from collections import deque
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

from textual import events
from textual.message_pump import MessagePump
from textual.widget import Widget
from textual.worker import Worker

from gdtui.tui import keys
from gdtui.tui.actions import stepping
from gdtui.tui.jobs import Job

if TYPE_CHECKING:
    from gdtui.tui.app import GdtuiApp

_PATIENCE = 0.04  # seconds to wait for a job before showing its progress instead
_FRAME = 1 / 30  # seconds
_STUCK = 5.0  # seconds after which a busy widget no longer holds up the keys


class Gate:
    """One loop takes the turns: an event, the end of a job, or a tick. Then the screen follows."""

    def __init__(self, app: "GdtuiApp") -> None:
        self._app, self._session = app, app.session
        self._waiting: deque[events.Event] = deque()
        self._woken = asyncio.Event()
        self._running: Job[Any] | None = None  # a job that has outlasted the patience
        self._timer: asyncio.TimerHandle | None = None
        self._tick_due = False
        self._launched: WeakSet[Job[Any]] = WeakSet()
        self.is_idle = False

    @property
    def is_working(self) -> bool:
        """Whether any job's thread is still running, even a cancelled one's."""
        return any(not job.ended.is_set() for job in self._launched)

    def wake(self) -> None:
        self.is_idle = False
        self._woken.set()

    def offer(self, event: events.Event) -> None:
        """Input that comes during a job waits its turn, unless it is meant to end the job."""
        session, job = self._session, self._running
        key = event.key if isinstance(event, events.Key) else ""
        if job and key == "escape" and not session.dialog:
            job.cancel()
            session.job = self._running = None
            self._waiting.clear()
            session.say("Cancelled. The lab is as it was.")
        elif job and key == "q" and not session.dialog:
            keys.leave(session)
        elif not (job and isinstance(event, events.MouseEvent)):
            self._waiting.append(event)
        self.wake()

    async def run(self) -> None:
        await self._app.appear()
        self.wake()
        while self._session.request != "quit":
            await self._woken.wait()
            self._woken.clear()
            self._collect()
            if self._tick_due:
                self._tick_due = False
                self._session.attempt(lambda: stepping.tick(self._session))
            await self._launch()
            if not self._has_turn():
                await self._app.follow()
            while self._has_turn():
                with self._app.answering():
                    if await self._app.deliver(self._next()):
                        await self._settled()
                    await self._launch()
                    await self._app.follow()
            self._set_timer()
            self.is_idle = not self._woken.is_set()
        await self._app.leave()

    def _has_turn(self) -> bool:
        if not self._waiting or self._session.request == "quit":
            return False
        first = self._waiting[0]
        if not self._session.job or self._urgent():
            return True
        if self._session.dialog:
            return isinstance(first, events.Key)
        action = keys.action_for(first)
        return bool(action and action.anytime)

    def _urgent(self) -> events.Event | None:
        """A key that works everywhere overtakes those that wait for a job."""
        if self._session.job:
            return next(filter(keys.works_everywhere, self._waiting), None)
        return None

    def _next(self) -> events.Event:
        event = self._urgent() or self._waiting[0]
        self._waiting.remove(event)
        return event

    async def _launch(self) -> None:
        """Most jobs end at once, and are never seen."""
        while (job := self._session.next_job()) and job is not self._running:
            self._launched.add(job)
            worker = self._app.run_worker(job.run, "job", description="job", thread=True)
            ended = asyncio.ensure_future(worker.wait())
            ended.add_done_callback(self._job_ended)
            await asyncio.wait([ended], timeout=_PATIENCE)
            self._collect()
            if self._session.job is job:
                self._running = job

    def _job_ended(self, ended: asyncio.Future[None]) -> None:
        if not ended.cancelled() and not ended.exception() and self._running:
            self.wake()

    def _collect(self) -> None:
        session = self._session
        if (job := session.job) and job.ended.is_set():
            was_seen, session.job, self._running = job is self._running, None, None
            if not session.attempt(job.finish) and was_seen:
                self._waiting.clear()  # keys typed ahead counted on this working

    def _set_timer(self) -> None:
        session = self._session
        delay = stepping.next_tick(session)
        if session.job or any(ahead.provisional for ahead in self._app.scene.outlooks):
            delay = min(delay or _FRAME, _FRAME)
        if delay and not self._timer:
            self._timer = asyncio.get_running_loop().call_later(delay, self._tick)

    def _tick(self) -> None:
        self._timer, self._tick_due = None, True
        self.wake()

    async def _settled(self) -> None:
        """Wait until the event, and each message that it caused, has bubbled up to the app."""
        app, quiet_passes = self._app, 0
        while quiet_passes < 2:
            screen = app.screen
            path = (screen.focused or screen).ancestors_with_self
            for node in path:
                await caught_up(node)
            searches = [w for w in app.workers if w.node is screen and not w.is_finished]
            await _finished(searches)
            quiet_passes = 0 if searches or app.screen is not screen else quiet_passes + 1


async def caught_up(node: MessagePump, painted: bool = False) -> None:
    """Wait until the node has handled the messages that it now holds, and perhaps for a paint."""
    done: asyncio.Future[None] = asyncio.get_running_loop().create_future()
    call = node.call_after_refresh if painted else node.call_later
    # Textual reads each callback's signature, which for a built-in method takes a millisecond.
    if node.is_running and call(lambda: done.set_result(None)):
        ends = [done, node.task] if isinstance(node, Widget) else [done]  # a widget may be removed
        await asyncio.wait(ends, timeout=_STUCK, return_when=asyncio.FIRST_COMPLETED)


async def _finished(workers: list[Worker[Any]]) -> None:
    await asyncio.gather(*(worker.wait() for worker in workers), return_exceptions=True)
