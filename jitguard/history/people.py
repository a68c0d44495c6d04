"""One identity per author, as `.mailmap` defines it."""

import re

from jitguard.git.commits import Author

_ENTRY = r"(?m)^([^#<\n]*)<([^>\n]*)>(?:([^#<\n]*)<([^>\n]*)>)?"


class Mailmap:
    """The rules of `.mailmap`, which give each author one identity."""

    def __init__(self, text: str) -> None:
        self._emails: dict[tuple[str, str], str] = {}
        for _, proper_email, name, email in re.findall(_ENTRY, text.lower()) if text else ():
            if proper_email and (email or name.strip()):
                self._emails[name.strip(), email] = proper_email

    def identity(self, author: Author) -> str:
        """The proper e-mail address in lower case, or the name where there is none."""
        name, email = author.name.lower(), author.email.lower()
        return self._emails.get((name, email)) or self._emails.get(("", email)) or email or name
