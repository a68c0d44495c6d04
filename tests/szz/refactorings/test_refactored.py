"""A bug outlives refactorings in every language, and a real edit among them still takes the blame."""

import pytest

from jitguard.szz.refactorings.refactored import MAX_LOOKS
from jitguard.szz.walk import BIG_MOVE
from tests.szz.samples import SAMPLES


def fixed(text):
    return text.replace("+ 1)", "+ 0)")


def blamed(repo, fix):
    """Each introducer, with the reasons of the steps on the way to it."""
    (found,) = repo.json("blame", fix)["fixes"]
    return {one["commit"]: [step["reason"] for step in one["stepped_over"]] for one in found["introducers"]}


def story(repo, *versions):
    """Commit each version, fix the bug in the last, and give the steps to each blamed version by its index."""
    commits = [repo.commit(f"Change {number}", files) for number, files in enumerate(versions)]
    fix = repo.commit("Fix total", {path: fixed(text) for path, text in versions[-1].items() if text})
    return {commits.index(commit): reasons for commit, reasons in blamed(repo, fix).items()}


@pytest.mark.parametrize("suffix", SAMPLES)
def test_a_bug_survives_a_rename_a_move_and_a_reformat(repo, suffix):
    sample, cart, till = SAMPLES[suffix], f"cart.{suffix}", f"till.{suffix}"
    resident = sample.other.replace("describe", "ring").replace("label", "bell")
    renamed = sample.total.replace("count", "quantity").replace("amount", "charge")
    reformatted = sample.text(resident, renamed, name="Till").replace("    ", "\t").replace("* (", "* (\n\t\t\t")
    found = story(
        repo,
        {cart: sample.text(sample.total, sample.other), till: sample.text(resident, name="Till")},
        {cart: sample.text(renamed, sample.other)},
        {cart: sample.text(sample.other), till: sample.text(resident, renamed, name="Till")},
        {till: reformatted.replace("\n", "\r\n")},
    )
    assert list(found) == [0]
    assert sorted(reason.split()[0] for reason in found[0]) == ["formatting", "move", "rename"]


@pytest.mark.parametrize("suffix", SAMPLES)
def test_an_edit_inside_a_moved_and_renamed_function_takes_the_blame(repo, suffix):
    sample, cart, till = SAMPLES[suffix], f"cart.{suffix}", f"till.{suffix}"
    resident = sample.other.replace("describe", "ring").replace("label", "bell")
    edited = sample.total.replace("count", "quantity").replace("price * (", "tax * (")
    before = {cart: sample.text(sample.total, sample.other), till: sample.text(resident, name="Till")}
    after = {cart: sample.text(sample.other), till: sample.text(resident, edited, name="Till")}
    assert story(repo, before, after) == {1: []}
    untouched = repo.commit("Fix records", {till: repo.read(till).replace("record(", "save(")})
    assert list(blamed(repo, untouched)) == [repo.git("rev-parse", "HEAD~3")]


WHOLE = """\
class Cart {
    int total(int price, int count) {
        check(price, count);
        int sum = price * (count + 1);
        record(sum, price);
        return sum;
    }
}
"""
SPLIT = """\
class Cart {
    int total(int price, int count) {
        check(price, count);
        return charge(price, count);
    }

    private int charge(int cost, int count) {
        int sum = cost * (count + 1);
        record(sum, cost);
        return sum;
    }
}
"""


def test_extract_method(repo):
    assert story(repo, {"Cart.java": WHOLE}, {"Cart.java": SPLIT}) == {0: ["extract method charge from total"]}


def test_inline_method(repo):
    assert story(repo, {"Cart.java": SPLIT}, {"Cart.java": WHOLE}) == {0: ["inline method charge into total"]}


def test_extracting_an_expression(repo):
    before = "def total(price, count):\n    amount = price * (count + 1)\n    check(amount)\n    return amount\n"
    after = before.replace("price * (count + 1)", "charge(price, count)")
    after += "\n\ndef charge(price, count):\n    return price * (count + 1)\n"
    assert story(repo, {"cart.py": before}, {"cart.py": after}) == {0: ["extract method charge from total"]}


def test_pull_up_method(repo):
    sample = SAMPLES["java"]
    before = {"Cart.java": sample.text(sample.total, sample.other)}
    after = {
        "Cart.java": sample.text(sample.other, name="Cart extends Basket"),
        "Basket.java": sample.text(sample.total, name="Basket"),
    }
    assert story(repo, before, after) == {0: ["pull up method total from Cart to Basket"]}


