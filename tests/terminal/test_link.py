from gdtui.tui.terminal.link import QUESTION, Link

FRAME = "x" * 2000


def frames_sent(link, now):
    sent = 0
    while not link.delay(now):
        asked = link.send(FRAME).endswith(QUESTION)
        sent += 1
    assert asked
    return sent


def test_a_silent_terminal_gets_no_more_than_256_kbit_a_second():
    link, sent = Link(), 0
    for tick in range(1000):
        if not link.delay(tick / 100):
            sent += len(link.send(FRAME))
    assert 200_000 < sent < 320_000


def test_answers_open_the_link_at_once_and_their_absence_closes_it():
    link = Link()
    for _ in range(50):
        burst = frames_sent(link, 0.0)
        assert burst == 2
        for _ in range(burst):
            link.answered()
    assert not link.awaits_answer
    frames_sent(link, 0.0)
    assert link.awaits_answer
    assert link.delay(0.5) > 0


def test_a_lost_answer_is_got_over():
    link = Link()
    link.answered()
    frames_sent(link, 0.0)
    for _ in range(frames_sent(link, 60.0)):
        link.answered()
    assert not link.awaits_answer
