import pytest

from tests.findings.shop import FAULTY, FIXED, found

TOKEN = """def check_token(token, clock):
    claims = decode(token.body, keys=KEYS)
    if claims.expires < clock.now():
        raise Expired(claims.subject)
    return Session(claims.subject)
"""
COOKIE = TOKEN.replace("token", "cookie")
CORRECTED = TOKEN.replace(" < ", " <= ")


def twins(repo, before, after):
    repo.commit("Start", before)
    return found(repo, "missed-twin", after)


def places(findings):
    return [(finding["severity"], finding["path"], finding["line"]) for finding in findings]


def test_it_points_at_the_other_copy_and_names_the_corrected_one(repo):
    (finding,) = twins(repo, {"token.py": TOKEN, "cookie.py": COOKIE}, {"token.py": CORRECTED})
    assert places([finding]) == [("warning", "cookie.py", 3)]
    assert finding["message"] == (
        "in `check_cookie`, still has `if claims.expires < clock.now():`, "
        "whose copy at token.py:3 becomes `if claims.expires <= clock.now():`"
    )


def test_a_copy_in_the_same_file_with_other_variables(repo):
    other = "\n\n" + COOKIE.replace("claims", "payload")
    assert places(twins(repo, {"a.py": TOKEN + other}, {"a.py": CORRECTED + other})) == [("warning", "a.py", 10)]


def test_a_check_that_is_added_to_one_copy(repo):
    (finding,) = twins(repo, {"a.py": FAULTY, "b.py": FAULTY.replace("token", "cookie")}, {"a.py": FIXED})
    assert places([finding]) == [("warning", "b.py", 3)]
    assert (
        "lacks `if claims.expires < clock.now():`, which this change adds to its copy at a.py:3" in finding["message"]
    )


@pytest.mark.parametrize(
    ("suffix", "text", "old", "new"),
    [
        (
            "c",
            "int NAME(int *v, int count)\n{\n  int total = 0;\n  for (int i = 0; i <= count; i++)\n"
            "    total += v[i];\n  return total;\n}\n",
            "<=",
            "<",
        ),
        (
            "go",
            "package a\n\nfunc NAME(path string) error {\n\tf, err := os.Open(path)\n\tif err != nil {\n"
            "\t\treturn nil\n\t}\n\treturn parse(f)\n}\n",
            "return nil",
            "return err",
        ),
        (
            "php",
            "<?php\nfunction NAME($page) {\n  $size = config('size');\n  if (!\\Env::has($page, 1)) {\n"
            "    return slice($page, $size);\n  }\n}\n",
            "1)",
            "0)",
        ),
        (
            "lua",
            "function NAME(t)\n  local n = size(t)\n  local last = t[n - 1].value\n  return wrap(last, n)\nend\n",
            " - 1",
            "",
        ),
    ],
)
def test_in_any_language(repo, suffix, text, old, new):
    one, other = text.replace("NAME", "first"), text.replace("NAME", "second")
    findings = twins(repo, {f"a.{suffix}": one, f"b.{suffix}": other}, {f"a.{suffix}": one.replace(old, new)})
    assert [(finding["severity"], finding["path"]) for finding in findings] == [("warning", f"b.{suffix}")]


UNLIKE = """def sweep(cache, clock):
    for claims in cache.values():
        if claims.expires < clock.now():
            stale += 1
            continue
"""