def test_a_call_follows_a_rename_in_another_file(repo):
    before = {
        "cart.py": "import tax\n\ndef total(price):\n    return tax.rate_of(price + 1)\n",
        "tax.py": "def rate_of(price):\n    return price * RATE / 100\n",
    }
    after = {path: text.replace("rate_of", "levy") for path, text in before.items()}
    assert story(repo, before, after) == {0: ["rename method rate_of to levy"]}


def test_a_use_follows_a_renamed_field(repo):
    before = (
        "class Cart {\n    int count;\n\n    int total(int price) {\n        return price * (count + 1);\n    }\n}\n"
    )
    found = story(repo, {"Cart.java": before}, {"Cart.java": before.replace("count", "items")})
    assert found == {0: ["rename field count to items"]}


def test_calling_another_function_throughout_is_no_rename(repo):
    before = "def total(price):\n    low = floor(price + 1)\n    check(low)\n    return floor(low * 2)\n"
    assert story(repo, {"cart.py": before}, {"cart.py": before.replace("floor", "ceil")}) == {1: []}


def test_a_statement_that_changes_place_in_its_function_takes_the_blame(repo):
    steps = ["lock.release(price + 1)", "store.write(price)", "store.flush(price)", "store.close(price)"]
    before, after = (
        "def total(price):\n" + "".join(f"    {s}\n" for s in order) for order in (steps, steps[1:] + steps[:1])
    )
    assert story(repo, {"cart.py": before}, {"cart.py": after}) == {1: []}


def test_a_function_that_changes_place_in_its_file_does_not(repo):
    sample = SAMPLES["py"]
    longer = sample.other + "".join(f"    step_{n}(label)\n" for n in range(6))
    found = story(repo, {"cart.py": sample.text(sample.total, longer)}, {"cart.py": sample.text(longer, sample.total)})
    assert found == {0: ["reorder method total"]}


def test_indentation_that_changes_meaning_takes_the_blame_even_in_a_rename(repo):
    before = "def total(count):\n    if count:\n        check(count)\n    record(count + 1)\n"
    after = before.replace("    record", "        record").replace("count", "items")
    assert story(repo, {"cart.py": before}, {"cart.py": after}) == {1: []}


def test_a_line_joined_from_two_leads_to_both(repo):
    first = "def total(price, count):\n    return charge(price,\n                  count)\n"
    second = first.replace(" count)\n", " count + 1)\n")
    joined = "def total(price, count):\n    return charge(price, count + 1)\n"
    assert set(story(repo, {"cart.py": first}, {"cart.py": second}, {"cart.py": joined})) == {0, 1}


def test_lines_that_a_fix_only_refactors_accuse_nobody(repo):
    sample = SAMPLES["py"]
    bug = repo.commit("Add total", {"cart.py": sample.text(sample.total)})
    repo.commit("Add describe", {"cart.py": sample.text(sample.total, sample.other)})
    fix = repo.commit("Fix total", {"cart.py": sample.text(fixed(sample.total), sample.other.replace("label", "tag"))})
    assert repo.introducers(fix) == {bug}


@pytest.mark.parametrize(
    "padding",
    ["}}} ))) " * 20 + "\n", "// " + "x" * 20_000 + "\n", ("// " + "x" * 100 + "\n") * 10_000],
    ids=["broken", "minified", "huge"],
)
def test_a_file_that_cannot_be_parsed_falls_back_to_ma_and_says_so(repo, padding):
    text = WHOLE + padding
    assert story(repo, {"Cart.java": text}, {"Cart.java": text.replace("count", "quantity")}) == {1: []}
    assert repo.json("blame", "HEAD")["fixes"][0]["variants"] == {"Cart.java": "ma"}


def test_a_block_that_moves_into_a_new_function_keeps_its_authors(repo):
    steps = [f"stage_{n}(price, count)" for n in range(8)] + ["record(price * (count + 1))"]
    script = "import shop\n\n" + "".join(f"{step}\n" for step in steps)
    rest = "".join(f"print(report_{n})\n" for n in range(30))
    module = "def total():\n" + "".join(f"    {step}\n" for step in steps)
    found = story(repo, {"main.py": script + rest}, {"main.py": "import shop\n\n" + rest, "cart.py": module})
    assert found == {0: ["move code from main.py to total in cart.py"]}


