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
    "rust method, with inline tests": (
        "src/cart.rs",
        "pub struct Cart;\nimpl Cart {\n    pub fn NAME(&self) {}\n}\nmod tests {\n    use crate::cart::Cart;\n}\n",
        "src/a.rs",
        "fn f(c: Cart) { c.NAME(); }",
    ),
    "c macro, in an include guard": (
        "c.h",
        "#ifndef C_H\n#define C_H\n#define NAME 3\n#endif\n",
        "a.c",
        "int a[NAME];",
    ),
    "rust use": ("src/cart.rs", "pub struct NAME;\n", "src/a.rs", "use crate::cart::NAME;"),
    "rust macro": ("src/m.rs", "macro_rules! NAME {\n    () => {};\n}\n", "src/a.rs", "fn f() { NAME!(); }"),
    "c function": ("cart.c", "int NAME(void)\n{\n\treturn 1;\n}\n", "a.c", "int f(void) { return NAME(); }"),
    "c macro": ("cart.h", "#define NAME 3\n", "a.c", "int a[NAME];"),
    "c typedef": ("cart.h", "typedef unsigned NAME;\n", "a.c", "NAME a;"),
    "c field": ("cart.h", "struct cart {\n\tint NAME;\n};\n", "a.c", "int f(struct cart *c) { return c->NAME; }"),
    "c enumerator": ("cart.h", "enum kind {\n\tNAME = 1,\n};\n", "a.c", "int a = NAME;"),
    "c++ method": ("c.hpp", "class Cart {\n  int NAME() { return 1; }\n};\n", "a.cpp", "int f(Cart c) { c.NAME(); }"),
    "java method": ("Cart.java", "class Cart {\n  int NAME() { }\n}\n", "A.java", "class A { int a = cart.NAME(); }"),
    "java class": ("C.java", "public class NAME extends Base {\n}\n", "A.java", "class A { Object a = new NAME(); }"),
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
    "php after a dot": ("cart.php", "<?php\nfunction NAME() {}\n", "a.php", "<?php\necho $sign . NAME();"),
    "php into a variable of its name": (
        "c.php",
        "<?php\nclass Cart {\n  public function NAME() {}\n}\n",
        "a.php",
        "<?php\nfunction f($cart) { $NAME = $cart->NAME(); }",
    ),
    "php from a factory": (
        "c.php",
        "<?php\nclass Shop_CartDAO extends Base {\n  public function NAME() {}\n}\n",
        "a.php",
        "<?php\n$cartDAO = Factory::make();\n$cartDAO->NAME();",
    ),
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


# The removed file, and the using file, whose last line is the use.
FILES = {
    "python import": ("shop/cart.py", "app.py", "import shop.cart"),
    "python from": ("shop/cart.py", "app.py", "from shop import cart"),
    "python relative": ("shop/cart.py", "shop/app.py", "from .cart import total"),
    "python package": ("shop/cart/__init__.py", "shop/app.py", "from . import cart"),
    "python string": ("shop/cart.py", "settings.py", "APPS = ['shop.cart']"),
    "javascript": ("src/cart.js", "src/ui/a.js", "const cart = require('../cart')"),
    "typescript": ("src/cart.ts", "src/a.ts", "import cart from './cart.js'"),
    "typescript index": ("src/cart/index.ts", "src/a.ts", "import cart from '@/cart'"),
    "go": ("pkg/cart/cart.go", "a.go", 'package a\nimport "x.org/m/pkg/cart"'),
    "rust": ("src/cart.rs", "src/lib.rs", "pub mod cart;"),
    "c": ("include/cart.h", "src/a.c", '#include "cart.h"'),
    "java": ("src/shop/Cart.java", "src/app/A.java", "import shop.Cart;"),
    "java in xml": ("src/shop/Cart.java", "beans.xml", '<bean class="shop.Cart"/>'),
    "ruby": ("lib/shop/cart.rb", "lib/shop.rb", "require_relative 'shop/cart'"),
    "php": ("inc/cart.php", "a.php", "<?php\nrequire __DIR__ . '/inc/cart.php';"),
    "shell": ("scripts/cart.sh", "run.sh", 'source "$ROOT/scripts/cart.sh"'),
    "makefile": ("src/cart.c", "src/Makefile", "OBJECTS = main.o cart.o"),
    "cmake": ("src/cart.cpp", "CMakeLists.txt", "add_library(shop src/cart.cpp)"),
    "template": ("templates/cart.html", "templates/a.html", '{% include "cart.html" %}'),
    "rendered": ("app/templates/cart.html", "app/views.py", "render_template('cart.html')"),
    "partial": ("app/views/shop/_cart.html.erb", "app/views/a.html.erb", "<%= render 'shop/cart' %>"),
    "style": ("css/_cart.scss", "css/main.scss", "@use 'cart';"),
    "workflow": ("scripts/cart.sh", ".github/workflows/ci.yml", "steps:\n  - run: ./scripts/cart.sh"),
    "dockerfile": ("cart.txt", "Dockerfile", "COPY cart.txt ."),
}


