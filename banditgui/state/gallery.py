"""The lessons that ship with the app, in teaching order."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from banditgui.resources import ASSETS
from core.io.loading import read_text


@dataclass(frozen=True)
class Listing:
    title: str
    path: Path


@cache
def gallery() -> tuple[Listing, ...]:
    # Only the title line is read: parsing every lesson would slow the launch.
    paths = sorted((ASSETS / "lessons").glob("*.toml"))
    return tuple(Listing(re.findall(r'^title = "(.*)"', read_text(path), re.MULTILINE)[0], path) for path in paths)
