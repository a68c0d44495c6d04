"""The only code that starts git or opens pygit2."""
