"""What the usual names of folders and files suggest about a path."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple


class Convention(NamedTuple):
    """A name that suggests a kind of file."""

    cause: str
    """Such as "it is under vendor/"."""
    is_sure: bool = True
    """False where production code is often named so too."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_VENDORED = _words("vendored _vendor node_modules bower_components site-packages")
_THIRD_PARTIES = _words("third_party third-party thirdparty 3rdparty")
_ASSETS = _words("assets static public www web wwwroot js javascript javascripts lib libs deps")
_GENERATED = _words("generated __generated__ generated-sources gen-java")
_GENERATED_ENDINGS = tuple(
    ".lock .lock.hcl -lock.json -lock.yaml .lockb go.sum npm-shrinkwrap.json .min.js -min.js .bundle.js .min.css "
    ".js.map .pb.go .pb.cc .pb.h _pb2.py _pb2_grpc.py .designer.cs .g.cs .g.dart _generated.go "
    ".gen.go .snap".split()
)
_TESTS = _words(
    "tests __tests__ __mocks__ __fixtures__ testsuite testdata test-data test_data unittests unit_tests "
    "androidtest testfixtures integration-tests integration_tests unit-tests e2e-tests benches __test__ "
    "test-resources regtest"
)
_TESTS_OR_FEATURES = _words("test e2e fixtures benchmarks cypress")
_TESTS_AT_THE_TOP = _words("spec t testing testcases test-cases test_cases") | {"test cases"}
_SOURCE_ROOTS = _words("src source lib app")
_WORKSPACES = _words("packages apps services crates modules libs cmd internal pkg")
_DOCS = _words("doc docs documentation man xdocs example examples samples")
_PROSE_SUFFIXES = _words("md markdown mdx rst adoc asciidoc txt rdoc pod tex texi apt")
_PROSE_NAMES = _words("readme license licence copying notice authors changelog changes news contributors")
_BUILD_FILES = _words(
    "setup.py noxfile.py cmakelists.txt requirements.txt gruntfile.js gulpfile.js ltmain.sh "
    "build.gradle.kts settings.gradle.kts"
)
_SURE_TEST_NAME = r"(?:_test\.go|_spec\.rb|\.(?:test|spec)\.[cm]?[jt]sx?|^conftest\.py|^tests\.(?:py|rs))\Z"
_TEST_NAME = r"^tests?[-_.]|[-_.](?:tests?|spec|unittest)\.|[a-z0-9](?:Tests?|TestCase|IT)\.|^Test[A-Z]"


class PathNames:
    """A path's folders and name, and the conventions that they follow."""

    def __init__(self, path: str) -> None:
        self._path = path
        *folders, self._name = path.lower().split("/")
        self._folders = _above_packages(folders)

    @cached_property
    def vendored(self) -> Convention | None:
        # CocoaPods' folder has a capital; `pods` is common in code about Kubernetes.
        if "/Pods/" in f"/{self._path}":
            return Convention("it is under Pods/")
        if convention := self._under(_VENDORED):
            return convention
        for depth, folder in enumerate(self._folders):
            if folder != "vendor" and folder not in _THIRD_PARTIES:
                continue
            above, below = self._folders[:depth], self._folders[depth + 1 : depth + 2]
            is_usual = (self._name.endswith(".go") or below == ["assets"]) if folder == "vendor" else depth == 1
            is_sure = not above or above[-1] in _ASSETS or (is_usual and above != ["app"])
            # In an app/, a vendor is somebody who sells, and a third party is a service that it calls.
            if is_sure or "app" not in above:
                return Convention(f"it is under {folder}/", is_sure)
        return None

    @cached_property
    def generated(self) -> Convention | None:
        ending = next(filter(self._name.endswith, _GENERATED_ENDINGS), None)
        return Convention(f"its name ends in {ending}") if ending else self._under(_GENERATED)

    @cached_property
    def test_if_code(self) -> Convention | None:
        return self.test(is_code=True)

    def test(self, *, is_code: bool) -> Convention | None:
        folders, name = self._folders, self._path.rpartition("/")[2]
        doubtful = []
        for depth, folder in enumerate(folders):
            here = Convention(f"it is under {folder}/")
            if folder in _TESTS or folder.endswith((".tests", ".test")):
                return here
            if folder.endswith(("-tests", "_tests", " tests")):
                # Among the sources, ab_tests/ and lab-tests/ are features.
                if not is_code or _SOURCE_ROOTS.isdisjoint(folders[:depth]):
                    return here
                doubtful.append(here.cause)
            if depth == 0 and folder in _TESTS_AT_THE_TOP:
                return here
            if folder in _TESTS_OR_FEATURES:
                if not is_code or _is_where_tests_live(folder, folders[:depth]):
                    return here
                doubtful.append(here.cause)
        if is_code and re.search(_SURE_TEST_NAME, name):
            return Convention("it is named as a test")
        if is_code and re.search(_TEST_NAME, name):
            doubtful.append("it is named as a test")
        # src/ui/test/TestRunner.tsx says one thing twice, but test/fixtures/ says two things.
        return Convention(doubtful[0], len(_TESTS_OR_FEATURES.intersection(folders)) > 1) if doubtful else None

    def docs(self, *, is_code: bool) -> Convention | None:
        folders = self._folders
        if not is_code:
            is_named = self._name in _PROSE_NAMES or self._name.startswith("readme.")
            is_prose = is_named or self._name.rpartition(".")[2] in _PROSE_SUFFIXES
            return Convention("it is prose") if is_prose else self._under(_DOCS)
        if folders and folders[0] in _DOCS:
            return Convention(f"it is under {folders[0]}/")
        if len(folders) > 1 and folders[1] in _DOCS and folders[0] not in _SOURCE_ROOTS | _WORKSPACES:
            return Convention(f"it is under {folders[1]}/", is_sure=False)
        return None

    @property
    def is_build_file(self) -> bool:
        return self._name in _BUILD_FILES

    def _under(self, names: frozenset[str]) -> Convention | None:
        return next((Convention(f"it is under {folder}/") for folder in self._folders if folder in names), None)


def _above_packages(folders: list[str]) -> list[str]:
    """Below a JVM source root, folders are package names such as com/example."""
    for depth, folder in enumerate(folders[1:], 1):
        if folder in ("java", "kotlin", "scala", "groovy") and folders[depth - 1] == "main":
            return folders[:depth]
    return folders


def _is_where_tests_live(folder: str, above: Sequence[str]) -> bool:
    """At the top of the repository or of one of its packages, or in Maven's src/test."""
    if not above or (len(above) == 2 and above[0] in _WORKSPACES):
        return True
    return folder == "test" and above[-1] in ("src", "java")