@pytest.mark.parametrize("case", FILES)
def test_a_removed_file_is_found_where_it_is_named(repo, case):
    path, user, use = FILES[case]
    findings = stale(repo, {path: "package shop;\n", user: use + "\n"}, {path: None})
    assert places(findings) == [f"{user}:{use.count(chr(10)) + 1}"]
    assert findings[0]["message"] == f"still refers to `{path}`, which this change removes"


# The file that has the key and its text, in which KEY is renamed; the using file, whose last line is the use.
KEYS = {
    "yaml": ("config.yml", "db:\n  KEY: 3\n", "a.py", "print(config['db']['KEY'])", "timeout"),
    "json": ("settings.json", '{\n  "KEY": 3\n}\n', "a.js", "wait(settings.KEY)", "timeout"),
    "ini": ("app.ini", "[db]\nKEY = 3\n", "a.py", "config.getint('db', 'KEY')", "timeout"),
    "properties": ("app.properties", "KEY=3\n", "A.java", '@Value("${KEY}") class A {}', "db.timeout"),
    "dotted": ("app.yml", "db:\n  KEY: 3\n", "a.go", 'package a\nvar v = viper.GetInt("db.KEY")', "timeout"),
    "defaults": ("config.py", "D = {\n    'KEY': 3,\n}\n", "a.py", "print(D['KEY'])", "max_retries"),
    "script": ("package.json", '{\n "scripts": {\n  "KEY": "x"\n }\n}\n', "ci.yml", "run: npm run KEY", "lint"),
    "dotenv": (".env.example", "KEY=3\n", "a.py", "os.environ['KEY']", "SHOP_URL"),
    "compose": ("compose.yml", "environment:\n  - KEY=3\n", "a.js", "get(process.env.KEY)", "SHOP_URL"),
    "dockerfile": ("Dockerfile", "ENV KEY 3\n", "run.sh", 'curl "$KEY"', "SHOP_URL"),
    "read variable": ("a.py", "url = os.getenv('KEY')\n", "compose.yml", "environment:\n  KEY: x", "SHOP_URL"),
    "read setting": ("a.py", "wait(config['KEY'])\n", "config.yml", "KEY: 3", "timeout"),
    "flask": ("a.py", "@app.route('KEY')\ndef f():\n    pass\n", "t/a.html", '<a href="KEY">', "/cart"),
    "express": ("a.js", "app.get('KEY/:id', show)\n", "b.js", "fetch(`KEY/${id}`)", "/api/carts"),
    "go route": ("a.go", 'package a\nfunc f() { mux.HandleFunc("KEY", h) }\n', "k8s.yml", 'path: "KEY"', "/health"),
    "probe": ("a.rb", "get 'KEY' do\nend\n", "k8s.yml", "path: KEY", "/health"),
    "django name": ("urls.py", "u = [\n    path('c/', v, name='KEY'),\n]\n", "a.html", "{% url 'KEY' %}", "basket"),
}


