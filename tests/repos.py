"""Real git repositories for tests, and the real command line run inside them."""

import contextlib
import io
import json
import os
import random
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from jitguard.cli.app import run

START = 1_600_000_000
DAY = 86_400


class Result(NamedTuple):
    code: int
    out: str
    err: str


class Repo:
    """Each commit is dated one day after the last, unless a test sets `now`."""

    def __init__(self, path, now=START):
        self.path = Path(path)
        self.now = now

    @classmethod
    def create(cls, path, *options):
        Path(path).mkdir(parents=True)
        repo = cls(path)
        repo.git("init", "--quiet", "--initial-branch=main", *options)
        return repo

    def clone(self, path, *options):
        self.git("clone", "--quiet", *options, self.path.as_uri(), str(path))
        return Repo(path, self.now)

    def environment(self, **extra):
        date = f"@{self.now} +0000"
        return {**os.environ, "GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date, **extra}

    def process(self, *command, stdin=None, **environment):
        done = subprocess.run(
            command, cwd=self.path, env=self.environment(**environment), input=stdin, capture_output=True
        )
        return Result(done.returncode, done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace"))

    def git(self, *arguments, stdin=None, **environment):
        result = self.process("git", *arguments, stdin=stdin, **environment)
        assert result.code == 0, result.err
        return result.out.strip()

    def write(self, files):
        """Map paths to text, to bytes, or to None to delete."""
        for name, content in files.items():
            path = self.path / name
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, name):
        return (self.path / name).read_text()

    def stage(self, files):
        self.write(files)
        self.git("add", "--all")

    def commit(self, message, files=None, *, author="dev <dev@example.com>"):
        self.stage(files or {})
        self.git("commit", "--quiet", "--allow-empty", "--no-verify", f"--author={author}", "-m", message)
        self.now += DAY
        return self.git("rev-parse", "HEAD")

    def merge(self, branch, message=None):
        self.git("merge", "--quiet", "--no-ff", "-m", message or f"Merge branch '{branch}'", branch)
        self.now += DAY
        return self.git("rev-parse", "HEAD")

    def jitguard(self, *arguments, **environment):
        """Run the command line in this process, which saves importing scikit-learn each time."""
        out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", "backslashreplace", write_through=True) for _ in "oe")
        saved_arguments, saved_environment = sys.argv, dict(os.environ)
        sys.argv = ["jitguard", *map(str, arguments)]
        os.environ.update(self.environment(**environment))
        try:
            with contextlib.chdir(self.path), contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
                code = run()
        except SystemExit as stop:
            code = stop.code or 0
        finally:
            sys.argv = saved_arguments
            os.environ.clear()
            os.environ.update(saved_environment)
        return Result(code, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())

    def spawn(self, *arguments, **environment):
        """Run the command line as a process of its own."""
        return self.process(sys.executable, "-P", "-m", "jitguard", *map(str, arguments), **environment)

    def json(self, *arguments, **environment):
        result = self.jitguard(*arguments, "--format", "json", **environment)
        assert result.code == 0, result.err
        return json.loads(result.out)

    def introducers(self, fix, szz="ra"):
        (found,) = self.json("blame", fix, "--szz", szz)["fixes"]
        return {introducer["commit"] for introducer in found["introducers"]}


def branchy_function(name, branches):
    body = "".join(
        f"    if items[{n}] > limit + {n} and {name}_ready(items):\n        total += items[{n}] * {name}_rate({n})\n"
        for n in range(branches)
    )
    return f"def {name}(items, limit):\n    total = {name}_start(limit)\n{body}    return total\n\n\n"


def build_buggy_history(repo, commits=400, seed=1):
    """Long functions tend to need a fix some commits later. One `git fast-import` writes it all."""
    chance = random.Random(seed)
    modules = {f"src/m{n}.py": "" for n in range(12)}
    broken = []
    stream = b""
    for number in range(commits):
        if broken and chance.random() < 0.3:
            path, name = broken.pop(0)
            message = f"Fix wrong total in {name}"
            modules[path] = modules[path].replace(f"{name}_start(limit)", f"{name}_start(limit - 1)")
        else:
            path, name, branches = chance.choice(list(modules)), f"step{number}", chance.choice([0, 0, 1, 2, 6, 12])
            message = f"Add {name}"
            modules[path] += branchy_function(name, branches)
            if chance.random() < 0.03 + branches / 14:
                broken.append((path, name))
        who = f"dev{number % 3} <dev{number % 3}@example.com> {repo.now} +0000"
        stream += (
            f"commit refs/heads/main\nauthor {who}\ncommitter {who}\ndata {len(message)}\n{message}\n"
            f"M 644 inline {path}\ndata {len(modules[path])}\n{modules[path]}\n"
        ).encode()
        repo.now += DAY
    repo.git("fast-import", "--quiet", stdin=stream)
    repo.git("reset", "--quiet", "--hard")
    return repo


def allow_a_slow_hook(repo):
    """Lift the hook's time limit, which a busy machine may pass, through a settings file that git ignores."""
    repo.write({"jitguard.toml": "[hook]\ncatch_up_seconds = 60\n", ".git/info/exclude": "jitguard.toml\n"})
