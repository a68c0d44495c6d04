import pytest

from jitguard.memory import available_bytes
from jitguard.parallel import worker_count

GB = 1 << 30
MACHINE = {"proc/meminfo": "MemTotal:  67108864 kB\nMemAvailable:   8388608 kB\n"}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, None),
        (MACHINE, 8 * GB),
        (
            MACHINE
            | {
                "proc/self/cgroup": "0::/ci/job\n",
                "sys/fs/cgroup/ci/job/memory.max": "max\n",
                "sys/fs/cgroup/ci/job/memory.current": "1\n",
                "sys/fs/cgroup/ci/memory.max": f"{4 * GB}\n",
                "sys/fs/cgroup/ci/memory.current": f"{3 * GB}\n",
                "sys/fs/cgroup/ci/memory.stat": f"anon 5\ninactive_file {GB}\n",
            },
            2 * GB,
        ),
        (
            MACHINE
            | {
                "proc/self/cgroup": "5:cpu:/\n4:memory:/docker/abc\n",
                "sys/fs/cgroup/memory/memory.limit_in_bytes": f"{2 * GB}\n",
                "sys/fs/cgroup/memory/memory.usage_in_bytes": f"{GB}\n",
            },
            GB,
        ),
    ],
    ids=["unknown", "machine", "control groups 2", "control groups 1"],
)
def test_available_memory(tmp_path, files, expected):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert available_bytes(str(tmp_path)) == expected


@pytest.mark.parametrize(
    ("cores", "allowed", "free", "expected"),
    [
        (64, None, 200 * GB, 4),
        (64, None, None, 4),
        (2, None, 200 * GB, 2),
        (64, 64, 200 * GB, 64),
        (2, 64, 200 * GB, 2),
        (64, 64, GB, 2),
        (64, None, GB // 8, 1),
    ],
)
def test_workers_are_limited_by_cores_and_memory(cores, allowed, free, expected):
    assert worker_count(cores=cores, allowed=allowed, free_bytes=free) == expected


def test_one_job_gives_the_same_fixes(trained):
    assert trained.json("links", "--jobs", 1) == trained.json("links")
    assert trained.jitguard("train", "--jobs", 0).code == 2
