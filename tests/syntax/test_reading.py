"""What is code, comment and string in each language. Words named `seen` are code, and words named `gone` are not."""

import json
import random

import pytest

from jitguard.syntax.code import Code, code_of_file
from jitguard.syntax.languages import LANGUAGES, NOTEBOOK, PLAIN, language_of
from jitguard.syntax.preprocessor import live_code

SAMPLES = [
    ("py", '# Licence, (c) =\n"""gone\ngone\n"""\nseen = 1  # gone\n'),
    ("py", 'x = """\n# gone\n"""\nseen()\n'),
    ("py", "x = f\"{a[\"#\"]}\" + seen + f'{b:#x}' + seen + f'{{' + seen\n"),
    ("py", "x = 'gone\\\n# gone' + seen\n"),
    ("js", "a = /[/*'`]/.test(seen) // gone\nseen = b / c / seen\nreturn /gone\\/*/.test(seen)\n"),
    ("js", "a = i++ / seen / 2; b = (c) / seen; // gone\n"),
    ("js", "a = `gone /* ${seen(`gone ${seen}`, {b: '}'})} // gone\ngone` + seen\n"),
    ("jsx", "a = <p b='gone'>Don't /* gone {seen} https://gone\n  {/* gone */}<br/>gone</p>; seen() // gone\n"),
    ("jsx", "a = b < seen && c > seen; d = e.map(f => <>{f ? <i>`</i> : seen}</>)\nseen()\n"),
    ("tsx", "const a = <T,>(b: T) => seen; type C = <T>(d: T) => seen\nconst e = <F<G> h={seen}>gone</F>; seen\n"),
    ("ts", "a = <b>seen; // gone\nseen()\n"),
    ("java", 'a = """\n  /* gone " \\""" \n  """ + seen + \'"\' + seen;\n'),
    ("go", "a := `gone\n/* \\` + seen // gone\n"),
    ("rs", 'fn a<\'b>(seen: &\'b c) { r#"gone " /*\n"#; seen; "gone\n/*"; r"\\"; seen; \'"\'; seen }\n'),
    ("rs", "/* gone /* gone */\ngone */ seen\n"),
    ("c", "// gone \\\ngone\nseen('\"', seen); /* gone */\n#error don't\nseen\n"),
    ("cpp", 'a = 1\'000 + seen + 2\'000; b = R"x(gone )" /*\n)x" + seen;\n'),
    ("cs", 'a = @"gone\\" + seen + @"""\n/*" + seen + """"\n""" /*\n"""" + seen + $"{b["//"]}" + seen;\n'),
    ("rb", "a(<<~A, seen, <<-'B') # gone\n  gone '\n  A\n# gone\n  B\nseen << b\nclass << self\nseen\n"),
    ("rb", "a = %w(gone (') #) + seen + %q|'| + seen + ?' + seen + ?# + seen + $' + seen % 2\n"),
    ("rb", 'a = "gone #{seen("gone") { seen }} gone" =~ /\'#/ && seen / 2\n=begin\ngone\n=end\nseen\n__END__\ngone\n'),
    ("php", "<p>Don't /* gone</p>\n<?php seen(); // gone ?> gone <?= seen ?>\n<?php #[seen]\n'gone\n/*'; seen;\n"),
    ("php", "<?php a(<<<'A'\n  /* gone\n  AB\n  A, seen);\n"),
    ("sh", "cat <<-'A' | seen\n\tgone '\n\tA\nseen ${#a} $# $((1 << b)) seen <<< seen # gone\nseen \\' seen\n"),
    ("sh", 'a="gone $(seen "gone \'")\n# gone" seen \'\\\' seen\n'),
    ("pl", "print <<A, $#seen;\ngone '\nA\ns/'/#/; seen qw(' #); seen =~ /#/ && seen;\n=pod\n\ngone\n=cut\nseen\n"),
    ("tf", 'a = <<-A\n  /* gone\n  A\nseen = "gone/*${seen("gone")}" # gone\n'),
    ("kt", '/* /* */ gone */ seen("${seen("//")}", """\\""", seen)\n'),
    ("scala", '/* /* */ gone */ seen(s"${seen("//")}", "${", seen)\n'),
    ("swift", '/* /* */ gone */ seen("\\(seen("//"))", #"gone"/*"#, seen)\n'),
    ("dart", "seen(r'\\', '''\n/*''', '${seen('//')}', seen)\n"),
    ("hs", "{- {- -} gone -} seen' --> seen -- gone\n{-# seen #-}\n"),
    ("ml", "(* (* *) gone *) seen {|(*|} seen\n"),
    ("lua", "--[==[ ]] gone\n]==] seen [[\n-- gone]] seen -- gone\n"),
    ("ex", '@doc """\ngone\n"""\nseen(?#, ~r/"#/, "#{seen}") # gone\n'),
    ("nix", "a = ''\n  # gone ''${gone} ${seen}\n''; seen # gone\n"),
    ("ps1", '<# gone\n#> seen "a\\" seen @"\ngone "\n"@ seen\n'),
    ("bat", "@REM gone\n:: gone\nseen remove\n"),
    ("sql", "seen 'gone\\' seen 'it''s\n-- gone' seen -- gone\n"),
    ("vue", '<p v-if="seen">Don\'t //gone {{ seen }}</p><!-- gone -->\n<script>\nseen() // gone\n</script>\ngone\n'),
    ("razor", "@* gone *@\n<p>Don't gone @seen</p>\n@code {\n  seen(); // gone\n}\n"),
    ("html.erb", "<p>Don't gone</p><%# gone %>\n<% seen # gone %> gone <%= seen %>\n"),
    ("j2", "{# gone #} gone ${#gone} {% if seen %}{{ seen }}\n"),
    ("blade.php", "{{-- gone --}} gone a@gone @if (seen(')')) gone {{ seen }}\n"),
    ("gotmpl", "{{/* gone */}} gone {{ if seen }}\n"),
    ("haml", "-# gone\n  - gone\n- if seen\n  %p gone\n"),
]


