"""Both versions of a file in one text: a line that starts with `-` goes, and one that starts with `+` comes."""


def version(marked, sign):
    lines = marked.splitlines(keepends=True)
    return "".join(line.removeprefix(sign) for line in lines if line[0] == sign or line[0] not in "+-")


def change(repo, marked):
    """Commit the old versions, and return the new ones. An empty version is no file."""
    repo.commit("Start", {path: old for path, text in marked.items() if (old := version(text, "-"))})
    return {path: version(text, "+") or None for path, text in marked.items()}