@pytest.mark.parametrize("case", KEYS)
def test_a_renamed_key_is_found_at_its_remaining_use(repo, case):
    path, text, user, use, key = KEYS[case]
    before = {path: text.replace("KEY", key), user: use.replace("KEY", key) + "\n"}
    findings = stale(repo, before, {path: text.replace("KEY", key + ("2" if key.isupper() else "s"))})
    assert places(findings) == [f"{user}:{use.count(chr(10)) + 1}"]
    assert f"`{key}" in findings[0]["message"]
    assert f" {path}:" in findings[0]["message"]


CART = {"shop/cart.py": "def subtotal(cart):\n    return 1\n\n\ndef empty(cart):\n    pass\n"}
EMPTIED = {"shop/cart.py": "def empty(cart):\n    pass\n"}
USER = "from shop.cart import subtotal\n"
METHOD = "class Cart:\n    def %s(self):\n        pass\n"

# The files before, and those that the change writes.
HARMLESS = {
    "use removed too": (CART | {"a.py": USER}, EMPTIED | {"a.py": "pass\n"}),
    "moved to a header": (
        {"sg.c": '#include "sg.h"\nstatic int get_word(void) { return 1; }\nint f(void) { return get_word(); }\n'},
        {
            "sg.c": '#include "sg.h"\nint f(void) { return get_word(); }\n',
            "sg.h": "static inline int get_word(void) { return 1; }\n",
        },
    ),
    "static in another file": (
        {"a.c": 'static int get_word(void) { return 1; }\nchar *s = "get_word";\n', "b.c": "int b = get_word();\n"},
        {"a.c": 'char *s = "get_word";\n'},
    ),
    "a macro for old systems": (
        {"a.c": "#ifndef NEW_STATS\n#define NEW_STATS 92\n#define GET_STATS 94\n#endif\nint a = GET_STATS;\n"},
        {"a.c": "int a = GET_STATS;\n"},
    ),
    "a copy of a system's header": (
        {"include/linux/ppp.h": "#define SET_MRU 1\n", "a.c": "#include <linux/ppp.h>\nint a = SET_MRU;\n"},
        {"include/linux/ppp.h": None},
    ),
    "another program's variable": (
        {"tool/main.c": "int err;\n", "src/a.c": "#include <ssl/err.h>\nvoid f(void) { goto err; }\n"},
        {"tool/main.c": "int other;\n"},
    ),
    "a struct of the same name": (
        {"a.c": "static int rtmsg;\nint f(void) { return sizeof(struct rtmsg); }\n"},
        {"a.c": "int f(void) { return sizeof(struct rtmsg); }\n"},
    ),
    "a word for a macro": (
        {"a.c": "LOG_MODULE(tc_offload);\nconst int tc_offload = 1;\n"},
        {"a.c": "LOG_MODULE(tc_offload);\n"},
    ),
    "a wrapper of a library's header": (
        {"include/windows/unistd.h": "int a;\n", "lib/a.c": "#include <unistd.h>\n"},
        {"include/windows/unistd.h": None},
    ),
    "another platform's header": (
        {"windows/ext.h": "#define NAME_MAX_SIZE 3\n", "lib/a.c": "int a[NAME_MAX_SIZE];\n"},
        {"windows/ext.h": None},
    ),
    "a script in no known language": (
        {"setup.js": "function sleep(t) {}\nvar a;\n", "tool.in": "#! @PYTHON@\nsleep(1)\n"},
        {"setup.js": "var a;\n"},
    ),
    "a module's namesake of a method": (
        {"prefs.py": "the_profile = 1\n" + METHOD % "the_profile", "a.py": "import prefs\nprefs.the_profile.x()\n"},
        {"prefs.py": "the_profile = 1\n" + METHOD % "other"},
    ),
    "another section's plain word": (
        {
            "angular.json": '{\n "architect": {\n  "test": 1,\n  "a": 1\n }\n}\n',
            "A.java": 'class A { int a = settings.get("test"); }\n',
        },
        {"angular.json": '{\n "architect": {\n  "a": 1\n }\n}\n'},
    ),
    "an enum that moves": (
        {"a.ts": "export enum Act {\n  RunAbove = 'r'\n}\nexport const a = 1;\n", "b.ts": "f(Act.RunAbove);\n"},
        {"a.ts": "export const a = 1;\n", "c.ts": "export enum Act {\n  RunAbove = 'r'\n}\n"},
    ),
    "a constructor's property": (
        {
            "a.ts": "export interface A {\n  cartItemMaker?: R;\n  b: R;\n}\n",
            "b.ts": "class B {\n  constructor(private cartItemMaker: R) {}\n  f = this.cartItemMaker;\n}\n",
        },
        {"a.ts": "export interface A {\n  b: R;\n}\n"},
    ),
    "a package named like a field": (
        {"A.java": "import org.shop.conf.Conf;\nclass A {\n  private Conf conf;\n  int b;\n}\n"},
        {"A.java": "import org.shop.conf.Conf;\nclass A {\n  int b;\n}\n"},
    ),
    "a library's namesake of a deleted type's method": (
        {
            "Log.java": "class Log {\n  public long getEndTime() { return 1; }\n}\n",
            "A.java": "class A { long a = ticket().getEndTime(); }\n",
        },
        {"Log.java": None},
    ),
    "a port's stand-in": (
        {"os/posix.c": "int nanosleep(int t)\n{\n}\nint other;\n", "a.c": "int f(void) { return nanosleep(1); }\n"},
        {"os/posix.c": "int other;\n"},
    ),
    "a route that tests make": (
        {"demo.js": "app.get('/foo', show)\n", "test/a.js": "app.get('/foo', f)\nfetch('/foo')\n"},
        {"demo.js": "app.listen()\n"},
    ),
    "user removed too": (CART | {"a.py": USER}, EMPTIED | {"a.py": None}),
    "changelog": (CART | {"CHANGELOG.md": "Add `subtotal()`\n", "docs/changes.rst": "``subtotal()``\n"}, EMPTIED),
    "comment": (CART | {"a.py": 'import shop.cart\n"""shop.cart.subtotal"""\n# shop.cart.subtotal()\n'}, EMPTIED),
    "comment in settings": (CART | {"a.toml": '# main = "shop.cart:subtotal"\n'}, EMPTIED),
    "word in a string": (CART | {"a.py": "import shop.cart\nprint('your subtotal')\n"}, EMPTIED),
    "longer name": (CART | {"a.py": "from shop.cart import subtotals\n"}, EMPTIED),
    "own definition": (CART | {"a.py": "def subtotal():\n    pass\nsubtotal()\n"}, EMPTIED),
    "other definition": (
        CART | {"b.py": CART["shop/cart.py"], "a.py": "from b import subtotal\nsubtotal()\n"},
        EMPTIED,
    ),
    "library": (CART | {"a.py": "from money import subtotal\nimport money\nsubtotal(money.subtotal)\n"}, EMPTIED),
    "parameter": (CART | {"a.py": "from shop.cart import *\ndef f(subtotal):\n    return subtotal\n"}, EMPTIED),
    "other language": (CART | {"a.js": "subtotal()\n"}, EMPTIED),
    "vendored": (CART | {"vendor/a.py": USER}, EMPTIED),
    "moved and passed on": (
        CART | {"a.py": USER},
        {"shop/cart.py": "from .sums import subtotal\n", "shop/sums.py": "def subtotal(cart):\n    return 1\n"},
    ),
    "library method": (
        {"cart.py": METHOD % "close", "a.py": "from cart import Cart\nstream = open('x')\nstream.close()\n"},
        {"cart.py": METHOD % "shut"},
    ),
    "method of a library's module": (
        {"cart.py": METHOD % "dumps", "a.py": "import json\njson.dumps(1)\n"},
        {"cart.py": METHOD % "shut"},
    ),
    "method of a library's object": (
        {"cart.py": METHOD % "hexdigest", "a.py": "import hashlib\nsum = hashlib.md5()\nsum.hexdigest()\n"},
        {"cart.py": METHOD % "shut"},
    ),
    "method of another class": (
        {"cart.py": METHOD % "subtotal", "b.py": METHOD.replace("Cart", "Bill") % "subtotal", "a.py": "x.subtotal()\n"},
        {"cart.py": METHOD % "shut"},
    ),
    "override": (
        {
            "Cart.java": "class Cart extends Thread {\n  @Override\n  public void interrupt() {}\n}\n",
            "A.java": "class A { void f(Cart cart) { cart.interrupt(); } }\n",
        },
        {"Cart.java": "class Cart extends Thread {\n}\n"},
    ),
    "static method named as a library's": (
        {
            "U.php": "<?php\nclass U {\n  public static function mediaType() {}\n}\n",
            "a.php": "<?php\n$f->mediaType();\n",
        },
        {"U.php": "<?php\nclass U {\n}\n"},
    ),
    "ruby key": (
        {"cart.rb": "class Cart\n  def tax_rate\n  end\nend\n", "a.rb": "options[:tax_rate]\n"},
        {"cart.rb": "class Cart\nend\n"},
    ),
    "stub in a test": ({"tests/t.py": METHOD % "tax_rate", "a.py": "x.tax_rate()\n"}, {"tests/t.py": "\n"}),
    "supplied on demand": (
        CART | {"a.py": USER},
        {"shop/cart.py": "import old\ndef __getattr__(name):\n    return {'subtotal': old.total}[name]\n"},
    ),
    "route in a docstring": ({"a.py": '"""\n@app.route("/cart")\n"""\n', "b.js": "fetch('/cart')\n"}, {"a.py": "\n"}),
    "moved to a parent class": (
        {"A.java": "class A extends B {\n  private int taxRate;\n  int f() { return taxRate; }\n}\n"},
        {
            "A.java": "class A extends B {\n  int f() { return taxRate; }\n}\n",
            "B.java": "class B {\n  protected int taxRate;\n}\n",
        },
    ),
    "java library type": (
        {"s/Duration.java": "package s;\nclass Duration {}\n", "s/A.java": "package s;\nimport java.time.Duration;\n"},
        {"s/Duration.java": None},
    ),
    "go library": (
        {"s/a.go": "package s\nfunc Join() {}\n", "s/b.go": 'package s\nimport "strings"\nvar v = strings.Join()\n'},
        {"s/a.go": "package s\n"},
    ),
    "c stand-in": (
        {"compat.c": "int strlcpy(void)\n{\n}\n", "a.c": "int f(void) { return strlcpy(); }\n"},
        {"compat.c": "\n"},
    ),
    "c static": (
        {"b.c": "static int sum(void)\n{\n}\n", "a.c": "static int sum(void) {}\nint f(void) { return sum(); }\n"},
        {"b.c": "\n"},
    ),
    "c moved": (
        {"b.c": "int sum(void)\n{\n}\n", "a.c": "int f(void) { return sum(); }\n"},
        {"b.c": "\n", "c.h": "#define sum() 3\n"},
    ),
    "module became a package": (
        CART | {"a.py": USER},
        {"shop/cart.py": None, "shop/cart/__init__.py": "subtotal = 1\n"},
    ),
    "script became typescript": (
        {"cart.js": "export function sum() {}\n", "a.js": "import { sum } from './cart'\n"},
        {"cart.js": None, "cart.ts": "export function sum(): void {}\n"},
    ),
    "module named as a library": ({"shop/json.py": "a = 1\n", "shop/a.py": "import json\n"}, {"shop/json.py": None}),
    "header now built": ({"ver.h": "\n", "a.c": '#include "ver.h"\n'}, {"ver.h": None, "ver.h.in": "@V@\n"}),
    "file now ignored": (
        {"local.ini": "a=1\n", "a.py": "read('local.ini')\n"},
        {"local.ini": None, ".gitignore": "local.ini\n"},
    ),
    "file of the same name": (
        {"a/util.h": "int a;\n", "b/util.h": "int b;\n", "b/b.c": '#include "util.h"\n'},
        {"a/util.h": None},
    ),
    "setting with a default": (
        {"config.yml": "timeout: 3\nport: 1\n", "a.py": "config.get('timeout', 3)\n"},
        {"config.yml": "port: 1\n"},
    ),
    "setting moved": (
        {"config.yml": "timeout: 3\nport: 1\n", "a.py": "config['timeout']\n"},
        {"config.yml": "port: 1\n", "base.yml": "timeout: 3\n"},
    ),
    "route under a prefix": (
        {"a.js": "app.get('/api/carts', f)\n", "b.js": "fetch('/api/carts')\n"},
        {"a.js": "router.get('/carts', f)\napp.use('/api', router)\n"},
    ),
}


