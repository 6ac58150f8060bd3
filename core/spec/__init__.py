"""What an experiment is: its settings, their checks, and edits to them."""
