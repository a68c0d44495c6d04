import pytest

from jitguard.errors import JitguardError
from jitguard.settings import Settings, load_settings


def load(text, name="jitguard.toml"):
    return load_settings({name: text.encode()}.get)


def test_no_settings_are_needed():
    assert load_settings({}.get) == load("") == Settings()
    assert load("[tool.other]\nnot even TOML", "pyproject.toml") == Settings()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("jitguard.toml", 'version = 1\n[train]\nszz = "ma"\nripening_days = 30\n[paths]\ntests = ["qa/"]'),
        ("jitguard.toml", '\ufeff[Train]\r\nSZZ = " MA "\r\nripening-days = 30\r\n[paths]\r\ntests = "qa/"'),
        ("jitguard.toml", '[tool.jitguard]\ntrain = {szz = "ma", ripening_days = 30}\npaths.tests = ["qa/"]'),
        ("pyproject.toml", '[project]\n[tool.jitguard]\ntrain = {szz = "ma", ripening_days = 30}\npaths.tests = "qa/"'),
    ],
)
def test_spellings(name, text):
    settings = load(text, name)
    assert (settings.train.szz, settings.train.ripening_days, settings.paths.tests) == ("ma", 30, ("qa/",))


def test_jitguard_toml_wins():
    files = {"jitguard.toml": b'order = "cbs+"', "pyproject.toml": b'[tool.jitguard]\norder = "oneway"'}
    assert load_settings(files.get).order == "cbs+"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("order = ", "not valid UTF-8 TOML"),
        ("[issues]\ntimezon = 'UTC'", "unknown key issues.timezon; the nearest is issues.timezone"),
        ("szz = 'b'", "the nearest is train.szz"),
        ("train.szz = 'x'", "train.szz must be one of b, ag"),
        ("train = 3", "train must be a table"),
        ("train.ripening_days = true", "must be a whole number"),
        ("hook.block_above = 101", "from 0 to 100"),
        ("hook.block_above = nan", "from 0 to 100"),
        ("[hook]\nblock_above = 9\nblock-above = 9", "set twice"),
        ("fixes.ignore = ['(']", "fixes.ignore cannot be"),
        ("links.pin = ['AMQ-1']", "must start with a commit id"),
        ("version = 99", "needs an upgrade"),
    ],
)
def test_mistakes_are_named(text, cause):
    with pytest.raises(JitguardError, match=cause):
        load(text)
