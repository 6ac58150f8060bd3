"""The command line. Only opening the window and drawing exports import Qt."""
