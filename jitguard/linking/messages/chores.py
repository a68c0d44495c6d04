"""Titles of upkeep that mends no bug, though they often say "fix": lint, layout, typos, docs, tests and builds."""

import re
from itertools import takewhile

from jitguard.linking.messages.english import FIX_VERBS, failure_in, symptom_in
from jitguard.linking.messages.words import clauses_of, words_of

LINTERS = frozenset(
    "lint lints linting linter linters ruff flake8 pyflakes pylint pep8 pycodestyle pydocstyle isort mypy pyright "
    "pyupgrade eslint tslint jshint jslint stylelint prettier clippy rustfmt gofmt gofumpt goimports golint "
    "golangci golangci-lint staticcheck rubocop checkstyle spotless spotbugs findbug findbugs pmd ktlint detekt "
    "swiftlint phpcs phpstan psalm php-cs-fixer clang-format clang-tidy cpplint astyle shellcheck shfmt codespell "
    "checkpatch autofix autofixes codestyle autopep8 yapf oxlint sonar sonarqube sonarcloud sonarlint codacy".split()
)
_SWEPT = LINTERS | frozenset("typo typos spelling misspelling misspellings misspelled misspelt".split())
_SWEEP_PHRASES = (
    r"\b(?:(?:go|cargo|dart) (?:fix|vet|fmt)|cod(?:e|ing)[ -](?:style|standards?|format\w*|smells?|inspect\w+)"
    r"|(?:run|ran|apply|applied|with) black$|auto[ -]fixes|pre-commit (?:fix|run|error|issue)\w*|flaky"
    r"|(?:review|pr) (?:comments?|feedback)|(?:compil\w+|build|gcc|clang|msvc|deprecation) ?warnings?"
    r"|unused (?:import|variable|parameter|argument)s?|doc strings?|types? (?:hint|annotation)s?"
    r"|trailing (?:white)?spaces?$)\b"
    r"| --fix\b|\b(?:audit fix|pep 8|no-unused|black format|lines? too long|(?:run|ran|apply) (?:the )?formatter)"
    r"|\bfix\w* (?:biome|line lengths?$|import (?:order|sort))"
)
_LINT_CODE = (
    r"\b(?:[EWF]\d{3}|(?:B|C|D|N|UP|SIM|RUF|ANN|PT|RET)\d{3}|(?:PL[CERW]|SC|SA|CA|CS|IDE|[CERW](?=0))\d{4})\b"
    r"|\B-W[a-z]{3}"
)
_BUMP = r"\W*(?:(?:bump|upgrade)[sd]? (?!fail|crash)|update dep|update \S+ to v?\d)"

UPKEEP_SUBJECTS = LINTERS | frozenset(
    "doc docs doco documentation javadoc javadocs jsdoc rustdoc doxygen docstring docstrings readme changelog wording "
    "copyright ci test tests testcase testcases unittest unittests deps typing typings nit nits warning warnings "
    "build builds compilation compile".split()
)
"""Fixing any of these is a chore, however it is described."""
_BARE_SUBJECTS = UPKEEP_SUBJECTS | frozenset(
    "comment comments naming license licence whitespace whitespaces indent indentation formatting format style styles "
    "spacing dependency dependencies imports review cleanup building compiling compiler types merge conflict conflicts "
    "rebase cs grammar".split()
)
"""These are chores when nothing else describes them: "fix formatting", but not "fix date formatting"."""
_FILLERS = frozenset(
    "a an the some more few another minor small little several various up code all bad broken trailing".split()
)
_TARGET_ENDS = frozenset(
    "in of on for with without when and after using from that to if by about under error errors issue issues failure "
    "failures problem problems".split()
)
"""What is fixed is named before any of these."""


def is_sweep(title: str) -> bool:
    """Whether a title tells of typos, a linter, a formatter or a version bump, and of no symptom."""
    lowered = title.lower()
    if re.match(_BUMP, lowered):
        return True
    words = words_of(title)
    named = [at for at, word in enumerate(words) if word in _SWEPT or word.partition("-")[0] in LINTERS]
    if not (named or re.search(_SWEEP_PHRASES, lowered) or re.search(_LINT_CODE, title)):
        return False
    # In "incorrect spelling" and "failing lint", the symptom is the sweep's own.
    return not symptom_in(" ".join(word for at, word in enumerate(words) if at + 1 not in named))


def is_chore(title: str) -> bool:
    """Whether a title tells of upkeep.

    True for a sweep and for "Fix build warnings", but not for "Fix crash in comment parser".
    """
    if is_sweep(title):
        return True
    if failure_in(title):
        return False
    prefix = re.match(r"\W*(\w+)[]:)]", title.lower())
    if prefix and prefix[1] in UPKEEP_SUBJECTS:
        return True
    targets = [_target(words, at) for words in clauses_of(title) for at, word in enumerate(words) if word in FIX_VERBS]
    return bool(targets) and all(map(names_upkeep, targets))


def mentions_upkeep(title: str) -> bool:
    return not _BARE_SUBJECTS.isdisjoint(words_of(title))


def names_upkeep(words: list[str]) -> bool:
    """Whether some words, such as "the unit tests", name a thing that is not the product's behaviour."""
    telling = [word for word in words if word not in _FILLERS]
    return bool(telling) and (telling[-1] in UPKEEP_SUBJECTS or _BARE_SUBJECTS.issuperset(telling))


def _target(words: list[str], verb: int) -> list[str]:
    """What the verb at that position fixes: the words after it, or else the word before, as in "docs fixes"."""
    return list(takewhile(lambda word: word not in _TARGET_ENDS, words[verb + 1 :])) or words[:verb][-1:]
