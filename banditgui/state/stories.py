"""A story gives a bandit its words. Its pictures are beside them, in assets/stories."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

from banditgui.resources import ASSETS

STORIES_FOLDER = ASSETS / "stories"
_LABEL = re.compile(r"[\W\d]+|[^\W\d]\W?\d*|[A-Z]{2,3}\d*")  # "3", "P", "B2", "IV": it needs a noun before it
_NEEDS_NO_ARTICLE = re.compile(r"(the|an?|my|our|no|\w+['’]s)( |$)", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Story:
    name: str
    arm: str  # "meal"
    step: str  # "evening"
    steps: str
    reward: str  # "nectar"
    agent: str  # "diner"
    agents: str
    names: dict[str, Any]  # how to call an arm whose name is a label or a word, and nouns that say what it is
    sentences: dict[str, str]
    backdrop: dict[str, str]  # hues, of which the paper takes a little
    pictures: dict[str, list[str]]  # of arms, in order, each with the words that ask for it
    unknown_picture: str = ""  # for a name that asks for none of them
    flies: bool = False

    def called(self, arm_name: str) -> str:
        """An arm, as it stands in a sentence: "machine 3", "treatment P", "the soup"."""
        if _LABEL.fullmatch(arm_name):
            return str(self.names["labelled"].format(name=arm_name))
        if self._is_labelled(arm_name) or _NEEDS_NO_ARTICLE.match(arm_name):
            return arm_name
        # Only words that the story knows lose their capital: any other may be somebody's name.
        known = [*self.names["nouns"], *(word for words in self.pictures.values() for word in words)]
        name = arm_name.lower() if re.fullmatch(f"({_any_of(known)} ?)+", arm_name.lower()) else arm_name
        if re.search(_any_of(self.names["nouns"]), name.lower()):
            return f"the {name}"
        return str(self.names["named"].format(name=name))

    def chose(self, step: int, arm_name: str) -> str:
        """ "Patient 7 gets treatment P." """
        return self._sentence("chose", step, arm_name)

    def paid(self, step: int, arm_name: str, reward: str, success: bool | None) -> str:
        """ "Patient 7 got treatment P and was cured." `success` is None unless the arm pays just 0 or 1."""
        return self._sentence(
            "paid" if success is None else "success" if success else "failure", step, arm_name, reward
        )

    def picture(self, place: int, arm_name: str) -> str:
        """Which picture shows an arm. The last word that asks for one wins, since a fish pie is a pie."""
        asked = [
            (found.end(), picture)
            for picture, words in self.pictures.items()
            if words
            for found in re.finditer(_any_of(words), arm_name.lower())
        ]
        if asked:
            return max(asked)[1]
        if self.unknown_picture and arm_name and not (_LABEL.fullmatch(arm_name) or self._is_labelled(arm_name)):
            return self.unknown_picture
        return list(self.pictures)[place % len(self.pictures)]

    def _is_labelled(self, arm_name: str) -> bool:
        """As "Page A" and "Option 2" are."""
        words = arm_name.split()
        return len(words) > 1 and bool(_LABEL.fullmatch(words[-1]))

    def _sentence(self, key: str, step: int, arm_name: str, reward: str = "") -> str:
        return self.sentences[key].format(step=f"{step:,}", arm=self.called(arm_name), reward=reward)


def _any_of(words: Iterable[str]) -> str:
    """A pattern for whole words and their plurals."""
    return rf"\b(?:{'|'.join(map(re.escape, words))})(?:e?s)?\b"


@cache
def story(name: str) -> Story:
    return Story(name, **tomllib.loads((STORIES_FOLDER / name / "story.toml").read_text(encoding="utf-8")))
