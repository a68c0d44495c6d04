from jitguard.study.kondo.recovery import recovery_measures


def test_recovery_measures_on_the_papers_example():
    # Section 5.5.1: three true fixes, and a linker that finds one of them and one clean commit.
    found = recovery_measures({"a", "b", "c"}, ["a", "b"], {"a", "x"})
    assert found == {"precision": 1 / 2, "recall": 1 / 3, "f1": 2 / 5, "recovery_rate": 1 / 2}
