"""Reverts, reapplications and fixes inside merges in the list of fixes, and the labels that they give."""

import pytest

from jitguard.linking.fixes import find_links
from jitguard.linking.linked import mined_history
from jitguard.project import Project
from jitguard.szz.labelling import label
from tests.szz.test_restored import CART, SHIP, TAX, edit, revert


def methods(repo):
    return {link["commit"]: link["method"] for link in repo.json("links")["links"]}


def bugs(repo):
    with Project.open(repo.path) as project, mined_history(project) as mined:
        return {(bug.fix, bug.introducer) for bug in label(mined, find_links(mined), "ra").bugs}


def start_merging(repo, branch="topic", on_main=None):
    cart = repo.commit("Add cart", {"cart.py": CART})
    repo.git("switch", "-c", branch)
    repo.commit("Add tax", {"tax.py": TAX, "cart.py": CART.replace("cart_rate(2)", "taxed(2)")})
    repo.git("switch", "main")
    repo.commit("Add ship", on_main or {"ship.py": SHIP})
    repo.process("git", "merge", "--no-commit", branch)
    return cart


@pytest.mark.parametrize("message", [None, "revert: take tax out", "Reverts acme/shop#4"])
def test_a_revert_accuses_what_it_undoes_and_its_reapplication_is_no_fix(repo, message):
    repo.commit("Start", {"cart.py": CART})
    tax = repo.commit("Add tax", {"tax.py": TAX})
    removal = revert(repo, tax, message)
    revert(repo, removal, "Reland the tax fix")
    fix = edit(repo, "Fix the rate", "tax.py", "tax_rate(1)", "tax_rate(9)")
    assert bugs(repo) == {(removal, tax), (fix, tax)}


def test_a_second_revert_is_a_fix_again(repo):
    repo.commit("Start", {"cart.py": CART})
    first = revert(repo, repo.commit("Add tax", {"tax.py": TAX}))
    second = revert(repo, revert(repo, first))
    assert methods(repo) == {first: "revert", second: "revert"}


def test_the_revert_of_no_ancestor_is_no_fix(repo):
    repo.commit("Start", {"cart.py": CART})
    repo.commit(f'Revert "Try a cache"\n\nThis reverts commit {"5c1e" * 10}.', {"tax.py": TAX})
    assert methods(repo) == {}


@pytest.mark.parametrize("message", ["Merge branch 'topic'\n\nFix the rate", "Merge topic and fix the rate"])
def test_a_fix_inside_a_merge_is_traced_and_can_be_vetoed(repo, message):
    cart = start_merging(repo)
    merge = edit(repo, message, "cart.py", "cart_rate(0)", "cart_rate(9)")
    assert (methods(repo), bugs(repo)) == ({merge: "in-merge"}, {(merge, cart)})
    assert repo.jitguard("train").code == repo.jitguard("report").code == 0
    repo.write({"jitguard.toml": f'[links]\nveto = ["{merge}"]\n'})
    assert methods(repo) == {}


@pytest.mark.parametrize("body", ["", "Fix merge conflicts", "Fix the tax of an empty cart"])
def test_resolving_a_conflict_is_no_fix(repo, body):
    start_merging(repo, "fix-tax", {"cart.py": CART.replace("cart_rate(2)", "shipped(2)")})
    resolved = {"cart.py": CART.replace("cart_rate(2)", "taxed(shipped(2))")}
    assert repo.commit(f"Merge branch 'fix-tax'\n\n{body}", resolved) not in methods(repo)
