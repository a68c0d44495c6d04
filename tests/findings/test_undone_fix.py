import pytest

from tests.findings.shop import FAULTY, FIXED, GUARD, found, with_fix
from tests.repos import branchy_function


@pytest.fixture(params=["without a store", "with a store"])
def undone(request, repo):
    def ask(files, *arguments):
        if request.param == "with a store":
            repo.json("links")
        return found(repo, "undone-fix", files, *arguments)

    return ask


def test_the_fix_is_cited_by_id_subject_and_date(repo, undone):
    fix = with_fix(repo)
    (finding,) = undone({"auth.py": FAULTY})
    assert (finding["severity"], finding["path"], finding["line"], finding["commits"]) == (
        "warning",
        "auth.py",
        3,
        [fix],
    )
    assert finding["message"] == (
        f'in `check_token`, undoes {fix[:7]} "Fix: reject expired tokens" (2020-09-14), '
        "which wrote `if claims.expires < clock.now():`"
    )


def restyled(text):
    return text.replace("claims", "payload").replace(
        "(token.body, keys=KEYS)", "(\n        token.body,\n        keys=KEYS,\n    )"
    )


def test_it_survives_a_new_format_new_names_and_a_larger_change(repo, undone):
    fix = with_fix(repo)
    repo.commit("Move", {"auth.py": None, "core/tokens.py": FIXED})
    repo.commit("Restyle", {"core/tokens.py": restyled(FIXED)})
    (finding,) = undone({"core/tokens.py": branchy_function("more", 9) + restyled(FAULTY)})
    assert finding["commits"] == [fix]


@pytest.mark.parametrize(
    ("path", "faulty", "fixed"),
    [
        (
            "a.c",
            "for (i = 0; i <= count; i++)\n  sum += price[i];\n",
            "for (i = 0; i < count; i++)\n  sum += price[i];\n",
        ),
        ("a.go", "lock.Lock()\nclose(done)\nflush(queue)\nreturn nil\n", "lock.Lock()\nflush(queue)\nreturn nil\n"),
        ("a.js", "const area = scale(width, width);\n", "const area = scale(width, height);\n"),
        (
            "a.py",
            "for row in rows:\n    add(row)\n    return total\n",
            "for row in rows:\n    add(row)\nreturn total\n",
        ),
        ("a.lua", 'local mode = open(path, "w")\n', 'local mode = open(path, "a")\n'),
        ("a.rb", "close(file)\nflush(file, true)\nreport(size)\n", "flush(file, true)\nclose(file)\nreport(size)\n"),
    ],
    ids=["operator", "deletion", "name", "indentation", "string", "order"],
)
def test_any_kind_of_fix_can_be_undone(repo, undone, path, faulty, fixed):
    fix = with_fix(repo, path, faulty, fixed)
    assert [finding["commits"] for finding in undone({path: faulty})] == [[fix]]


def test_a_stale_copy_undoes_a_fix_that_was_refined_since(repo, undone):
    fix = with_fix(repo)
    repo.commit("Allow for slow clocks", {"auth.py": FIXED.replace("now()", "now() - LEEWAY")})
    assert [finding["commits"] for finding in undone({"auth.py": FAULTY})] == [[fix]]


@pytest.mark.parametrize(
    "files",
    [
        {"auth.py": FAULTY.replace("    audit.", GUARD + "    audit.")},
        {"auth.py": FAULTY, "keys.py": "def decode(body, clock):\n    claims = parse(body)\n" + GUARD},
        {"auth.py": FIXED.replace("claims.expires < clock.now()", "clock.has_passed(claims.expires)")},
        {"auth.py": FIXED.replace(GUARD, "    refuse_if_expired(claims, clock)\n")},
        {"auth.py": restyled(FIXED)},
        {"auth.py": FIXED[FIXED.index("def log_out") :]},
    ],
    ids=["moved", "moved away", "rewritten", "extracted", "restyled", "function removed"],
)
def test_keeping_the_check_or_dropping_its_function_is_no_finding(repo, undone, files):
    with_fix(repo)
    assert undone(files) == []


@pytest.mark.parametrize("message", ["Add an expiry time", "Fix lint warnings"])
def test_only_a_fix_is_cited(repo, undone, message):
    with_fix(repo, message=message)
    assert undone({"auth.py": FAULTY}) == []


def test_a_declared_revert_gets_a_note(repo, undone):
    fix = with_fix(repo)
    repo.git("revert", "--no-commit", fix)
    assert [finding["severity"] for finding in undone({})] == ["note"]
    repo.git("revert", "--continue", GIT_EDITOR="true")
    assert [finding["severity"] for finding in undone({}, "HEAD")] == ["note"]


def test_a_fix_on_another_branch_is_not_undone(repo, undone):
    with_fix(repo)
    repo.git("switch", "--quiet", "-c", "side", "HEAD~")
    repo.commit("Add an expiry time", {"auth.py": FIXED})
    assert undone({"auth.py": FAULTY}) == []


@pytest.mark.parametrize("keeps_it, severity", [(True, "warning"), (False, "note")])
def test_in_a_larger_change_a_fix_may_go_with_what_it_served(repo, keeps_it, severity):
    made = "def start(pool):\n    pool.scratch = allocate(SIZE)\n\n\n"
    stop = "def stop(pool):\n    drain(pool.queue, WAIT)\n    log.info(pool.name, STOPPED)\n"
    freed = stop.replace("    log.", "    release(pool.scratch, force=True)\n    log.")
    with_fix(repo, "pool.py", made + stop, made + freed, "Fix a leak of the scratch area")
    files = {"pool.py": made * keeps_it + stop, "other.py": "".join(f"size{n} = weigh({n})\n" for n in range(40))}
    assert [finding["severity"] for finding in found(repo, "undone-fix", files)] == [severity]


@pytest.mark.parametrize("version, expected", [("2.9.10.1", 1), ("2.18.1", 0)])
def test_a_newer_version_that_ends_like_the_faulty_one_undoes_nothing(repo, version, expected):
    pom = "<a.version>1.0</a.version>\n<json.version>%s</json.version>\n<b.version>3.0</b.version>\n"
    with_fix(repo, "pom.xml", pom % "2.9.10.1", pom % "2.9.10.2", "Fix a crash in the JSON parser")
    if not expected:
        repo.commit("Upgrade", {"pom.xml": pom % "2.15.2"})
    assert len(found(repo, "undone-fix", {"pom.xml": pom % version})) == expected
