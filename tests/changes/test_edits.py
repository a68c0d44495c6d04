"""Which edits count as cosmetic, from the hunks' text and then from the lines around them."""

import pytest

from jitguard.changes.edits import Carry, FileEdits, match_edits
from jitguard.git.diffs import diff_blobs
from jitguard.syntax.blocks import Layout
from jitguard.syntax.code import Code, code_of_file
from jitguard.syntax.languages import language_of


def is_cosmetic(suffix, before, after):
    language = language_of(f"file.{suffix}")
    before, after = f"{before}\n".encode(), f"{after}\n".encode()
    edits = FileEdits(
        0, [hunk.span for hunk in diff_blobs(before, after)], Code(before, language), Code(after, language)
    )
    match_edits([edits])
    old, new = Layout(Code(before, language)), Layout(Code(after, language))
    return not (edits.old.keys or edits.new.keys) and all(
        source.carry is Carry.FORMAT or (source.carry is Carry.INDENT and old.means_the_same(source.line, new, line))
        for line, source in edits.sources.items()
    )


COSMETIC = [
    ("java", "int a=b+c;", "int a = b + c;"),
    ("java", "call(first, second);", "call(\n    first,\n    second);"),
    ("java", "a();\nb();", "a();\r\nb();\r"),
    ("java", "/**\n * Old.\n */\na();", "/**\n * New(er);\n */\na();"),
    ("java", "import b.B;\nimport c.C;\nimport a.A;", "import a.A;\nimport b.B;\nimport c.C;"),
    ("java", "List<List<A> > a;", "List<List<A>> a;"),
    ("py", "x = 'a'", 'x = "a"'),
    ("py", "x = '''a'''", 'x = """a"""'),
    ("py", "call(a, b)", "call(\n    a,\n    b,\n)"),
    ("py", "call(a)", "call(\n    a,\n)"),
    ("py", "x = (a, b)", "x = (\n    a,\n    b,\n)"),
    ("py", "x = [\n    'a',\n    'b'\n]", "x = [\n    'a',\n    'b',\n]"),
    ("py", "def f():\n\tif a:\n\t\tb()\n\tc()", "def f():\n    if a:\n        b()\n    c()"),
    ("py", "def f():\n\tx = '''\na\n'''\n\tc()", "def f():\n    x = '''\na\n'''\n    c()"),
    ("py", "x = call(a,\n         b)", "x = call(a,\n    b)"),
    ("py", 'def f():\n    """Old words."""\n    a()', 'def f():\n    """New\n\n    words.\n    """\n    a()'),
    ("py", "from m import b, a", "from m import a, b"),
    ("py", "x = a + \\\n    b", "x = a + b"),
    ("js", "f('a', {b: 1})", 'f("a", {\n  b: 1,\n})'),
    ("js", "import {b, a} from 'm'", "import {a, b} from 'm'"),
    ("go", 'import (\n\t"os"\n\t"io"\n\t"fmt"\n)', 'import (\n\t"fmt"\n\t"os"\n\t"io"\n)'),
    ("rs", "call(a);", "call(\n    a,\n);"),
    ("sh", "if a; then\n\tb  c # old\nfi", "if a ; then\n  b c # new\nfi"),
    ("lua", "a() -- old", "a() -- new"),
]

REAL = [
    ("java", "a = b - -c;", "a = b --c;"),
    ("java", 'a = "b c";', 'a = "b  c";'),
    ("java", 'a = "http://b";', 'a = "http://c";'),
    ("java", "a = 'b';", 'a = "b";'),
    ("java", "a = b\n    * rate;", "a = b\n    * price;"),
    ("java", "unlock();\nwrite();\nend();", "write();\n  unlock();\nend();"),
    ("java", "first();\nsecond();", "second();\nfirst();"),
    ("c", "#define F(x) x", "#define F (x) x"),
    ("c", 'char *a[] = {\n"b"\n"c",\n};', 'char *a[] = {\n"b",\n"c",\n};'),
    ("py", "if not x: pass", "if notx: pass"),
    ("py", "a, b = first()", "a, b = second()"),
    ("py", "@first  # why\ndef f(): pass", "@second  # why\ndef f(): pass"),
    ("py", "x = (a)", "x = (a,)"),
    ("py", "x = (a)", "x = (\n    a,\n)"),
    ("py", "x = (\n    a\n)", "x = (\n    a,\n)"),
    ("py", "x = y[a]", "x = y[a,]"),
    ("py", "x = a\ny()", "x = a,\ny()"),
    ("py", "x = [\n    'a'\n    'b',\n]", "x = [\n    'a',\n    'b',\n]"),
    ("py", "def f():\n    if a:\n        b()\n    c()", "def f():\n    if a:\n        b()\n        c()"),
    ("py", "def f():\n    return\n    a", "def f():\n    return a"),
    ("py", 'run(\n    """a""",\n)', 'run(\n    """b""",\n)'),
    ("py", 'x = f"""\n{a}\n"""', 'y = f"""\n{a}\n"""'),
    ("py", "import big\ndef f():\n    a()\n    b()\n    c()", "def f():\n    a()\n    b()\n    import big\n    c()"),
    ("py", "from a import b", "from b import a"),
    ("js", "x = '${a}'", "x = `${a}`"),
    ("js", "x = /a\\//.test(b)", "x = /a\\//.test(c)"),
    ("js", "return\n  a", "return a"),
    ("go", "//go:build linux", "//go:build unix"),
    ("rb", "x = /#{a}/", "x = /#{b}/"),
    ("rb", "x = '#{a}'", 'x = "#{a}"'),
    ("sh", "rm -r /usr /lib/a", "rm -r /usr/lib/a"),
    ("sh", "a = 1", "a=1"),
    ("sh", "[$a ]", "[ $a ]"),
    ("sh", "run a\n  b", "run a \\\n  b"),
]


@pytest.mark.parametrize(("suffix", "before", "after"), COSMETIC)
def test_cosmetic_edits(suffix, before, after):
    assert is_cosmetic(suffix, before, after)
    assert is_cosmetic(suffix, after, before)


@pytest.mark.parametrize(("suffix", "before", "after"), REAL)
def test_edits_that_only_look_cosmetic(suffix, before, after):
    assert not is_cosmetic(suffix, before, after)
    assert not is_cosmetic(suffix, after, before)


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("py", 'import a\ndef f():\n    """One.\n\n    two\n    """\n    a()  # b\n\n    # c\n    return 1\n'),
        ("java", 'a("/*");\nb();\n/* one\ntwo\n\n*/ c();\n// d\ne(); /* f */\ng();\n'),
        ("rb", "a\n=begin\nb\n=end\nc # d\n"),
        ("sh", "a\n# b\nc\n"),
    ],
)
def test_any_stretch_of_lines_reads_as_it_does_in_the_whole_file(suffix, text):
    language, lines = language_of(f"file.{suffix}"), text.encode().split(b"\n")
    whole = code_of_file(text.encode(), language).split(b"\n")
    for start in range(len(lines)):
        for end in range(start + 1, len(lines)):
            assert Code(text.encode(), language).lines(start, end) == whole[start:end]


def test_a_line_without_words_in_a_list_of_imports_is_no_reordered_import():
    before = "let a = A {\n    b: B {\n        one: 1,\n    },\n};"
    after = "use a::{\n  x::y,\n  z::{\n      three,\n      four,\n  },\n};"
    assert not is_cosmetic("rs", before, after)