@pytest.mark.parametrize("case", HARMLESS)
def test_what_is_not_stale_is_no_finding(repo, case):
    assert stale(repo, *HARMLESS[case]) == []


def test_a_removal_says_where_the_definition_was(repo):
    (finding,) = stale(repo, CART | {"a.py": USER + "subtotal(1)\n"}, EMPTIED)
    assert finding["message"] == "still uses `subtotal`, which this change removes from shop/cart.py:1"


def test_a_rare_name_is_followed_through_a_module_that_passes_it_on(repo):
    before = {
        "shop/utils/locks.py": "class BuildDirLock:\n    pass\n",
        "shop/common.py": "from .utils.locks import *\n",
        "shop/setup.py": "from . import common\ncommon.BuildDirLock()\n",
    }
    assert places(stale(repo, before, {"shop/utils/locks.py": "class DirLock:\n    pass\n"})) == ["shop/setup.py:2"]


def test_docs_get_a_note(repo):
    assert places(stale(repo, CART | {"README.md": "# Use\nCall `subtotal(cart)`.\n"}, EMPTIED)) == ["README.md:2 note"]


def test_a_use_in_the_same_file(repo):
    rest = "def pay(cart):\n    return subtotal(cart)\n"
    assert places(stale(repo, {"a.py": CART["shop/cart.py"] + rest}, {"a.py": rest})) == ["a.py:2"]


