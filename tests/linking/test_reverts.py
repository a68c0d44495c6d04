"""Which commits are reverts, and of what."""

from jitguard.linking.linked import mined_history
from jitguard.linking.reverts import find_reverts, reverted_by
from jitguard.project import Project
from tests.repos import DAY
from tests.szz.test_restored import CART, SHIP, TAX, edit, revert


def reverts_of(repo):
    with Project.open(repo.path) as project, mined_history(project) as mined:
        return reverted_by(mined.history, find_reverts(project.repository, mined.history, mined.commits))


def test_a_revert_is_known_by_its_diff_though_the_file_changed_and_a_test_stays(repo):
    repo.commit("Start", {"cart.py": CART})
    tax = repo.commit("Add tax", {"cart.py": CART + TAX, "tests/test_tax.py": "assert tax\n"})
    edit(repo, "Import", "cart.py", "def cart", "import os\n\n\ndef cart")
    removal = edit(repo, "Take tax out", "cart.py", TAX, "")
    assert reverts_of(repo) == {tax: [removal]}


def test_a_change_of_the_same_size_is_no_revert(repo):
    repo.commit("Start", {"cart.py": CART})
    edit(repo, "Tune", "cart.py", "cart_rate(1)", "cart_rate(5)")
    edit(repo, "Tune again", "cart.py", "cart_rate(5)", "cart_rate(6)")
    edit(repo, "Tune another", "cart.py", "cart_rate(2)", "cart_rate(7)")
    assert reverts_of(repo) == {}


def test_old_code_that_goes_is_reverted_only_if_the_subject_says_so(repo):
    repo.commit("Start", {"cart.py": CART})
    tax, ship = repo.commit("Add tax", {"tax.py": TAX}), repo.commit("Add ship", {"ship.py": SHIP})
    repo.now += 400 * DAY
    revert(repo, tax, "Remove the unused tax")
    assert reverts_of(repo) == {}
    removal = revert(repo, ship, "Back out shipping")
    assert reverts_of(repo) == {ship: [removal]}


def test_a_version_number_that_goes_back_is_no_revert(repo):
    for subject, version in (("Start", "1-dev"), ("Release 1.0", "1"), ("Back to work", "1-dev")):
        repo.commit(subject, {"shop.py": f"VERSION = '{version}'\n"})
    assert reverts_of(repo) == {}


def test_only_an_ancestor_can_be_reverted(repo):
    repo.commit("Start", {"cart.py": CART})
    repo.git("switch", "-c", "topic")
    tax = repo.commit("Add tax", {"tax.py": TAX})
    repo.git("switch", "main")
    repo.commit(f'Revert "Add tax"\n\nThis reverts commit {tax}.', {"ship.py": SHIP})
    repo.merge("topic")
    assert reverts_of(repo) == {}


def test_a_quoted_subject_names_what_an_inexact_revert_undoes(repo):
    repo.commit("Start", {"cart.py": CART})
    tax = repo.commit("Add tax (#4)", {"cart.py": CART + TAX})
    edit(repo, "Tune", "cart.py", "tax_rate(1)", "tax_rate(5)")
    removal = repo.commit('Revert "Add tax" (#5)\n\nReverts acme/shop#4', {"cart.py": CART})
    assert reverts_of(repo) == {tax: [removal]}


def test_reverting_a_merge_reverts_its_branch(repo):
    repo.commit("Start", {"cart.py": CART})
    repo.git("switch", "-c", "topic")
    branch = [repo.commit("Add tax", {"tax.py": TAX}), repo.commit("Add ship", {"ship.py": SHIP})]
    repo.git("switch", "main")
    merge = repo.merge("topic")
    repo.git("revert", "--no-edit", "-m1", merge)
    assert reverts_of(repo) == {oid: [repo.git("rev-parse", "HEAD")] for oid in (merge, *branch)}
