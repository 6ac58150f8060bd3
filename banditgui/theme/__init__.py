"""Colours and sizes, and what Qt makes of them."""
