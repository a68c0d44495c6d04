import numpy as np

from jitguard.study.kondo.online import Schedule

DAYS = np.arange(1001.0)


def test_schedule_follows_the_median_wait_for_a_fix():
    fixed = np.full(1001, np.inf)
    fixed[[40, 50, 60]] = [50, 150, 900]
    # (1000 - 30 - 365) / 2 - 100 = 202.5 days, which is 6 whole units.
    schedule = Schedule.of(DAYS, fixed)
    assert (schedule.gap, schedule.steps, schedule.training_days) == (100, 6, 180)
    first, *_, last = schedule.walk(DAYS, fixed)
    assert (DAYS[first.train][[0, -1]].tolist(), DAYS[first.test][[0, -1]].tolist()) == ([30, 209], [310, 339])
    assert (DAYS[last.train][[0, -1]].tolist(), DAYS[last.test][[0, -1]].tolist()) == ([180, 359], [460, 489])
    assert np.flatnonzero(first.known_buggy).tolist() == [40, 50]


def test_a_short_or_bugless_history_has_no_steps():
    assert Schedule.of(DAYS[:400], DAYS[:400] + 5).steps == 0
    assert Schedule.of(DAYS, np.full(1001, np.inf)).steps == 0
