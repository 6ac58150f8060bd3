"""The lessons that ship with the app, in teaching order."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from banditgui.resources import ASSETS
from core.io.loading import read_text


@dataclass(frozen=True)
class Listing:
    chapter: str
    title: str
    question: str
    path: Path

    def thumbnail(self, dark: bool) -> Path:
        return ASSETS / "thumbnails" / f"{self.path.stem}{'-dark' if dark else ''}.png"


def _listing(chapter: str, name: str) -> Listing:
    path = ASSETS / "lessons" / f"{name}.toml"
    keys = tomllib.loads(read_text(path))  # not checked as an experiment, which would slow the launch
    return Listing(chapter, keys["title"], keys["lesson"]["question"], path)


@cache
def gallery() -> tuple[Listing, ...]:
    course = tomllib.loads(read_text(ASSETS / "course.toml"))
    return tuple(_listing(chapter, name) for chapter, names in course.items() for name in names)


def place_of(name: str) -> int:
    """In the gallery, of the lesson whose file has this name."""
    return [listing.path.stem for listing in gallery()].index(name)