def read(suffix, text):
    return code_of_file(text.encode(), language_of(f"file.{suffix}"))


@pytest.mark.parametrize(("suffix", "text"), SAMPLES)
def test_code_is_seen_and_nothing_else(suffix, text):
    code = read(suffix, text)
    assert (code.count(b"seen"), code.count(b"gone")) == (text.count("seen"), 0)
    assert code.count(b"\n") == text.count("\n")
    assert read(suffix, "\ufeff" + text.replace("\n", "\r\n")) == code


@pytest.mark.parametrize(
    ("text", "is_code"),
    [
        ('def f():\n    r"""a"""\n', False),
        ('def f():\n    "a"\n', False),
        ('x = 1  # one,\n"""a"""\n...\n', False),
        ('run(  # why\n    """a"""  # more\n)\n', True),
        ('x = \\\n    """a"""\n', True),
        ('x = (\n    """a"""\n    if b else c)\n', True),
        ('x = (\n    "a"\n    "b")\n', True),
    ],
)
def test_only_a_string_that_is_a_statement_is_a_docstring(text, is_code):
    assert bool(read("py", text).split(b"\n")[1].strip()) == is_code


@pytest.mark.parametrize(
    ("suffix", "text", "marks"),
    [
        ("c", "a\n/* b\nc */\nd", ["", "", "#", ""]),
        ("py", 'a = """\nb\n"""\n"""c\n"""', ["", '"', '"', "", "#"]),
        ("sh", "a <<B\nc\nB\nd", ["", '"', '"', ""]),
        ("php", "<?php\na ?>\nb", ["<", "", "<"]),
    ],
)
def test_what_is_open_at_each_line(suffix, text, marks):
    code = Code.of(f"file.{suffix}", text.encode())
    assert [code.open_at(line).decode() for line in range(len(marks))] == marks


