import pytest

from jitguard.errors import JitguardError
from jitguard.findings.coverage import read_coverage

LCOV = "TN:\nSF:./src/cart.py\nFN:1,total\nDA:1,3\nDA:2,0,c2hlbGw\nBRDA:2,0,0,-\nend_of_record\n"


def cobertura(sources=("/ci/shop/src",), filename="cart.py"):
    return f"""<?xml version="1.0" ?>
<!DOCTYPE coverage SYSTEM "coverage-04.dtd">
<coverage><sources>{"".join(f"<source>{source}</source>" for source in sources)}</sources>
<packages><package><classes><class filename="{filename}">
<methods><method><lines><line number="1" hits="3"/></lines></method></methods>
<lines><line number="1" hits="3"/><line number="2" hits="0"/></lines>
</class></classes></package></packages></coverage>"""


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "report").write_bytes(text.encode())
        return read_coverage(tmp_path / "report")

    return read


@pytest.mark.parametrize(
    ("text", "path"),
    [
        (LCOV, "src/cart.py"),
        (LCOV.replace("./src/", "C:\\ci\\src\\"), "C:/ci/src/cart.py"),
        (cobertura(), "/ci/shop/src/cart.py"),
        (cobertura([""]), "cart.py"),
        (cobertura([]), "cart.py"),
        (cobertura(["C:\\"], "ci\\Cart.cs"), "C:/ci/Cart.cs"),
        (cobertura(filename="/other/cart.py"), "/other/cart.py"),
        (cobertura(["/ci/a", "/ci/b"]), "/ci/a/cart.py\n/ci/b/cart.py"),
    ],
)
def test_a_report_reads_the_same_however_it_was_saved(read, text, path):
    assert read(text) == read("\ufeff\n" + text.replace("\n", "\r\n")) == {path: {1: 3, 2: 0}}


def test_the_records_of_one_file_add_up(read):
    assert read(LCOV + "SF:src/cart.py\nDA:2,1e+03\nDA:1,0\nend_of_record") == {"src/cart.py": {1: 3, 2: 1000}}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "empty"),
        ("mode: set\n", "neither lcov nor Cobertura"),
        (LCOV.removesuffix("end_of_record\n"), "cut short"),
        (LCOV.replace("DA:1,3", "DA:1"), "line 4 does not give"),
        ("DA:1,1\n", "outside"),
        ("SF:a.py\nend_of_record\n", "no lines"),
        (cobertura()[:-20], "damaged"),
        (cobertura().replace('hits="0"', ""), "line 6 does not give"),
        ("<report/>", "not Cobertura"),
        ('<!DOCTYPE coverage [<!ENTITY a "b">]><coverage/>', "entity"),
        ("SQLite format 3\0", "database"),
        ("T\0N\0", "UTF-16"),
    ],
)
def test_a_bad_report_is_refused_with_the_cause(read, text, cause):
    with pytest.raises(JitguardError, match=cause):
        read(text)


def test_a_missing_or_oversized_report_is_refused(tmp_path):
    with pytest.raises(JitguardError, match="No such file"):
        read_coverage(tmp_path / "report")
    with open(tmp_path / "report", "wb") as stream:
        stream.truncate(201 * 2**20)
    with pytest.raises(JitguardError, match="larger than 200 MB"):
        read_coverage(tmp_path / "report")
