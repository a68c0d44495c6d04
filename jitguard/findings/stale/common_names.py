"""Names that languages and their libraries supply, so that a use of one says nothing about a removed definition."""


def _words(text: str) -> frozenset[bytes]:
    return frozenset(text.encode().split())


MEMBERS = _words(
    "add addall addeventlistener all any append apply args asref assign begin body build bytes call cancel catch "
    "cause class clear clone close code compare compareto compile concat connect contains containskey containsvalue "
    "content context copy count create data debug decode default delete dispose done drop dump each emit empty encode "
    "end endswith entries entryset equals error errors exec execute exists extend fetch file filename fill filter "
    "find first flags flush foreach format from get getbytes getclass getcontext getdata getfile getid getinstance "
    "getkey getmessage getmut getname getpath getproperty getref getstring gettext gettype getvalue group has hash "
    "hashcode hasnext head headers host index indexof info init insert instance into isempty isenabled isvalid items "
    "iter iterator join json key keys keyset kind last len length line list load lock log lower map match matches max "
    "merge message method min mode name new next now open options params parent parse path peek poll pop port "
    "position post print push put putall query range read readline reduce remove removeall render replace request "
    "reset resolve response result reverse run save search seek send set setdefault setname settext setup setvalue "
    "shift shutdown size slice sort split start startswith state status stop stream string strip substring sum take "
    "teardown test text then time timeout title toarray tojson tolist tos tostring trim type unlock unwrap update "
    "upper url value valueof values version wait warn warning write"
)
"""In lower case and without underscores."""

C_LIBRARY = _words(
    "abs alloca asprintf assert basename bool bzero calloc clock_gettime close dirname errno explicit_bzero false "
    "free getline getopt getopt_long gettimeofday htonl htons inline int16_t int32_t int64_t int8_t isnan malloc max "
    "memcpy memmem memmove memrchr memset min mkstemp ntohl ntohs offsetof open printf read realloc reallocarray round "
    "setenv size_t sleep snprintf socklen_t ssize_t static_assert strcasecmp strcasestr strchrnul strdup strerror "
    "strlcat strlcpy strlen strncasecmp strndup strnlen strsep strtok_r timegm true uint16_t uint32_t uint64_t uint8_t "
    "usleep vasprintf vsnprintf write BOOL FALSE INT_MAX MAX MIN NDEBUG NULL PATH_MAX SIZE_MAX TRUE UINT_MAX"
)

GLOBALS = {
    "script": _words(
        "AbortController Array Awaited Blob Buffer Comment Document Element Error Event Exclude Extract File FormData "
        "Headers Image InstanceType Map NoInfer Node NonNullable Object Omit Parameters Partial Pick Promise Readonly "
        "Record Request Required Response ReturnType Set Symbol Text TextDecoder TextEncoder URL "
        "URLSearchParams WebSocket Window afterAll afterEach assert atob beforeAll beforeEach btoa console crypto "
        "describe document escape event expect fetch global isFinite isNaN jest location name navigator parseInt "
        "performance process React setImmediate setTimeout structuredClone test window"
    ),
    "go": _words("any cap clear close copy delete error len max min new print"),
    "rust": _words("Box Default Err Iterator None Option Result Some String Vec assert drop format matches"),
    "java": _words("Error Exception Module Object Process Record String Thread"),
    "csharp": _words("Action Exception File Func HashCode Index List Path Range Task Timer Tuple"),
    "php": _words("Error Exception array_is_list str_contains str_ends_with str_starts_with"),
    "ruby": _words("Array Data Error File Hash Kernel Logger Object Set String Time format open puts"),
}

ENVIRONMENT = _words(
    "CC CFLAGS CI CPPFLAGS CXX CXXFLAGS DEBUG DISPLAY EDITOR GITHUB_TOKEN HOME HOSTNAME JAVA_HOME LANG LC_ALL LDFLAGS "
    "LD_LIBRARY_PATH NODE_ENV NO_COLOR PATH PWD PYTHONPATH RAILS_ENV RUSTFLAGS RUST_BACKTRACE SHELL TERM TMPDIR USER"
)

TOOL_FILES = _words(
    "Cargo.toml Dockerfile Gemfile LICENSE Makefile README.md README.rst __init__.py codecov.yml composer.json "
    "conftest.py go.mod index.html mkdocs.yml mypy.ini package.json pom.xml pyproject.toml pytest.ini renovate.json "
    "requirements.txt setup.cfg setup.py tox.ini tsconfig.json"
)
"""Files that many projects have. Code that names one often means another project's."""

_SYSTEM_FOLDERS = ("linux", "net", "netinet", "sys", "asm", "arpa")


def is_system_header(path: str) -> bool:
    """Whether a file is a project's copy of a header that the system has too."""
    return any(f"/include/{folder}/" in f"/{path}" for folder in _SYSTEM_FOLDERS)
