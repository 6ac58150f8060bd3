"""An agent that a student wrote, and the process that it runs in."""
