"""Shortcuts that must be taken, and must change no result."""

from jitguard.linking.fixes import find_links
from jitguard.linking.linked import mined_history
from jitguard.linking.links import message_links
from jitguard.linking.messages import MessageRules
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


def test_kept_looks_at_messages_equal_fresh_ones_and_follow_the_settings(repo):
    first = repo.commit("Start", {"cart.py": "total = 1\n"})
    fix = repo.commit(f"Fix the total\n\nFixes: {first[:12]}", {"cart.py": "total = 2\n"})
    mend = repo.commit("Mend the total", {"cart.py": "total = 3\n"})

    def fixes():
        with Project.open(repo.path) as project, mined_history(project) as mined:
            links = find_links(mined)
            assert links == message_links(mined.history, mined.commits, MessageRules(project.settings.fixes))
        return [link.commit for link in links]

    repo.write({"jitguard.toml": "[fixes]\nkeywords = ['fix']\n"})
    assert fixes() == fixes() == [fix]
    repo.write({"jitguard.toml": "[fixes]\nkeywords = ['mend']\n"})
    assert fixes() == [fix, mend]
