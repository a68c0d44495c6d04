"""The HTML report. `templates/` holds its words, and the modules its figures and charts."""
