"""Draws a Figure with pyqtgraph, on screen or in a file."""
