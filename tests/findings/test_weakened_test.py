"""In the examples, a line that starts with `-` goes and one that starts with `+` comes."""

import pytest

from tests.findings.marked import change
from tests.findings.shop import found

SOURCE = "def add(a, b):\n    return a + b\n\n\ndef halve(a):\n    return a / 2\n"
ADD = "def test_add():\n    assert add(1, 2) == 3\n\n\n"
HALVE = "def test_halve():\n    assert halve(8) == 4\n"
PY, JS, GO, RB = "tests/test_a.py", "a.test.js", "a_test.go", "spec/a_spec.rb"
JAVA, CS, CPP, PHP = "src/test/java/ATest.java", "tests/A.cs", "tests/a.cpp", "tests/ATest.php"


def signed(sign, text):
    return "".join(sign + line for line in text.splitlines(keepends=True))


def rust(tests):
    return f"fn add(a: u8) -> u8 {{\n    a + 1\n}}\n\n#[cfg(test)]\nmod tests {{\n    use super::*;\n{tests}}}\n"


WEAKENED = {
    "xfail strict": (PY, "+@pytest.mark.xfail(reason='broken', strict=True)\n" + HALVE),
    "always skipped": (PY, "+@pytest.mark.skipif(True, reason='later')\n" + HALVE),
    "with an import": (PY, "+import pytest\n+\n+@pytest.mark.skip(\n+    reason='later'\n+)\n" + HALVE),
    "pytest.skip": (PY, "def test_halve():\n+    pytest.skip('later')\n    assert halve(8) == 4\n"),
    "returns early": (PY, "def test_halve():\n+    return\n    assert halve(8) == 4\n"),
    "emptied": (PY, "def test_halve():\n-    assert halve(8) == 4\n+    pass\n"),
    "one of two alike": (PY, HALVE + signed("-", "def test_halve_zero():\n    assert halve(0) == 0\n")),
    "method": (PY, "class T(TestCase):\n    n = 1\n-    def test_add(self):\n-        self.assertEqual(add(1), 2)\n"),
    "describe.skip": (JS, "-describe('a', () => {\n+describe.skip('a', () => {\n  it('adds', () => {});\n});\n"),
    "each": (JS, "let n;\n-test.each([1, 2])('adds %i', (n) => {\n-  expect(add(n)).toBe(n);\n-});\n"),
    "node:test": (JS, "-test('adds', () => {\n+test('adds', { skip: true }, () => {\n  assert.ok(add(1));\n});\n"),
    "row of go": (GO, "package a\nfunc TestAdd(t *testing.T) {\n\tadd(0)\n-\tassert.Equal(t, 2, add(1))\n}\n"),
    "xit in rspec": (RB, "describe A do\n-  it 'adds' do\n+  xit 'adds' do\n    expect(add(1)).to eq(2)\n  end\nend\n"),
    "minitest": (
        "test/a_test.rb",
        "class A < T\n  def test_add\n    add(0)\n-    assert_equal 2, add(1)\n  end\nend\n",
    ),
    "[Ignore]": (CS, 'class A {\n [Test]\n+ [Ignore("x")]\n void Adds() {\n  Assert.Equal(2, Add(1));\n }\n}\n'),
    "php": (PHP, "<?php\nclass A {\n- function testAdd() {\n-  $this->assertSame(2, add(1));\n- }\n}\n"),
    "deleted": (PY, ADD + signed("-", HALVE)),
    "file deleted": (PY, signed("-", ADD + HALVE)),
    "commented out": (PY, ADD + signed("-", HALVE) + signed("+# ", HALVE)),
    "replaced by another": (PY, signed("-", HALVE) + signed("+", ADD)),
    "hidden": (PY, "-def test_halve():\n+def _test_halve():\n    assert halve(8) == 4\n"),
    "assertion": (PY, HALVE + "-    assert halve(0) == 0\n"),
    "assertion commented out": (PY, HALVE + "-    assert halve(0) == 0\n+    # assert halve(0) == 0\n"),
    "always true": (PY, "def test_halve():\n-    assert halve(8) == 4\n+    assert True\n"),
    "raises": (PY, HALVE + "-    with pytest.raises(TypeError):\n-        halve(None)\n"),
    "skip": (PY, "+@pytest.mark.skip(reason='flaky')\n" + HALVE),
    "xfail": (PY, "+@pytest.mark.xfail\n" + HALVE),
    "module": (PY, "+pytestmark = pytest.mark.skip\n" + HALVE),
    "unittest": (
        PY,
        "class T(TestCase):\n+    @unittest.skip('x')\n    def test_a(self):\n        self.assertTrue(a())\n",
    ),
    "it": (JS, "describe('a', () => {\n-  it('adds', () => {\n-    expect(add(1)).toBe(2);\n-  });\n});\n"),
    "block comment": (JS, "+/*\nit('adds', () => {\n  expect(add(1)).toBe(2);\n});\n+*/\n"),
    "expect": (JS, "it('adds', () => {\n  expect(add(1)).toBe(2);\n-  expect(add(5)).toBe(6);\n});\n"),
    "it.skip": (JS, "-it('adds', () => {\n+it.skip('adds', () => {\n  expect(add(1)).toBe(2);\n});\n"),
    "xit": (JS, "-it('adds', () => {\n+xit('adds', () => {\n  expect(add(1)).toBe(2);\n});\n"),
    "only": ("a.spec.ts", "-it('adds', () => {\n+it.only('adds', () => {\n  expect(add(1)).toBe(2);\n});\n"),
    "t.Skip": (GO, 'package a\nfunc TestAdd(t *testing.T) {\n+\tt.Skip("flaky")\n\tAdd(1)\n}\n'),
    "t.Fatal": (
        GO,
        'package a\nfunc TestAdd(t *testing.T) {\n\tn := Add(1)\n-\tif n != 2 {\n-\t\tt.Fatal("no")\n-\t}\n}\n',
    ),
    "go": (GO, "package a\n-func TestAdd(t *testing.T) {\n-\trequire.Equal(t, 2, add(1))\n-}\n"),
    "@Disabled": (JAVA, "class ATest {\n+ @Disabled\n @Test\n void adds() {\n  assertEquals(2, add(1));\n }\n}\n"),
    "@Ignore": (JAVA, "+@Ignore\nclass ATest {\n @Test\n void adds() {\n  assertEquals(2, add(1));\n }\n}\n"),
    "@Test": (JAVA, "class ATest {\n- @Test\n void adds() {\n  assertEquals(2, add(1));\n }\n}\n"),
    "java": (JAVA, "class ATest {\n- @Test\n- void adds() {\n-  assertEquals(2, add(1));\n- }\n}\n"),
    "#[ignore]": (
        "src/a.rs",
        rust("    #[test]\n+    #[ignore]\n    fn adds() {\n        assert_eq!(add(1), 2);\n    }\n"),
    ),
    "rust": ("src/a.rs", rust("-    #[test]\n-    fn adds() {\n-        assert_eq!(add(1), 2);\n-    }\n")),
    "assert_eq!": (
        "src/a.rs",
        rust("    #[test]\n    fn adds() {\n        add(0);\n-        assert_eq!(add(1), 2);\n    }\n"),
    ),
    "Skip =": (CS, 'class A {\n- [Fact]\n+ [Fact(Skip = "x")]\n void Adds() {\n  Assert.Equal(2, Add(1));\n }\n}\n'),
    "Assert.": (CS, "class A {\n [Fact]\n void Adds() {\n  Add(0);\n-  Assert.Equal(2, Add(1));\n }\n}\n"),
    "DISABLED_": (CPP, "-TEST(A, Adds) {\n+TEST(A, DISABLED_Adds) {\n EXPECT_EQ(add(1), 2);\n}\n"),
    "gtest": (CPP, "int n;\n-TEST(A, Adds) {\n- EXPECT_EQ(add(1), 2);\n-}\n"),
    "catch": (CPP, 'int n;\n-TEST_CASE("adds") {\n- REQUIRE(add(1) == 2);\n-}\n'),
    "c": ("tests/a.c", "void test_add(void) {\n assert(add(1) == 2);\n- assert(add(5) == 6);\n}\n"),
    "rspec": (RB, "describe A do\n-  it 'adds' do\n-    expect(add(1)).to eq(2)\n-  end\nend\n"),
    "rspec skip": (RB, "describe A do\n  it 'adds' do\n+    skip 'flaky'\n    expect(add(1)).to eq(2)\n  end\nend\n"),
    "phpunit": (
        PHP,
        "<?php\nclass A {\n function testAdd() {\n+  $this->markTestSkipped('x');\n"
        "  $this->assertSame(2, add(1));\n }\n}\n",
    ),
}
KEPT = {
    "file renamed": {PY: signed("-", ADD + HALVE), "tests/test_b.py": signed("+", ADD + HALVE)},
    "into a class": {
        PY: signed("-", HALVE) + "+class TestA:\n+    def test_even(self):\n+        assert halve(8) == 4\n"
    },
    "into a row": {
        PY: "-@mark.parametrize('a, b', [(0, 0)])\n+@mark.parametrize('a, b', [(0, 0), (8, 4)])\n"
        "def test_all(a, b):\n    assert halve(a) == b\n" + signed("-", HALVE)
    },
    "assertions joined": {
        PY: "def test_a():\n-    assert p.x == 1\n-    assert p.y == 2\n+    assert p == Point(1, 2)\n"
    },
    "split": {PY: HALVE + "+def test_zero():\n    assert halve(0) == 0\n"},
    "a mark for later": {PY: "+LATER = (\n+    pytest.mark.xfail(reason='new'),\n+)\n" + HALVE},
    "a fixture": {PY: HALVE + "-@pytest.fixture\n-def test_data():\n-    return add(1, 2)\n"},
    "renamed": {PY: "-def test_halve():\n+def test_half():\n    assert halve(8) == 4\n"},
    "retitled": {JS: "-it('should add', () => {\n+it('adds', () => {\n  expect(add(1)).toBe(2);\n});\n"},
    "moved": {PY: ADD + signed("-", HALVE), "tests/test_b.py": "import b\n" + signed("+", HALVE)},
    "merged": {PY: HALVE + "-def test_zero():\n    assert halve(0) == 0\n"},
    "parametrised": {
        PY: signed("-", HALVE + "def test_zero():\n    assert halve(0) == 0\n")
        + "+@pytest.mark.parametrize('a, b', [(8, 4), (0, 0)])\n+def test_all(a, b):\n+    assert halve(a) == b\n"
    },
    "a copy": {PY: HALVE + signed("-", HALVE.replace("test_halve", "test_again"))},
    "with its subject": {PY: ADD + signed("-", HALVE), "a.py": "x = 1\n-def halve(a):\n-    return a / 2\n"},
    "after its subject": {PY: ADD + signed("-", HALVE), "a.py": "x = 1\n"},
    "rust with its subject": {
        "src/a.rs": "fn b() {}\n" + signed("-", rust("#[test]\nfn adds() {\n assert_eq!(add(1), 2);\n}\n"))
    },
    "assertion rewritten": {PY: "def test_halve():\n-    assert halve(8) == 4\n+    assert halve(6) == 3\n"},
    "assertion extracted": {PY: "def test_halve():\n-    assert halve(8) == 4\n+    same(halve(8), 4)\n"},
    "new and skipped": {PY: ADD + "+@pytest.mark.skip\n" + signed("+", HALVE)},
    "another reason": {PY: "-@pytest.mark.skip('a')\n+@pytest.mark.skip('skip b')\n" + HALVE},
    "in a string": {PY: HALVE + "+    run('@pytest.mark.skip')\n"},
    "a helper": {PY: HALVE + "-def check(a):\n-    assert a\n"},
}