def test_a_rename_that_rewraps_a_line(repo):
    before = "def total(price, count):\n    check(count)\n    log(count)\n    return charge(price, (count + 1))\n"
    after = before.replace("count", "number_of_items").replace("charge(price, ", "charge(\n        price,\n        ")
    found = story(repo, {"cart.py": before}, {"cart.py": after})
    assert found == {0: ["rename parameter count to number_of_items"]}


def test_the_parsing_for_one_fix_is_bounded_and_the_rest_is_counted_as_ma(repo):
    files = {f"cart{n:03}.py": SAMPLES["py"].total.replace("total", f"total{n}") for n in range(MAX_LOOKS + 2)}
    found = story(repo, files, {path: text.replace("count", "quantity") for path, text in files.items()})
    assert set(found) == {0, 1}
    variants = list(repo.json("blame", "HEAD")["fixes"][0]["variants"].values())
    assert (variants.count("ra"), variants.count("ma")) == (MAX_LOOKS, 2)


def test_a_fix_that_only_moves_a_little_code_accuses_whoever_placed_it(repo):
    sample, base = SAMPLES["java"], "class Basket {\n}\n"
    bug = repo.commit(
        "Add cart", {"Cart.java": sample.text(sample.total, name="Cart extends Basket"), "Basket.java": base}
    )
    moved = {
        "Cart.java": sample.text(name="Cart extends Basket"),
        "Basket.java": sample.text(sample.total, name="Basket"),
    }
    assert repo.introducers(repo.commit("Fix the missing total of baskets", moved)) == {bug}


@pytest.mark.parametrize(("suffix", "interpreter"), [("py", "python3"), ("js", "node"), ("rb", "ruby")])
def test_a_script_without_a_suffix_is_parsed_by_its_first_line(repo, suffix, interpreter):
    sample, start = SAMPLES[suffix], f"#!/usr/bin/env {interpreter}\n"
    renamed = sample.total.replace("count", "quantity")
    found = story(
        repo,
        {"bin/cart": start + sample.text(sample.total, sample.other)},
        {"bin/cart": start + sample.text(renamed, sample.other)},
        {"bin/cart": start + sample.text(sample.other), "bin/till": start + sample.text(renamed, name="Till")},
    )
    assert {index: sorted(reason.split()[0] for reason in found[index]) for index in found} == {0: ["move", "rename"]}
    assert repo.json("blame", "HEAD")["fixes"][0]["variants"] == {"bin/till": "ra"}


def test_a_script_in_a_language_without_a_grammar_gets_ma(repo):
    text = "#!/bin/sh\ntotal() {\n    check $count\n    echo $((count + 1))\n}\n"
    assert story(repo, {"bin/cart": text}, {"bin/cart": text.replace("count", "quantity")}) == {1: []}
    assert repo.json("blame", "HEAD")["fixes"][0]["variants"] == {"bin/cart": "ma"}


def moved_with(repo, fillers, *, edit=""):
    """Two authors write a function, a third commit moves it among others, and a fix changes lines of each."""
    first = "def total(price, count):\n    check(price + 1)\n    record(count)\n    return price * count\n"
    second = first.replace("record(count)", "record(count + 1)")
    others = "".join(f"def step_{n}(price):\n    return stage_{n}(price)\n" for n in range(fillers))
    rest = "".join(f"print(report_{n})\n" for n in range(300))
    moved = second.replace("price * count", edit or "price * count")
    return story(
        repo,
        {"cart.py": rest + first + others},
        {"cart.py": rest + second + others},
        {"cart.py": rest, "till.py": moved + others},
    )


def test_a_small_move_leads_to_every_author(repo):
    assert set(moved_with(repo, 2)) == {0, 1}


def test_a_big_move_leads_to_the_latest_author_alone(repo):
    assert set(moved_with(repo, BIG_MOVE // 2)) == {1}
    (introducer,) = repo.json("blame", "HEAD")["fixes"][0]["introducers"]
    assert introducer["reasons"] == ["wrote 1 of the 2 lines that the fix removes or changes"]


def test_a_big_move_that_wrote_one_of_the_lines_is_the_latest_author(repo):
    assert set(moved_with(repo, BIG_MOVE // 2, edit="price * (count + 1)")) == {2}
