"""Where every random number comes from.

There is one stream per (seed, purpose, lane of 64 runs). A lane is always drawn whole, and each step
takes a fixed count of draws, used or not. So a run's dice do not depend on the number of runs or
steps, on the agents, or on how the work is divided. Saved seeds rely on this layout: never renumber it.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np

from core.arrays import Floats, Ints

LANE = 64


class Purpose(IntEnum):
    MEANS = 0
    DRIFT = 1
    REWARD_NORMAL = 2
    REWARD_UNIFORM = 3
    REWARD_SECOND_NORMAL = 4
    REWARD_SECOND_UNIFORM = 5
    ROLL = 6  # whether to explore, or whether a reward counts as a success
    PICK = 7  # which arm: at random, by chances, or among ties
    BELIEF_NORMAL = 8
    BELIEF_BETA_NORMAL = 9
    BELIEF_BETA_UNIFORM = 10
    OWN_AGENT = 11
    GAME = 12


def generator(seed: int, purpose: Purpose, index: int) -> np.random.Generator:
    return np.random.Generator(np.random.SFC64(np.random.SeedSequence(seed, spawn_key=(int(purpose), index))))


@dataclass(frozen=True)
class _FromWords:
    """Makes one number of each random 32-bit word, for all lanes at once. Runs 2j and 2j + 1 may trade bits."""

    convert: Callable[[Ints], Floats]


def _uniform(words: Ints) -> Floats:
    drawn = words.astype(float)
    drawn *= 2.0**-32
    return drawn


def _normal(words: Ints) -> Floats:
    """Box and Muller (1958), out to 6.7 sd. Only in float32 are log, sin and cos quicker than numpy's sampler."""
    radius = words[..., 0::2].astype(np.float32)
    radius += 0.5
    radius *= 2.0**-32
    np.log(radius, out=radius)
    radius *= -2
    np.sqrt(radius, out=radius)
    angle = words[..., 1::2].view("<i4").astype(np.float32)
    angle *= np.pi * 2.0**-31
    drawn = np.empty(words.shape)
    for place, turn in enumerate((np.cos, np.sin)):
        side = turn(angle)
        side *= radius
        drawn[..., place::2] = side
    return drawn


uniform, normal = _FromWords(_uniform), _FromWords(_normal)
# Any other kind of draw is a function that fills one lane from its generator.
Fill = _FromWords | Callable[[np.random.Generator, Floats], Any]


class Stream:
    """The draws of one purpose for a range of runs. The last axis is the runs, `copies` times over."""

    def __init__(self, seed: int, purpose: Purpose, runs: range, copies: int = 1) -> None:
        lanes = range(runs.start // LANE, (runs.stop - 1) // LANE + 1)
        self._sources = [generator(seed, purpose, lane) for lane in lanes]
        self._first, self._count, self._copies = runs.start % LANE, len(runs), copies

    def draw(self, fill: Fill, *shape: int) -> Floats:
        first, stop = self._first, self._first + self._count
        if isinstance(fill, _FromWords):
            lanes = [source.bit_generator.random_raw((*shape, LANE // 2)) for source in self._sources]
            lanes[-1] = lanes[-1][..., : (stop - 1) % LANE // 2 + 1]
            lanes[0] = lanes[0][..., first // 2 :]
            drawn = fill.convert(np.concatenate(lanes, axis=-1, dtype="<u8").view("<u4"))
            first %= 2
        else:
            filled = np.empty((len(self._sources), *shape, LANE))
            for source, lane in zip(self._sources, filled, strict=True):
                fill(source, lane)
            drawn = np.concatenate(filled, axis=-1)
        wanted = drawn[..., first : first + self._count]
        return wanted if self._copies == 1 else np.tile(wanted, self._copies)


@dataclass
class Cursor:
    row: int = 0  # the present step's place in the chunk


@dataclass
class Die:
    """A stream that is thrown once a step, in every run. A chunk of steps is thrown ahead."""

    cursor: Cursor
    stream: Stream
    fill: Fill
    shape: tuple[int, ...]
    throws: Floats

    def roll(self) -> Floats:
        """The throws of the present step, however often it is asked."""
        throws: Floats = self.throws[self.cursor.row]
        return throws


class Dice:
    """The dice of a range of runs. All who ask for a purpose share its throws, which pairs the agents."""

    def __init__(self, seed: int, runs: range, copies: int = 1) -> None:
        self.seed, self.runs, self.copies = seed, runs, copies
        self.width = len(runs) * copies
        self.cursor = Cursor()
        self._dice: dict[Purpose, Die] = {}
        self._arms: Ints | None = None

    def stream(self, purpose: Purpose) -> Stream:
        return Stream(self.seed, purpose, self.runs, self.copies)

    def die(self, purpose: Purpose, fill: Fill = uniform, *shape: int) -> Die:
        """Ask before the first throw, so that the stream stays in step."""
        if purpose not in self._dice:
            self._dice[purpose] = Die(self.cursor, self.stream(purpose), fill, shape, np.empty(0))
        return self._dice[purpose]

    def any_arm(self, arms: int) -> Ints:
        """The present step's PICK, as one of the arms."""
        if self._arms is None:
            self._arms = (self._dice[Purpose.PICK].throws * arms).astype(np.min_scalar_type(arms))
        picked: Ints = self._arms[self.cursor.row]
        return picked

    @property
    def per_step(self) -> int:
        """How many numbers a step takes in one run."""
        return sum(math.prod(die.shape) for die in self._dice.values())

    def throw(self, steps: int) -> None:
        self._arms = None
        for die in self._dice.values():
            die.throws = die.stream.draw(die.fill, steps, *die.shape)