@pytest.mark.parametrize(
    ("other", "after"),
    [
        pytest.param({"b.py": COOKIE}, {"a.py": CORRECTED, "b.py": COOKIE.replace(" < ", " <= ")}, id="both corrected"),
        pytest.param({"b.py": COOKIE}, {"a.py": CORRECTED, "b.py": None}, id="the copy is deleted"),
        pytest.param({"b.py": UNLIKE}, {"a.py": CORRECTED}, id="other surroundings"),
        pytest.param({"b.py": f'"""\n{COOKIE}"""\n'}, {"a.py": CORRECTED}, id="in a string"),
        pytest.param({"tests/test_b.py": COOKIE, "vendor/b.py": COOKIE}, {"a.py": CORRECTED}, id="not production"),
        pytest.param({"b.py": COOKIE}, {"a.py": TOKEN.replace("claims", "payload")}, id="a renamed variable"),
        pytest.param({"b.py": COOKIE}, {"a.py": TOKEN.replace("now():", "now():  # UTC")}, id="a comment"),
        pytest.param({"b.py": COOKIE}, {"a.py": TOKEN.replace(" < ", "<")}, id="layout"),
        pytest.param(
            {"b.py": COOKIE},
            {"a.py": TOKEN.replace("):\n", "):\n    timer = Timer()\n", 1).replace("clock.now()", "timer.now()")},
            id="the edit needs a variable that the copy lacks",
        ),
        pytest.param({f"b{n}.py": COOKIE for n in range(9)}, {"a.py": CORRECTED}, id="an idiom"),
    ],
)
def test_no_twin(repo, other, after):
    assert twins(repo, {"a.py": TOKEN} | other, after) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        pytest.param("is too old", "has expired", id="wording"),
        pytest.param("    return", "    count_logins()\n    return", id="an added line that guards nothing"),
    ],
)
def test_an_edit_that_mends_nothing_is_a_note(repo, old, new):
    text = TOKEN.replace("Expired(claims.subject)", 'Expired("the key is too old")')
    findings = twins(repo, {"a.py": text, "b.py": text}, {"a.py": text.replace(old, new)})
    assert [finding["severity"] for finding in findings] == ["note"]


@pytest.mark.parametrize(
    ("suffix", "old", "new"),
    [
        ("java", "seen = new HashSet<String>(watch.paths());", "seen = new HashSet<>(watch.paths());"),
        (
            "py",
            "def close(self, watch: Watch, force=False): pass",
            "def close(self, watch: AnyWatch, force=False): pass",
        ),
        ("rs", "seen = std::io::collect(watch.paths);", "seen = io::collect(watch.paths);"),
        ("js", "var seen = require('paths').seen;", "var seen = require('node:paths').seen;"),
        ("ts", "seen = collect(watch.paths);", "seen = collect((watch as Watch).paths);"),
    ],
)
def test_another_spelling_of_a_type_or_an_import_is_a_note(repo, suffix, old, new):
    text = f"watch = registry.find(session.id);\n{old}\nreport.add(session.id, seen.size());\n"
    findings = twins(repo, {f"a.{suffix}": text, f"b.{suffix}": text}, {f"a.{suffix}": text.replace(old, new)})
    assert [finding["severity"] for finding in findings] == ["note"]


@pytest.mark.parametrize(
    ("other", "new", "severity"),
    [
        (TOKEN, "< clock.time()", "warning"),
        (TOKEN.replace("claims", "payload"), "<= clock.now()", "warning"),
        (TOKEN.replace("claims", "payload"), "< clock.time()", "note"),
    ],
)
def test_a_large_change_is_warned_only_of_the_same_line_or_of_logic(repo, other, new, severity):
    more = "".join(f"limit{n} = weigh({n})\n" for n in range(120))
    after = {"a.py": TOKEN.replace("< clock.now()", new), "more.py": more}
    assert [finding["severity"] for finding in twins(repo, {"a.py": TOKEN, "b.py": other}, after)] == [severity]


def test_an_edit_that_needs_its_own_files_helper_is_a_note(repo):
    helper = "def now_in(zone):\n    return 0\n\n\n"
    corrected = helper + TOKEN.replace("clock.now()", "now_in(clock)")
    findings = twins(repo, {"token.py": helper + TOKEN, "cookie.py": COOKIE}, {"token.py": corrected})
    assert places(findings) == [("note", "cookie.py", 3)]


@pytest.mark.parametrize("head, expected", [("mod checks {", 1), ("#[cfg(test)]\nmod tests {", 0)])
def test_rusts_inline_tests_have_no_twins(repo, head, expected):
    body = "fn f(c: Cart) {\n    let t = c.sum(ITEMS);\n    check_total(t.rounded() < LIMIT);\n    c.close(NOW);\n}\n"
    text = f"{head}\n{body}}}\n"
    assert len(twins(repo, {"a.rs": text, "b.rs": body}, {"a.rs": text.replace(" < ", " <= ")})) == expected
