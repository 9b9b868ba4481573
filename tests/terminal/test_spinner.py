"""A key that is slow to paint shows a spinner, which the frame then clears away."""

import pyte

from gdtui.tui.terminal.output import Output
from tests.pseudo_terminal import eventually


def corner(sent):
    screen = pyte.Screen(4, 1)
    pyte.Stream(screen).feed("".join(sent))
    return screen.display[0]


def test_it_turns_until_the_next_frame_even_if_that_changes_nothing():
    output, sent = Output(lambda: None), []
    output.start_afresh((4, 1), False)
    output.connect(sent.append)
    output.take("\x1b[1;1Habcd")
    output.await_frame()
    eventually(lambda: len(sent) > 2)
    assert [corner(sent[:2]), corner(sent[:3])] == ["/bcd", "-bcd"]
    output.send_frame()
    assert corner(sent) == "abcd"
