import pytest

from tests.findings.shop import found


def stale(repo, before, after):
    repo.commit("Start", before)
    return found(repo, "stale-reference", after)


def places(findings):
    return [f"{f['path']}:{f['line']}" + ("" if f["severity"] == "warning" else " note") for f in findings]


# The defining file and its text, in which NAME is renamed; the using file, whose last line is the first use.
DEFINITIONS = {
    "python function": ("shop/cart.py", "def NAME(cart):\n    return 1\n", "app.py", "from shop.cart import NAME"),
    "python module": ("shop/cart.py", "NAME = 3\n", "app.py", "from shop import cart\nprint(cart.NAME)"),
    "python relative": ("shop/cart.py", "class NAME:\n    pass\n", "shop/app.py", "from .cart import (\n    NAME)"),
    "python method": ("cart.py", "class Cart:\n    def NAME(self):\n        pass\n", "a.py", "def f(c):\n    c.NAME()"),
    "python field": (
        "cart.py",
        "class Cart:\n    def __init__(self):\n        self.NAME = 1\n",
        "a.py",
        "print(cart.NAME)",
    ),
    "python test": ("cart.py", "def NAME():\n    pass\n", "tests/test_cart.py", "import cart\ncart.NAME()"),
    "python patch": ("cart.py", "def NAME():\n    pass\n", "tests/test_cart.py", "mock.patch('cart.NAME')"),
    "python template": ("cart.py", "class Cart:\n    def NAME(self):\n        pass\n", "t/a.html", "{{ cart.NAME }}"),
    "python entry": ("shop/cli.py", "def NAME():\n    pass\n", "pyproject.toml", 'shop = "shop.cli:NAME"'),
    "javascript export": ("src/cart.js", "export function NAME() {}\n", "src/a.js", "import { NAME } from './cart.js'"),
    "javascript require": ("cart.js", "exports.NAME = () => 1\n", "a.js", "const c = require('./cart')\nc.NAME()"),
    "javascript exports": (
        "cart.js",
        "function NAME() {}\nmodule.exports = { NAME };\n",
        "a.js",
        "const { NAME } = require('./cart');",
    ),
    "typescript type": ("src/cart.ts", "export type NAME = 1\n", "src/a.tsx", "import type { NAME } from '@/cart'"),
    "typescript method": ("cart.ts", "export class Cart {\n  NAME(): void {}\n}\n", "a.ts", "new Cart().NAME()"),
    "typescript enum": ("cart.ts", "export enum Kind {\n  NAME,\n}\n", "a.ts", "f(Kind.NAME)"),
    "go function": ("s/cart.go", "package s\n\nfunc NAME() {}\n", "s/a.go", "package s\nfunc f() { NAME() }"),
    "go package": ("s/c.go", "package s\n\nconst NAME = 1\n", "a.go", 'package a\nimport "x.org/m/s"\nvar v = s.NAME'),
    "go field": (
        "c.go",
        "package s\n\ntype Cart struct {\n\tNAME int\n}\n",
        "a.go",
        "package s\nvar c = Cart{NAME: 1}",
    ),
    "go method": ("c.go", "package s\n\nfunc (c *Cart) NAME() {}\n", "a.go", "package s\nfunc f(c *Cart) { c.NAME() }"),
    "rust function": ("src/cart.rs", "pub fn NAME() {}\n", "src/main.rs", "mod cart;\nfn main() { cart::NAME(); }"),
    "rust use": ("src/cart.rs", "pub struct NAME;\n", "src/a.rs", "use crate::cart::NAME;"),
    "rust macro": ("src/m.rs", "macro_rules! NAME {\n    () => {};\n}\n", "src/a.rs", "fn f() { NAME!(); }"),
    "c function": ("cart.c", "int NAME(void)\n{\n\treturn 1;\n}\n", "a.c", "int f(void) { return NAME(); }"),
    "c macro": ("cart.h", "#define NAME 3\n", "a.c", "int a[NAME];"),
    "c typedef": ("cart.h", "typedef unsigned NAME;\n", "a.c", "NAME a;"),
    "c field": ("cart.h", "struct cart {\n\tint NAME;\n};\n", "a.c", "int f(struct cart *c) { return c->NAME; }"),
    "c enumerator": ("cart.h", "enum kind {\n\tNAME = 1,\n};\n", "a.c", "int a = NAME;"),
    "c++ method": ("c.hpp", "class Cart {\n  int NAME() { return 1; }\n};\n", "a.cpp", "int f(Cart c) { c.NAME(); }"),
    "java method": ("Cart.java", "class Cart {\n  int NAME() { }\n}\n", "A.java", "class A { int a = cart.NAME(); }"),
    "java constant": (
        "Cart.java",
        "class Cart {\n  static int NAME = 1;\n}\n",
        "A.java",
        "class A { int a = Cart.NAME; }",
    ),
    "c# property": (
        "Cart.cs",
        "class Cart {\n  public int NAME { get; }\n}\n",
        "A.cs",
        "class A { int a = cart.NAME; }",
    ),
    "ruby method": ("cart.rb", "class Cart\n  def NAME\n  end\nend\n", "a.rb", "Cart.new.NAME"),
    "ruby attribute": ("cart.rb", "class Cart\n  attr_reader :NAME\nend\n", "a.html.erb", "<%= @cart.NAME %>"),
    "php function": ("cart.php", "<?php\nfunction NAME() {}\n", "a.php", "<?php\necho NAME();"),
    "php method": ("Cart.php", "<?php\nclass Cart {\n  public function NAME() {}\n}\n", "a.php", "<?php\n$c->NAME();"),
}


@pytest.mark.parametrize("case", DEFINITIONS)
def test_a_renamed_definition_is_found_at_its_remaining_use(repo, case):
    path, text, user, use = DEFINITIONS[case]
    before = {path: text.replace("NAME", "subtotal"), user: use.replace("NAME", "subtotal") + "\n"}
    findings = stale(repo, before, {path: text.replace("NAME", "amount")})
    assert places(findings) == [f"{user}:{use.count(chr(10)) + 1}"]
    assert f"still uses `subtotal`, which this change renames to `amount` at {path}:" in findings[0]["message"]
