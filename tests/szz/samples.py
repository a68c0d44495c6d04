"""One small program per language, with a bug in `total`. Each is a head, two functions and a tail."""

from typing import NamedTuple


class Sample(NamedTuple):
    head: str
    total: str
    other: str
    tail: str = ""

    def text(self, *functions, name="Cart"):
        return self.head.replace("Cart", name) + "\n".join(functions) + self.tail


def _braced(head, total, other, declare, tail="", indent="", end=";", sigil=""):
    bodies = (
        [
            total + " {",
            f"    {declare}@amount = @price * (@count + 1){end}",
            f"    record(@amount, @price, @count){end}",
            f"    return @amount + shipping(@amount){end}",
            "}",
        ],
        [
            other + " {",
            f"    announce(@label){end}",
            f"    archive(@label){end}",
            f"    return lookup(@label){end}",
            "}",
        ],
    )
    return Sample(head, *("".join(f"{indent}{line}\n" for line in body).replace("@", sigil) for body in bodies), tail)


_TYPED = ("int total(int price, int count)", "int describe(int label)", "int ")
SAMPLES = {
    "java": _braced("class Cart {\n", *_TYPED, "}\n", "    "),
    "cs": _braced("class Cart {\n", *_TYPED, "}\n", "    "),
    "c": _braced("#include <stdio.h>\n\n", *_TYPED),
    "cpp": _braced("class Cart {\npublic:\n", *_TYPED, "};\n", "    "),
    "js": _braced("'use strict';\n\n", "function total(price, count)", "function describe(label)", "const "),
    "ts": _braced(
        "export class Cart {\n",
        "total(price: number, count: number)",
        "describe(label: string)",
        "const ",
        "}\n",
        "    ",
    ),
    "tsx": _braced("\n", "const total = (price: number, count: number) =>", "function describe(label: string)", "let "),
    "go": _braced(
        "package shop\n\n", "func total(price int, count int) int", "func describe(label int) int", "var ", end=""
    ),
    "rs": _braced(
        "impl Cart {\n",
        "fn total(price: i32, count: i32) -> i32",
        "fn describe(label: i32) -> i32",
        "let ",
        "}\n",
        "    ",
    ),
    "php": _braced(
        "<?php\nclass Cart {\n",
        "function total(@price, @count)",
        "function describe(@label)",
        "",
        "}\n",
        "    ",
        sigil="$",
    ),
    "py": Sample(
        "import shop\n\n",
        "def total(price, count):\n    amount = price * (count + 1)\n    record(amount, price, count)\n"
        "    return amount + shipping(amount)\n",
        "def describe(label):\n    announce(label)\n    archive(label)\n    return lookup(label)\n",
    ),
    "rb": Sample(
        "class Cart\n",
        "    def total(price, count)\n        amount = price * (count + 1)\n        record(amount, price, count)\n"
        "        amount + shipping(amount)\n    end\n",
        "    def describe(label)\n        announce(label)\n        archive(label)\n        lookup(label)\n    end\n",
        "end\n",
    ),
}
