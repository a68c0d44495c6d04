import pytest

from tests.findings.shop import FAULTY, FIXED, found, with_fix
from tests.repos import branchy_function

PAGES = """def last_page(items, size):
    total = count_rows(items)
    pages = total // size
    return render_page(items, pages)
"""
ROUNDED = PAGES.replace("total // size", "ceil(total / size)")
COPY = PAGES.replace("last_page", "last_sheet")


@pytest.fixture(params=["without a store", "with a store"])
def repeated(request, repo):
    def ask(files):
        if request.param == "with a store":
            repo.json("links")
        return found(repo, "repeated-bug", files)

    return ask


def fix_pages(repo, message="Fix the lost last page"):
    return with_fix(repo, "pages.py", PAGES, ROUNDED, message)


def test_the_fix_is_cited_with_its_correction(repo, repeated):
    fix = fix_pages(repo)
    (finding,) = repeated({"sheets.py": COPY})
    assert (finding["severity"], finding["path"], finding["line"]) == ("warning", "sheets.py", 3)
    assert finding["commits"] == [fix]
    assert finding["message"] == (
        f'in `last_sheet`, repeats `pages = total // size`, which {fix[:7]} "Fix the lost last page" (2020-09-14) '
        "changed to `pages = ceil(total / size)` in pages.py"
    )


def test_it_survives_a_new_format_new_names_and_a_larger_change(repo, repeated):
    fix = fix_pages(repo)
    repo.commit("Move", {"pages.py": None, "core/paging.py": ROUNDED})
    restyled = COPY.replace("total", "n").replace("(items)", "(\n        items,\n    )").replace(" // ", "//")
    (finding,) = repeated({"core/paging.py": ROUNDED + branchy_function("more", 9) + restyled})
    assert finding["commits"] == [fix]


def test_a_copy_without_the_check_that_a_fix_added(repo, repeated):
    with_fix(repo)
    (finding,) = repeated({"cookie.py": FAULTY.replace("token", "cookie")})
    assert finding["line"] == 3
    assert "lacks `if claims.expires < clock.now():`, which" in finding["message"]
    assert finding["message"].endswith("added to the same code in auth.py")


@pytest.mark.parametrize(
    ("suffix", "faulty", "old", "new", "written"),
    [
        (
            "py",
            "def read(f):\n    cfg = yaml.load(f)\n    return cfg\n",
            "load",
            "safe_load",
            "doc = yaml.load(text)\n",
        ),
        (
            "py",
            "def get(url):\n    r = requests.get(url)\n",
            "get(url)\n",
            "get(url, timeout=9)\n",
            "a = requests.get(b)\n",
        ),
        (
            "c",
            "void f(int n)\n{\n  for (int i = 0; i <= n; i++)\n    clear(i);\n}\n",
            "<=",
            "<",
            "int g(int len)\n{\n  for (int k = 0; k <= len; k++)\n    sum += v[k];\n}\n",
        ),
    ],
)
def test_a_telling_line_needs_no_surroundings(repo, repeated, suffix, faulty, old, new, written):
    fix = with_fix(repo, f"a.{suffix}", faulty, faulty.replace(old, new), "Fix a crash")
    assert [finding["commits"] for finding in repeated({f"b.{suffix}": written})] == [[fix]]


def test_a_copy_of_the_corrected_code(repo, repeated):
    with_fix(repo)
    assert repeated({"cookie.py": FIXED.replace("token", "cookie")}) == []


def test_an_undone_fix_is_left_to_its_own_rule(repo, repeated):
    fix_pages(repo)
    assert repeated({"pages.py": PAGES}) == []
    assert found(repo, "undone-fix")


def test_only_a_fix_is_cited(repo, repeated):
    fix_pages(repo, "Add support for partial pages")
    assert repeated({"sheets.py": COPY}) == []


def test_code_that_only_moves_or_is_reworded_is_not_new(repo, repeated):
    repo.commit("Add sheets", {"sheets.py": branchy_function("more", 9) + COPY})
    fix_pages(repo)
    assert repeated({"sheets.py": branchy_function("more", 9), "export.py": COPY}) == []
    repo.commit("Move", {})
    assert repeated({"export.py": COPY.replace("total", "n")}) == []


def test_a_fix_that_was_taken_back(repo, repeated):
    fix_pages(repo)
    repo.commit("Round down again", {"pages.py": PAGES})
    assert repeated({"sheets.py": COPY}) == []


def test_a_fix_on_another_branch_is_not_known(repo):
    fix_pages(repo)
    repo.json("links")
    repo.git("checkout", "-q", "-b", "other", "HEAD~")
    repo.commit("Drop", {"pages.py": None})
    assert found(repo, "repeated-bug", {"sheets.py": COPY}) == []


def test_a_form_that_the_project_uses_widely(repo, repeated):
    faulty = "def read(f):\n    parts.append(f)\n"
    repo.commit("Add lists", {"lists.py": "def fill(x):\n    rows.append(x)\n"})
    with_fix(repo, "a.py", faulty, faulty.replace("append", "extend"))
    assert repeated({"b.py": "names.append(name)\n"}) == []


def test_a_correction_that_has_left_the_project_is_a_note(repo, repeated):
    fix_pages(repo)
    repo.commit("Drop the pages", {"pages.py": None, "keep.py": "size = 1\n"})
    assert [finding["severity"] for finding in repeated({"sheets.py": COPY})] == ["note"]


LOCKED = """package a

func (s *Server) Count(key string) int {
	s.mu.Lock()
	s.calls.Add(ONE)
	total := s.index.Lookup(key).Len()
	report(total, LIMIT)
	return total
}
"""


@pytest.mark.parametrize(
    "inserted, copy, expected",
    [
        ("defer s.mu.Unlock()", LOCKED, 1),
        ("defer s.mu.Unlock()", LOCKED.replace("\treturn", "\ts.mu.Unlock()\n\treturn"), 0),
        ("if s.closing { return 0 }", LOCKED, 1),
        ("if s.closing { return 0 }", LOCKED.replace("s.", "q.").replace("(s ", "(q ").replace("callq", "calls"), 0),
    ],
)
def test_a_line_is_lacking_only_where_it_fits_and_has_no_equal(repo, inserted, copy, expected):
    with_fix(repo, "a.go", LOCKED, LOCKED.replace("\ts.calls", f"\t{inserted}\n\ts.calls"))
    assert len(found(repo, "repeated-bug", {"b.go": copy.replace("Count", "Size")})) == expected


def test_one_of_a_fixs_several_edits_is_a_note(repo):
    other = "\n\n" + branchy_function("load", 3)
    with_fix(repo, "pages.py", PAGES + other, ROUNDED + other.replace("rate(1)", "rate(10)"), "Fix the lost last page")
    assert [finding["severity"] for finding in found(repo, "repeated-bug", {"sheets.py": COPY})] == ["note"]
