"""Each variant's defining case, through git alone and through the mined store."""

import pytest

BUGGY = """\
class Cart {
    int total(int price, int count) {
        // charge for every item
        int sum = price * (count + 1);
        return sum + shipping(sum);
    }
}
"""


def fixed(text):
    return text.replace("+ 1)", "+ 0)")


@pytest.fixture(params=["git", "store"])
def blame(request, repo):
    def introducers(fix, variant):
        if request.param == "store":
            assert repo.jitguard("links").code == 0
        return repo.introducers(fix, variant)

    return introducers


def test_b_blames_the_last_change_of_every_removed_line(repo, blame):
    bug = repo.commit("Add cart", {"Cart.java": BUGGY})
    comment = repo.commit("Reword", {"Cart.java": BUGGY.replace("every", "each")})
    fix = repo.commit("Fix total", {"Cart.java": fixed(BUGGY)})
    assert blame(fix, "b") == {bug, comment}
    assert blame(fix, "ag") == {bug}


def test_ag_steps_over_formatting(repo, blame):
    bug = repo.commit("Add cart", {"Cart.java": BUGGY})
    reformatted = BUGGY.replace("    ", "\t").replace("price * (", "price\n\t\t\t* (")
    reformat = repo.commit("Use tabs", {"Cart.java": reformatted})
    fix = repo.commit("Fix total", {"Cart.java": fixed(reformatted)})
    assert blame(fix, "b") == {reformat}
    assert blame(fix, "ag") == {bug}
    (found,) = repo.json("blame", fix)["fixes"][0]["introducers"]
    assert found["stepped_over"] == [{"commit": reformat, "reason": "formatting"}]


def test_ma_steps_over_a_merge_that_rewrote_the_line(repo, blame):
    bug = repo.commit("Add cart", {"Cart.java": BUGGY})
    repo.git("switch", "-c", "side")
    repo.commit("Add notes", {"notes.txt": "notes\n"})
    repo.git("switch", "main")
    repo.git("merge", "--no-ff", "--no-commit", "side")
    resolved = BUGGY.replace("price * (", "2 * price * (")
    merge = repo.commit("Merge side", {"Cart.java": resolved})
    fix = repo.commit("Fix total", {"Cart.java": fixed(resolved)})
    assert blame(fix, "ag") == {merge}
    assert blame(fix, "ma") == {bug}


def test_ra_steps_over_a_rename(repo, blame):
    bug = repo.commit("Add cart", {"Cart.java": BUGGY})
    renamed = BUGGY.replace("count", "quantity")
    rename = repo.commit("Rename count", {"Cart.java": renamed})
    fix = repo.commit("Fix total", {"Cart.java": fixed(renamed)})
    assert blame(fix, "ma") == {rename}
    assert blame(fix, "ra") == {bug}


def test_ra_falls_back_to_ma_for_a_language_without_a_parser(repo, blame):
    text = "local function total(price, count)\n  return price * (count + 1)\nend\n"
    repo.commit("Add cart", {"cart.lua": text})
    rename = repo.commit("Rename count", {"cart.lua": text.replace("count", "quantity")})
    fix = repo.commit("Fix total", {"cart.lua": fixed(text.replace("count", "quantity"))})
    assert blame(fix, "ra") == {rename}
    assert repo.json("blame", fix)["fixes"][0]["variants"] == {"cart.lua": "ma"}


def test_a_line_keeps_its_origin_through_a_file_rename(repo, blame):
    bug = repo.commit("Add cart", {"Cart.java": BUGGY})
    repo.commit("Move cart", {"Cart.java": None, "shop/Cart.java": BUGGY})
    fix = repo.commit("Fix total", {"shop/Cart.java": fixed(BUGGY)})
    assert blame(fix, "b") == {bug}


def test_ignored_revisions_are_stepped_over(repo, blame):
    bug = repo.commit("Add cart", {"Cart.java": BUGGY})
    widened = BUGGY.replace("int sum", "final long sum")
    sweep = repo.commit("Widen", {"Cart.java": widened})
    repo.commit("Ignore the sweep", {".git-blame-ignore-revs": f"# sweep\r\n{sweep.upper()}\r\n"})
    fix = repo.commit("Fix total", {"Cart.java": fixed(widened)})
    assert blame(fix, "b") == blame(fix, "ra") == {bug}
