"""Run jitguard or its checks in a private environment. Needs only Python 3.15 and git.

python3 scripts/dev.py demo [REPOSITORY]   train, rank the latest commits and assess the riskiest
python3 scripts/dev.py test [ARGUMENT...]  run the tests
python3 scripts/dev.py lint                run ruff, mypy and import-linter
"""

import json
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def python(*arguments: str | Path, cwd: Path = ROOT) -> None:
    if code := subprocess.run([PYTHON, *arguments], cwd=cwd).returncode:
        sys.exit(code)


def set_up(requirement: str) -> None:
    stamp = ENVIRONMENT / f"installed{requirement}"
    wanted = (ROOT / "pyproject.toml").read_bytes()
    if not stamp.exists() or stamp.read_bytes() != wanted:
        print(f"Setting up {ENVIRONMENT}", file=sys.stderr)
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
        python("-m", "pip", "install", "--quiet", "--editable", requirement)
        stamp.write_bytes(wanted)


def demo(repository: Path) -> None:
    jitguard = ("-P", "-m", "jitguard", "-C", repository)
    python(*jitguard, "train")
    listing = ["git", "-C", str(repository), "rev-list", "--first-parent", "--max-count=11", "HEAD"]
    oldest = subprocess.check_output(listing, text=True).split()[-1][:12]
    latest = f"{oldest}..HEAD"
    # The newest commit often changes no code, and would show nothing.
    ranking = subprocess.run([PYTHON, *jitguard, "rank", latest, "--format", "json"], capture_output=True)
    commits = json.loads(ranking.stdout)["commits"] if ranking.returncode == 0 else []
    riskiest = max(commits, key=lambda commit: commit["risk"])["commit"][:12] if commits else "HEAD"
    for command in (("rank", latest), ("check", riskiest)):
        print("\n$ jitguard", *command, flush=True)
        python(*jitguard, *command)


def main() -> None:
    match sys.argv[1:]:
        case ["demo", *named] if len(named) <= 1:
            set_up(".")
            demo(Path(named[0]).resolve() if named else ROOT)
        case ["test", *arguments]:
            set_up(".[dev]")
            python("-m", "pytest", "--numprocesses=auto", *arguments)
        case ["lint"]:
            set_up(".[dev]")
            python("-m", "ruff", "check")
            python("-m", "ruff", "format", "--check")
            python("-m", "mypy")
            python("-c", "from importlinter.cli import lint_imports_command as lint; lint()")
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
