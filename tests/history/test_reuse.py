"""Shortcuts that must be taken, and must change no result."""

from jitguard.linking.fixes import find_links
from jitguard.linking.linked import mined_history
from jitguard.parallel import no_progress
from jitguard.project import Project
from jitguard.szz.tracing import history_for
from jitguard.training.examples import labelled_table


def test_blame_answers_from_the_store_once_there_is_one(trained):
    with Project.open(trained.path) as project:
        history = history_for(project, [trained.git("rev-parse", "HEAD")], "ra", no_progress)
    assert history is not None
    with history:
        assert len(history) == 400


def test_leaving_old_fixes_untraced_changes_no_label(trained):
    with Project.open(trained.path) as project, mined_history(project) as mined:
        links = find_links(mined)
        all_labels, whole = labelled_table(mined, links, "ra")
        labels, newest = labelled_table(mined, links, "ra", limit=100)
    assert len(labels.accusations) < len(all_labels.accusations)
    assert newest.buggy.any()
    assert newest.fixed.tolist() == whole.fixed[-100:].tolist()
