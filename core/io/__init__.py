"""Text in and out: experiment files, typed numbers and pasted tables."""
