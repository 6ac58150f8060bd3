"""Means over runs, with their standard errors and Student's intervals."""

import math
from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist
from typing import Self

from core.arrays import Floats
from core.text import show, show_fixed


@lru_cache(maxsize=256)
def critical_value(runs: int, risk: float = 0.05) -> float:
    """The standard errors on each side of an interval that misses with chance `risk`: Student's t."""
    df, z = runs - 1, NormalDist().inv_cdf(1 - risk / 2)
    if df < 1:
        return math.nan
    if df >= 2.6 * z**2:
        # Fisher's expansion in 1/df; Abramowitz & Stegun 26.7.5.
        terms = (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96, (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384
        return z + sum(term / df**power for power, term in enumerate(terms, 1))
    low, high = 0.0, math.pi / 2
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if _chance_within(middle, df) < 1 - risk else (low, middle)
    return math.sqrt(df) * math.tan(low)


def _chance_within(angle: float, df: int) -> float:
    """P(|t| ≤ √df tan angle); Abramowitz & Stegun 26.7.3 and 26.7.4."""
    odd, cos = df % 2, math.cos(angle)
    term, total = cos**odd, 0.0
    for power in range(odd, df - 1, 2):
        total += term
        term *= cos * cos * (power + 1) / (power + 2)
    return (angle + math.sin(angle) * total) * 2 / math.pi if odd else math.sin(angle) * total


def standard_error(per_run: Floats) -> float:
    """NaN for a single run."""
    return float(per_run.std(ddof=1)) / math.sqrt(len(per_run)) if len(per_run) > 1 else math.nan


@dataclass(frozen=True)
class Interval:
    mean: float
    margin: float  # half the width of the 95% interval; NaN for a single run

    @classmethod
    def of(cls, per_run: Floats, rounding: float = 0.0) -> Self:
        """A mean or a scatter no larger than `rounding` is none."""
        mean, error = float(per_run.mean()), standard_error(per_run)
        if error * math.sqrt(len(per_run)) <= rounding:
            mean, error = mean if abs(mean) > rounding else 0.0, 0.0
        return cls(mean, critical_value(len(per_run)) * error)

    @property
    def excludes_zero(self) -> bool:
        return abs(self.mean) > self.margin

    def shown(self, *, percent: bool = False, decimals: int = 0) -> str:
        """The mean to the precision that its margin deserves. With no margin, to at least `decimals`."""
        factor, unit = (100, "%") if percent else (1, "")
        mean, margin = self.mean * factor, self.margin * factor
        if not margin > 1e-15 * abs(mean):
            return f"{show(mean, decimals)}{unit}" + ("" if math.isnan(margin) else " ± 0")
        decimals = max(0, 1 - math.floor(math.log10(margin)))
        return f"{show_fixed(mean, decimals)}{unit} ± {show_fixed(margin, decimals)}"
