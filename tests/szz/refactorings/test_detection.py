"""What the detector finds between two versions of some files."""

import pytest

from jitguard.git.diffs import diff_blobs
from jitguard.syntax.definitions.outline import Outline
from jitguard.syntax.definitions.versions import Version
from jitguard.szz.refactorings.detection import Detection
from tests.szz.samples import SAMPLES


def outlines(before, after):
    for position, path in enumerate(sorted({*before, *after})):
        old, new = before.get(path, "").encode(), after.get(path, "").encode()
        hunks = diff_blobs(old, new)
        sides = [(old, [range(h.old_start, h.old_start + h.old_count) for h in hunks])]
        sides += [(new, [range(h.new_start, h.new_start + h.new_count) for h in hunks])]
        yield tuple(Outline(Version(position, path, text, changed)) if text else None for text, changed in sides)


def detect(before, after):
    return sorted(map(str, Detection(list(outlines(before, after))).all()))


def renamed(suffix, text, old, new):
    return detect({f"cart.{suffix}": text}, {f"cart.{suffix}": text.replace(old, new)})


@pytest.mark.parametrize("suffix", SAMPLES)
@pytest.mark.parametrize(("subject", "old"), [("method", "total"), ("parameter", "count"), ("variable", "amount")])
def test_renames_in_every_language(suffix, subject, old):
    sample = SAMPLES[suffix]
    assert renamed(suffix, sample.text(sample.total, sample.other), old, "due") == [f"rename {subject} {old} to due"]


@pytest.mark.parametrize("suffix", SAMPLES)
def test_extract_and_inline_in_every_language(suffix):
    sample, path = SAMPLES[suffix], f"cart.{suffix}"
    head, first, second, *rest = sample.total.splitlines(keepends=True)
    caller = (
        head + second.replace("record(", "charge(").replace("$amount, ", "").replace("amount, ", "") + "".join(rest[1:])
    )
    whole, split = (
        {path: sample.text(sample.total)},
        {path: sample.text(caller, sample.total.replace("total", "charge"))},
    )
    assert first not in caller
    assert detect(whole, split) == ["extract method charge from total"]
    assert detect(split, whole) == ["inline method charge into total"]


TYPES = {
    "java": "class Cart {\n  int count;\n  int total() {\n    return count * price();\n  }\n}\n",
    "cs": "class Cart {\n  int count;\n  int Total() {\n    return count * Price();\n  }\n}\n",
    "py": "class Cart:\n  def __init__(self):\n    self.count = 0\n  def total(self):\n    return self.count * 2\n",
    "js": "class Cart {\n  count = 0;\n  total() {\n    return this.count * price();\n  }\n}\n",
    "ts": "class Cart {\n  private count = 0;\n  total(): number {\n    return this.count * price();\n  }\n}\n",
    "go": "package p\ntype Cart struct {\n\tcount int\n}\nfunc (c *Cart) Total() int {\n\treturn c.count * 2\n}\n",
    "rs": "struct Cart {\n  count: i32,\n}\nimpl Cart {\n  fn total(&self) -> i32 {\n    self.count * 2\n  }\n}\n",
    "c": "struct Cart {\n  int count;\n};\nint total(struct Cart *c) {\n  return c->count * price();\n}\n",
    "cpp": "class Cart {\n  int count;\n  int total();\n};\nint Cart::total() {\n  return count * price();\n}\n",
    "rb": "class Cart\n  def initialize\n    @count = 0\n  end\n  def total\n    @count * price\n  end\nend\n",
    "php": "<?php\nclass Cart {\n  private $count;\n  function total() {\n    return $this->count * price();\n  }\n}\n",
}


@pytest.mark.parametrize("suffix", TYPES)
def test_renamed_types_and_fields_in_every_language(suffix):
    assert renamed(suffix, TYPES[suffix], "Cart", "Basket") == ["rename class Cart to Basket"]
    assert renamed(suffix, TYPES[suffix], "count", "items") == ["rename field count to items"]


@pytest.mark.parametrize(
    ("suffix", "heir"),
    [
        ("java", "Cart extends Basket"),
        ("cs", "Cart : Basket"),
        ("cpp", "Cart : public Basket"),
        ("ts", "Cart extends Basket"),
        ("php", "Cart extends Basket"),
        ("rb", "Cart < Basket"),
    ],
)
def test_members_rise_and_sink(suffix, heir):
    sample, cart, basket = SAMPLES[suffix], f"cart.{suffix}", f"basket.{suffix}"
    resident = sample.other.replace("describe", "ring").replace("label", "bell")
    low = {cart: sample.text(sample.total, sample.other, name=heir), basket: sample.text(resident, name="Basket")}
    high = {cart: sample.text(sample.other, name=heir), basket: sample.text(resident, sample.total, name="Basket")}
    assert detect(low, high) == ["pull up method total from Cart to Basket"]
    assert detect(high, low) == ["push down method total from Basket to Cart"]
    assert "extract superclass Basket from Cart" in detect({cart: sample.text(sample.total, sample.other)}, high)


def test_a_class_moves_with_its_package_but_not_with_its_folder():
    text = "package shop;\n" + TYPES["java"]
    assert detect({"a/Cart.java": text}, {"b/Cart.java": text}) == []
    moved = detect({"a/Cart.java": text}, {"b/Cart.java": text.replace("shop", "till")})
    assert moved == ["move class Cart from a/Cart.java to b/Cart.java"]


def test_a_replaced_function_is_no_rename():
    sample = SAMPLES["py"]
    assert detect({"cart.py": sample.text(sample.total)}, {"cart.py": sample.text(sample.other)}) == []


@pytest.mark.parametrize("suffix", SAMPLES)
def test_only_the_changed_part_of_a_long_file_is_parsed(suffix):
    sample, path = SAMPLES[suffix], f"cart.{suffix}"
    others = [sample.other.replace("describe", f"describe{n}") for n in range(60)]
    text = sample.text(*others[:30], sample.total, *others[30:])
    before, after = {path: text}, {path: text.replace("total", "due").replace("count", "items")}
    assert detect(before, after) == ["rename method total to due", "rename parameter count to items"]
    ((_, outline),) = outlines(before, after)
    (function,) = [found for found in outline.root.walk() if found.name == b"due"]
    assert len(list(outline.root.walk())) < 8
    assert b"due" in outline.version.lines[function.name_line]
