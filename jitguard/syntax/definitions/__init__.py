"""Finding functions, types and fields: `heads.py` by the text alone, and `outline.py` by a parse."""
