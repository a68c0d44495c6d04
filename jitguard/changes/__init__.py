"""What a change is: its files, their edits, and the features of those edits."""
