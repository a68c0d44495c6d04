from jitguard.linking.linked import mined_history
from jitguard.project import Project
from jitguard.study.kondo.tokens import token_introducers


def accused(repo, fix):
    with Project.open(repo.path) as project, mined_history(project) as mined:
        return set(token_introducers(mined, [fix])[fix])


def java(*lines, name="A"):
    return {f"{name}.java": "\n".join(["class A {", "  int size;", "  void run() {", *lines, "  }", "}", ""])}


def test_the_token_is_blamed_and_not_its_line(repo):
    wrote = repo.commit("Add", java("    if (a < limit) go(1);"))
    argument = repo.commit("Pass two", java("    if (a < limit) go(2);"))
    repo.commit("Wrap", java("    if (a < limit)", "        go(2);"))
    repo.commit("Rename", {"A.java": None} | java("    if (a < limit)", "        go(2);", name="B"))
    operator_fix = repo.commit("Fix", java("    if (a <= limit)", "        go(2);", name="B"))
    argument_fix = repo.commit("Fix", java("    if (a <= limit)", "        go(3);", name="B"))
    assert (accused(repo, operator_fix), accused(repo, argument_fix)) == ({wrote}, {argument})


def test_comments_layout_and_added_tokens_accuse_nobody(repo):
    repo.commit("Add", java("    /* old", "       words */", "    if (a) go();") | {"notes.txt": "one\n"})
    fix = repo.commit(
        "Fix", java("    /* new", "       text */", "    if (a && b)", "      go();") | {"notes.txt": "two\n"}
    )
    assert accused(repo, fix) == set()


def test_blame_goes_through_a_merge_to_the_branch(repo):
    repo.commit("Add", java("    go(1);"))
    repo.git("switch", "--quiet", "-c", "side")
    wrote = repo.commit("Log", java("    go(1);", '    log("a b");'))
    repo.git("switch", "--quiet", "main")
    repo.commit("Other", {"B.java": "class B {}\n"})
    repo.merge("side")
    assert accused(repo, repo.commit("Fix", java("    go(1);", '    log("a c");'))) == {wrote}
