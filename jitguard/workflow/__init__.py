"""The jobs behind the commands, each joining several packages."""
