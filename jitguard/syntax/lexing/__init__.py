"""Where the comments, strings and markup of a file are."""