@pytest.mark.parametrize("language", [*LANGUAGES, PLAIN], ids=lambda language: language.name)
def test_any_range_reads_as_in_the_whole_file(language):
    chance = random.Random(language.name)
    pieces = [text[at : at + chance.randint(1, 30)] for _, text in SAMPLES for at in range(0, len(text), 3)]
    own = [text for suffix, text in SAMPLES if language_of(f"file.{suffix}") == language]
    pieces += ["\n"] * 300 + own * 30
    for _ in range(40):
        text = "".join(chance.choices(pieces, k=25)).encode()
        whole = code_of_file(text, language).split(b"\n")
        assert len(whole) == text.count(b"\n") + 1
        code = Code(text, language)
        for _ in range(6):
            start = chance.randrange(len(whole) + 1)
            end = start + chance.randrange(12)
            assert code.lines(start, end) == whole[start:end], text
            assert code.open_at(end) == Code(text, language).open_at(end), text


def test_unclosed_openers_are_read_without_recursion():
    assert read("rs", "/*" * 20_000 + "\ngone") == b"\n"


@pytest.mark.parametrize("sort_keys", [False, True])
def test_a_notebook_gives_the_code_of_its_code_cells(sort_keys):
    cells = [
        {"source": ["if gone:\n"], "cell_type": "markdown"},
        {"source": ["# gone\n", "if é:\n", "    b()"], "outputs": [{"text": ["gone {"]}], "cell_type": "code"},
    ]
    text = json.dumps({"cells": cells}, indent=1, sort_keys=sort_keys).encode()
    lines = zip(text.split(b"\n"), code_of_file(text, NOTEBOOK).split(b"\n"), strict=True)
    assert [(line.strip(), code.decode()) for line, code in lines if code] == [
        (rb'"if \u00e9:\n",', "if é:"),
        (b'"    b()"', "    b()"),
    ]


def test_a_notebook_on_one_line_is_read_in_its_kernels_language():
    notebook = {
        "cells": [{"cell_type": "code", "source": "a // gone\nb"}],
        "metadata": {"kernelspec": {"language": "Scala"}},
    }
    assert code_of_file(json.dumps(notebook).encode(), NOTEBOOK) == b"a ; b"


@pytest.mark.parametrize(
    ("path", "head", "name"),
    [
        ("tools/run", b"#!/usr/bin/env -S A=1 python3.12 -u\r\n", "python"),
        ("run.command", b"#! /bin/bash -e\n", "shell"),
        ("run", b"#!/usr/bin/env -S npx tsx\n", "typescript"),
        ("run", b"#!/opt/unheard-of\n", "script"),
        ("a.cgi", b"#!/usr/bin/python\n", "python"),
        ("bin/tool", b"\x7fELF", None),
        ("i18n/de.ts", b'\xef\xbb\xbf<?xml version="1.0"?>', None),
        ("a.ts", b"<A>b", "typescript"),
        ("a.m", b"function y = f(x)", "matlab"),
        ("a.py.in", b"", "python"),
    ],
)
def test_language_by_name_and_first_bytes(path, head, name):
    language = language_of(path, head)
    assert (language and language.name) == name


@pytest.mark.parametrize(
    "text",
    [
        "#if 0\ngone\n#ifdef A\ngone\n#else\ngone\n#endif\ngone\n#else\nseen\n#endif\nseen\n",
        "#if false /* gone */\ngone\n/*\n#endif\n*/\ngone\n#elif A\nseen\n#endif\n",
        "/*\n#if 0\n*/\nseen\n#if 0 || A\nseen\n#endif\n",
    ],
)
def test_only_what_if_0_switches_off_is_no_code(text):
    code = b"".join(live_code(text.encode(), language_of("a.c")).lines(0, 99))
    assert (code.count(b"seen"), code.count(b"gone")) == (text.count("seen"), 0)


def test_a_comment_ends_at_a_carriage_return_in_a_file_without_other_line_ends():
    assert read("py", "# gone\rseen()\rseen()\r\n") == b"seen(); seen()\n"
