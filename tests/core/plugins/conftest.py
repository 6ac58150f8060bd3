import multiprocessing

import pytest

import banditgui
from tests.helpers import build

SOURCE = """\
import os, random, secrets, subprocess, sys, time
import numpy as np; {top}
class Agent:
    def __init__(self, arms, rng):
        self.rng = rng; {init}
    def choose(self, t):
        {choose}
    def learn(self, arm, reward):
        {learn}
"""


@pytest.fixture
def own(tmp_path):
    """Makes an experiment with one student's agent, from a line for each of its parts."""

    def experiment(choose="return 0", learn="pass", top="", init="", source=None, **keys):
        path = tmp_path / "mine.py"
        path.write_text(source or SOURCE.format(top=top, init=init, choose=choose, learn=learn), encoding="utf-8")
        return banditgui.with_agent_file(build({"arms": [0, 1, 2]}, **keys), path)

    before = set(multiprocessing.active_children())
    yield experiment
    assert set(multiprocessing.active_children()) <= before
