"""Gamma, Beta and Poisson variates as pure functions of dice already thrown.

numpy's samplers use a varying number of draws, so one run's choices would shift the dice of its
neighbours. Here a rejected try takes its next dice from a hash of its own, and touches no stream.
"""

import math
from functools import cache

import numpy as np

from core.arrays import Floats
from core.engine import streams
from core.engine.per_arm import pieces
from core.engine.streams import Dice, Purpose

_TINY = 1e-300
# Poisson means under this come from a table, whose rows are a quarter apart and long enough for any die.
_TABLED_MEANS, _ROWS_PER_UNIT, _ROW_LENGTH = 64, 4, 128
_LOG_FACTORIALS = np.array([math.lgamma(count + 1) for count in range(_ROW_LENGTH)])
_STRIDES = np.arange(1, 5, dtype=np.uint64)[:, None] * np.uint64(0x9E3779B97F4A7C15)
_MIXERS = [
    (np.array(shift, np.uint64), np.array(factor, np.uint64))
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB))
]


def _rethrow(uniform: Floats, count: int, salt: int = 0) -> Floats:
    """`count` fresh uniforms in (0, 1) for each one given, by SplitMix64 (Steele, Lea and Flood, 2014)."""
    bits = uniform.view(np.uint64) + _STRIDES[salt : salt + count]
    for shift, factor in _MIXERS:
        bits ^= bits >> shift
        bits *= factor
    # Only the high bits are kept, which the mixer's last shift would hardly touch.
    fresh = (bits >> np.uint64(12)).view(np.int64).astype(np.float64)
    fresh += 0.5
    fresh *= 2.0**-52
    return fresh


def _gamma_from_one(shape: Floats, normal: Floats, uniform: Floats) -> Floats:
    """Marsaglia and Tsang (2000), for flat arrays with shape >= 1."""
    d = shape - 1 / 3
    drawn = _gamma_candidate(d, normal)
    # Their squeeze, 0.0331 x⁴, is sized for the least d of 2/3. The chance of rejection falls at least as 1/d.
    doubt = normal * normal
    doubt *= doubt
    doubt *= 0.0221
    unsure = (doubt > (1 - uniform) * d).nonzero()[0]
    d, normal, uniform, candidate = d[unsure], normal[unsure], uniform[unsure], drawn[unsure]
    while unsure.size:
        limit = 0.5 * normal * normal + (d - candidate) + d * np.log(np.maximum(candidate / d, _TINY))
        rejected = (np.log(np.maximum(uniform, 1e-20)) >= limit).nonzero()[0]
        if not rejected.size:
            break
        unsure, d = unsure[rejected], d[rejected]
        radius, angle, uniform = _rethrow(uniform[rejected], 3)
        normal = np.sqrt(-2 * np.log(radius)) * np.cos(2 * np.pi * angle, dtype=np.float32)
        drawn[unsure] = candidate = _gamma_candidate(d, normal)
    return drawn


def _gamma_candidate(d: Floats, normal: Floats) -> Floats:
    root = 9 * d
    np.divide(normal, np.sqrt(root, root), root)
    root += 1
    candidate = root * root
    candidate *= root
    candidate *= d
    return candidate


def _gamma_parts(shape: Floats, normal: Floats, uniform: Floats) -> tuple[Floats, Floats | None]:
    """A Gamma variate as `part * exp(shrink)`: shapes under 1 can be too small for a float."""
    form, shape, uniform = shape.shape, shape.ravel(), uniform.ravel()
    under_one = shape < 1
    small = under_one.nonzero()[0]
    if not small.size:
        return _gamma_from_one(shape, normal.ravel(), uniform).reshape(form), None
    shrink = np.zeros(shape.size)
    shrink[small] = np.log(_rethrow(uniform[small], 1, salt=3)[0]) / np.maximum(shape[small], 1e-200)
    return _gamma_from_one(shape + under_one, normal.ravel(), uniform).reshape(form), shrink.reshape(form)


def gamma(shape: Floats, normal: Floats, uniform: Floats) -> Floats:
    part, shrink = _gamma_parts(shape, normal, uniform)
    return part if shrink is None else part * np.exp(shrink)


def beta(a: Floats, b: Floats, dice_a: tuple[Floats, Floats], dice_b: tuple[Floats, Floats]) -> Floats:
    """Each pair of dice is (normal, uniform)."""
    return stacked_beta(np.array((a, b)), *map(np.array, zip(dice_a, dice_b, strict=True)))


