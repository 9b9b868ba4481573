"""How much has been sent that the terminal has not yet shown.

SSH and TCP would queue megabytes without a word. So the terminal is asked for its cursor's position
after a burst: its answer proves that everything before the question has arrived.
"""

from collections import deque

QUESTION = "\x1b[6n"
_WINDOW = 3000  # bytes that may be on their way before frames are dropped
# Bytes a second taken to get through: a little under 256 kbit/s until the terminal has answered
# once, and from then on only enough to get past an answer that was lost.
_ASSUMED_RATE, _LEAST_RATE = 26_000, 1000


class Link:
    def __init__(self) -> None:
        self._sent = self._arrived = self._asked_at = self._checked = 0.0
        self._questions: deque[float] = deque(maxlen=64)
        self._answers = False

    @property
    def awaits_answer(self) -> bool:
        return self._answers and bool(self._questions)

    def delay(self, now: float) -> float:
        """Seconds until the next frame may go, unless an answer comes first."""
        rate = _LEAST_RATE if self._answers else _ASSUMED_RATE
        self._arrived = min(self._arrived + (now - self._checked) * rate, self._sent)
        self._checked = now
        # A lost answer must not leave every later one standing for an earlier question.
        while self._answers and self._questions and self._questions[0] <= self._arrived:
            self._questions.popleft()

        return max(self._sent - self._arrived - _WINDOW, 0) / rate

    def send(self, text: str) -> str:
        """The text, with a question after it when one is due."""
        self._sent += len(text.encode(errors="replace"))
        if self._sent - max(self._arrived, self._asked_at) < _WINDOW / 3:
            return text
        self._asked_at = self._sent
        self._questions.append(self._sent)
        return text + QUESTION

    def answered(self) -> None:
        self._answers = True
        if self._questions:
            self._arrived = max(self._arrived, self._questions.popleft())