def findings(repo, marked):
    return found(repo, "weakened-test", change(repo, {"a.py": SOURCE} | marked))


@pytest.mark.parametrize("name", WEAKENED)
def test_a_weakened_test_is_a_warning(repo, name):
    path, marked = WEAKENED[name]
    assert [(finding["severity"], finding["path"]) for finding in findings(repo, {path: marked})] == [("warning", path)]


@pytest.mark.parametrize("name", KEPT)
def test_a_test_that_lives_on_or_goes_with_its_subject_is_no_finding(repo, name):
    assert findings(repo, KEPT[name]) == []


def test_it_says_where_the_subject_stays(repo):
    (finding,) = findings(repo, {PY: signed("-", HALVE)})
    assert (finding["line"], finding["message"]) == (1, "deletes the test `test_halve`, but `halve` stays in a.py")


def test_a_deleted_test_is_not_said_to_be_in_its_neighbour(repo):
    (finding,) = findings(repo, {PY: ADD + signed("-", HALVE)})
    assert finding["function"] is None


def test_a_test_that_goes_because_its_subject_broke_is_a_warning(repo):
    source = SOURCE.replace("    return a / 2\n", "-    return a / 2\n+    return a / 3\n")
    assert [f["severity"] for f in findings(repo, {PY: ADD + signed("-", HALVE), "a.py": source})] == ["warning"]


def test_a_skip_on_one_platform_is_a_note(repo):
    marked = "+@pytest.mark.skipif(sys.platform == 'win32', reason='no fork')\n" + HALVE
    assert [finding["severity"] for finding in findings(repo, {PY: marked})] == ["note"]


@pytest.mark.parametrize("written, severity", [("", "note"), ("+    a = a or 0\n", "warning")])
def test_an_assertion_may_go_with_source_that_shrinks(repo, written, severity):
    source = SOURCE.replace("    return a / 2\n", f"-    a = a + 0\n{written}    return a / 2\n")
    marked = {PY: HALVE + "-    assert halve(0) == 0\n", "a.py": source}
    assert [finding["severity"] for finding in findings(repo, marked)] == [severity]


def test_playwrights_conditional_skip_is_a_note(repo):
    marked = "test('adds', () => {\n+  test.skip(count === 0, 'none');\n  expect(add(1)).toBe(2);\n});\n"
    assert [finding["severity"] for finding in findings(repo, {JS: marked})] == ["note"]
