from gdtui.lab.changes.runs import racing
from gdtui.lab.options import planning
from gdtui.lab.race import StepTarget
from tests.lab.labs import example


def test_under_a_limit_of_steps_every_run_keeps_up_with_the_race():
    lab = example("line", steps=20, gradient="central")
    lab = racing(lab, planning.ladder_of_rates(lab.options, lab.run)).at(
        StepTarget(1500, or_end=True)
    )
    assert all(lab.race.position(run) <= run.history.last for run in lab.runs)


def test_a_copy_for_another_thread_writes_nothing_into_the_run_that_it_came_from():
    lab = example(batch=2)
    run = lab.run
    run.grow(), run.grow(1)
    last, room = run.history.last, run.history.room_for(5)
    room[1:] = 7
    twin = lab.so_far().run
    twin.reach(last + 5)
    assert (room[1:] == 7).all() and run.history.last == last
    run.reach(last + 5)
    assert run.path[last + 5].tolist() == twin.path[last + 5].tolist()
