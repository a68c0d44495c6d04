"""The command line's own worker processes."""

import multiprocessing
import os
import signal
import subprocess
import sys

import pytest

from jitguard.errors import JitguardError
from jitguard.parallel import allowed_workers, map_batches, release_workers
from jitguard.pool import own_workers

INTERRUPTED = """
import os, signal, sys, time
from jitguard.parallel import allowed_workers, map_batches
from jitguard.pool import own_workers

def work(batch):
    os.killpg(0, signal.SIGINT) if batch[0] == 0 else None
    time.sleep(600)

if __name__ == "__main__":
    allowed_workers.set(2)
    try:
        with own_workers():
            list(map_batches(work, range(9), batch_size=1, stage=""))
    except KeyboardInterrupt:
        sys.exit(130)
"""


@pytest.fixture
def many_allowed():
    token = allowed_workers.set(64)
    yield
    allowed_workers.reset(token)


def own_processes():
    return [child for child in multiprocessing.active_children() if child.name.startswith("SpawnProcess")]


def test_results_keep_their_order_and_workers_are_no_more_than_the_tasks(many_allowed):
    with own_workers():
        assert list(map_batches(list, range(6), batch_size=2, stage="")) == list(range(6))
        assert 1 <= len(own_processes()) <= 3
        release_workers()
        assert not own_processes()
        assert list(map_batches(list, range(3), batch_size=1, stage="")) == [0, 1, 2]
    assert not own_processes()


def test_a_killed_worker_is_an_error_with_a_next_step(many_allowed):
    class Fatal:
        def __reduce__(self):
            return os._exit, (1,)

    with own_workers(), pytest.raises(JitguardError, match="--jobs"):
        list(map_batches(list, [Fatal()] * 3, batch_size=1, stage=""))


@pytest.mark.skipif(sys.platform == "win32", reason="uses process groups")
def test_ctrl_c_does_not_wait_for_the_batches(tmp_path):
    script = tmp_path / "interrupted.py"
    script.write_text(INTERRUPTED)
    done = subprocess.run([sys.executable, script], capture_output=True, timeout=120, start_new_session=True)
    assert done.returncode == 128 + signal.SIGINT
