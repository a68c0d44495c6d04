"""Tracing through reverts and reapplications, and fixes made inside a merge."""

import pytest

from jitguard.linking.linked import mined_history
from jitguard.project import Project
from tests.repos import branchy_function

CART, TAX, SHIP = (branchy_function(name, 3) for name in ("cart", "tax", "ship"))


@pytest.fixture(params=["git", "store"])
def introducers(request, repo):
    def ask(fix, szz="ra"):
        if request.param == "store":
            with Project.open(repo.path) as project, mined_history(project):
                pass
        return repo.introducers(fix, szz)

    return ask


def revert(repo, oid, message=None):
    repo.git("revert", "--no-commit", oid)
    return repo.commit(message or f'Revert "{repo.git("log", "-1", "--format=%s", oid)}"\n\nThis reverts commit {oid}.')


def edit(repo, message, path, old, new):
    assert old in repo.read(path)
    return repo.commit(message, {path: repo.read(path).replace(old, new)})


@pytest.mark.parametrize("szz", ["ra", "ranked"])
@pytest.mark.parametrize("path", ["cart.py", "tax.py"], ids=["edited file", "new file"])
@pytest.mark.parametrize("messages", [(None, None), ("Drop tax", "Add tax again")], ids=["git's words", "other words"])
def test_a_reapplied_line_belongs_to_its_writer(repo, introducers, szz, path, messages):
    repo.commit("Start", {"cart.py": CART})
    writer = repo.commit("Add tax", {path: CART + TAX if path == "cart.py" else TAX})
    removal = revert(repo, writer, messages[0])
    edit(repo, "Import", "cart.py", "def cart", "import os\n\n\ndef cart")
    revert(repo, removal, messages[1])
    assert introducers(edit(repo, "Fix tax", path, "tax_rate(1)", "tax_rate(9)"), szz) == {writer}


def test_the_steps_are_shown_and_the_papers_variants_take_none(repo):
    writer = repo.commit("Add cart", {"cart.py": CART})
    removal = edit(repo, "Tune", "cart.py", "cart_rate(1)", "other(5)")
    restorer = revert(repo, removal)
    fix = edit(repo, "Fix cart", "cart.py", "cart_rate(1)", "cart_rate(9)")
    (found,) = repo.json("blame", fix)["fixes"][0]["introducers"]
    assert (found["commit"], [step["commit"] for step in found["stepped_over"]]) == (writer, [restorer, removal])
    assert [repo.introducers(fix, szz) for szz in ("b", "ag", "ma")] == [{restorer}] * 3


def test_a_reapplication_answers_for_the_lines_that_it_changed(repo, introducers):
    repo.commit("Start", {"cart.py": CART})
    writer = repo.commit("Add tax", {"tax.py": TAX})
    removal = revert(repo, writer)
    message = f'Reapply "Add tax"\n\nThis reverts commit {removal}.'
    again = repo.commit(message, {"tax.py": "import os\n" + TAX.replace("tax_rate(2)", "vat(2)")})
    first, second = (edit(repo, "Fix tax", "tax.py", old, "rate(9)") for old in ("tax_rate(1)", "vat(2)"))
    assert (introducers(first), introducers(second)) == ({writer}, {again})


def test_the_same_line_written_in_another_place_is_new(repo, introducers):
    repo.commit("Start", {"cart.py": CART + TAX})
    edit(repo, "Log cart", "cart.py", "cart_start(limit)\n", "cart_start(limit)\n    log(total)\n")
    edit(repo, "Be quiet", "cart.py", "    log(total)\n", "")
    writer = edit(repo, "Log tax", "cart.py", "tax_rate(1)\n", "tax_rate(1)\n    log(total)\n")
    assert introducers(edit(repo, "Fix the log", "cart.py", "log(total)", "log(limit)")) == {writer}


@pytest.mark.parametrize("szz", ["ra", "ranked"])
@pytest.mark.parametrize("name", ["cart", "tax"], ids=["the mainline's line", "the branch's line"])
def test_a_fix_inside_a_merge_is_traced_without_the_branchs_work(repo, introducers, szz, name):
    writers = {"cart": repo.commit("Add cart", {"cart.py": CART})}
    repo.commit("Add ship", {"cart.py": CART + SHIP})
    repo.git("switch", "-c", "topic")
    edit(repo, "Tune ship", "cart.py", "ship_rate(1)", "flat()")
    writers["tax"] = repo.commit("Add tax", {"cart.py": repo.read("cart.py") + TAX})
    repo.git("switch", "main")
    repo.commit("Describe", {"README.md": "Shop\n"})
    repo.git("merge", "--no-commit", "topic")
    merge = edit(repo, "Merge branch 'topic'\n\nFix the rate", "cart.py", f"{name}_rate(1)", f"{name}_rate(9)")
    assert introducers(merge, szz) == {writers[name]}
    (found,) = repo.json("blame", merge)["fixes"]
    assert [line["text"] for line in found["introducers"][0]["lines"]] == [f"total += items[1] * {name}_rate(1)"]
    assert "made a fix itself" in found["notes"][0]
