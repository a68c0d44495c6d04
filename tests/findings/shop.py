"""A small module with one fix in its history, and a way to ask for findings."""

FAULTY = """def check_token(token, clock):
    claims = decode(token.body, keys=KEYS)
    user = find_user(claims.subject)
    audit.record(user, claims.scope)
    return Session(user, claims.scope)


def log_out(session):
    store.delete(session.key)
"""
GUARD = "    if claims.expires < clock.now():\n        raise Expired(claims.subject)\n"
FIXED = FAULTY.replace("    user = ", GUARD + "    user = ")


def with_fix(repo, path="auth.py", before=FAULTY, after=FIXED, message="Fix: reject expired tokens"):
    repo.commit("Start", {path: before})
    return repo.commit(message, {path: after})


def found(repo, rule, files=None, *arguments):
    """The findings of one rule, after staging `files`."""
    repo.stage(files or {})
    return [finding for finding in repo.json("check", *arguments)["findings"] if finding["rule"] == rule]