def stacked_beta(shapes: Floats, normals: Floats, uniforms: Floats) -> Floats:
    """With a and b, and their dice, along the first axis: one pass of rejection serves both."""
    (first, total), shrink = _gamma_parts(shapes, normals, uniforms)
    if shrink is not None:
        total *= np.exp(np.minimum(shrink[1] - shrink[0], 600))
    total += first
    drawn: Floats = first / total
    return drawn


class BetaDie:
    """Draws a Beta variate for each arm in each run, at each step."""

    def __init__(self, dice: Dice, arms: int) -> None:
        self._normals = dice.die(Purpose.BELIEF_BETA_NORMAL, streams.normal, 2, arms)
        self._uniforms = dice.die(Purpose.BELIEF_BETA_UNIFORM, streams.uniform, 2, arms)

    def draw(self, a: Floats, b: Floats) -> Floats:
        normals, uniforms, drawn = self._normals.roll(), self._uniforms.roll(), np.empty(a.shape)
        for arms in pieces(*a.shape):
            drawn[arms] = stacked_beta(np.array((a[arms], b[arms])), normals[:, arms], uniforms[:, arms])
        return drawn


def poisson(mean: Floats, first: Floats, second: Floats) -> Floats:
    """From two uniforms."""
    large = mean >= _TABLED_MEANS
    count = np.count_nonzero(large)
    if count in (0, large.size):
        return (_poisson_by_rejection if count else _poisson_by_table)(mean, first, second)
    drawn = np.empty(mean.shape)
    for part, method in (large.nonzero(), _poisson_by_rejection), ((~large).nonzero(), _poisson_by_table):
        drawn[part] = method(mean[part], first[part], second[part])
    return drawn


@cache
def _poisson_table() -> Floats:
    """P(count <= column) for the mean of each row, flat."""
    means = np.arange(_TABLED_MEANS * _ROWS_PER_UNIT)[:, None] / _ROWS_PER_UNIT
    return np.exp(poisson_log_chance(np.arange(float(_ROW_LENGTH)), means)).cumsum(axis=1).ravel()


def _poisson_by_table(mean: Floats, first: Floats, second: Floats) -> Floats:
    """Poisson counts add: one for the nearest tabled mean below, by bisection, and one for the little that is left."""
    table, rows = _poisson_table(), np.floor(mean * _ROWS_PER_UNIT)
    places = rows.astype(np.intp) * _ROW_LENGTH
    stride = _ROW_LENGTH
    while stride := stride // 2:
        places += (table[stride - 1 :].take(places) <= first) * stride
    return (places & (_ROW_LENGTH - 1)) + _poisson_by_inversion(mean - rows / _ROWS_PER_UNIT, second)


def _poisson_by_inversion(mean: Floats, uniform: Floats) -> Floats:
    chance = np.exp(-mean)
    left = uniform - chance
    drawn = np.zeros(mean.shape)
    for count in range(1, 64):
        going = left > 0
        if not np.count_nonzero(going):
            break
        drawn += going
        chance *= mean
        chance /= count
        left -= chance
    return drawn


def _poisson_by_rejection(mean: Floats, first: Floats, second: Floats) -> Floats:
    """Hörmann's transformed rejection, PTRS (1993)."""
    b = 0.931 + 2.53 * np.sqrt(mean)
    a = -0.059 + 0.02483 * b
    centred = first - 0.5
    edge = np.maximum(0.5 - np.abs(centred), 1e-17)
    drawn: Floats = np.floor((2 * a / edge + b) * centred + mean + 0.43)
    hat = np.log((second + _TINY) * (1.1239 + 1.1328 / (b - 3.4)) / (a / (edge * edge) + b))
    # At these means, a count under 1 is too rare for any die.
    rejected = ((drawn < 1) | (hat > _stirling_log_chance(np.maximum(drawn, 1), mean))).nonzero()[0]
    if rejected.size:
        drawn[rejected] = _poisson_by_rejection(mean[rejected], *_rethrow(second[rejected], 2))
    return drawn


def _stirling_log_chance(count: Floats, mean: Floats | float) -> Floats:
    """Arranged so that large terms do not cancel."""
    excess = count - mean
    chance: Floats = excess - count * np.log1p(excess / mean) - 0.5 * np.log(2 * np.pi * count) - (1 / 12) / count
    return chance


def poisson_log_chance(count: Floats, mean: Floats | float) -> Floats:
    """ln P(count), by a table for small counts and by Stirling's series for large."""
    mean = np.maximum(mean, 1e-200)
    tabled = np.minimum(count, len(_LOG_FACTORIALS) - 1)
    small = count * np.log(mean) - mean - _LOG_FACTORIALS[tabled.astype(np.intp)]
    return np.where(count == tabled, small, _stirling_log_chance(np.maximum(count, 1), mean))