def test_an_import_from_the_old_module_of_a_moved_function(repo):
    moved = EMPTIED | {"shop/sums.py": "def subtotal(cart):\n    return 1\n"}
    assert places(stale(repo, CART | {"a.py": USER}, moved)) == ["a.py:1"]


def test_a_function_that_is_no_longer_exported(repo):
    before = {"cart.js": "export function sum() {}\n", "a.js": "import { sum } from './cart'\n"}
    (finding,) = stale(repo, before, {"cart.js": "function sum() {}\n"})
    assert finding["message"] == "still uses `sum`, which cart.js no longer exports"


def test_a_removed_import_that_its_file_still_needs(repo):
    assert places(stale(repo, {"a.py": "import json\nprint(json.dumps(1))\n"}, {"a.py": "print(json.dumps(1))\n"})) == [
        "a.py:1"
    ]


def test_a_renamed_file_says_its_new_name(repo):
    (finding,) = stale(repo, CART | {"a.py": USER}, {"shop/cart.py": None, "shop/bag.py": CART["shop/cart.py"]})
    assert finding["message"] == "still refers to `shop/cart.py`, which this change renames to `shop/bag.py`"


def test_a_correction_that_is_not_staged_does_not_count(repo):
    repo.commit("Start", CART | {"a.py": USER})
    repo.stage(EMPTIED)
    (repo.path / "a.py").write_text("pass\n")
    assert places(repo.json("check")["findings"]) == ["a.py:1"]


def test_a_function_that_many_files_use_is_shown_in_ten(repo):
    users = {f"u{number:02}.c": "int f(void) { return cart_sum(); }\n" for number in range(12)}
    findings = stale(repo, users | {"cart.c": "int cart_sum(void)\n{\n}\n"}, {"cart.c": "\n"})
    assert places(findings) == [f"{path}:1" for path in list(users)[:10]]


def test_a_long_path_is_given_whole(repo):
    path = "src/test/resources/" + "deeply/" * 10 + "server.conf"
    (finding,) = stale(repo, {path: "port 1\n", "pom.xml": f"<file>{path}</file>\n"}, {path: None})
    assert finding["message"] == f"still refers to `{path}`, which this change removes"


def test_any_readme_is_docs(repo):
    before = {"plugins/prompt.c": "int a;\n", "README.tls": "See plugins/prompt.c\n"}
    assert places(stale(repo, before, {"plugins/prompt.c": None})) == ["README.tls:1 note"]
