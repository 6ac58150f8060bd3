"""Makes every usual source of chance in a student's agent follow the experiment's seed and the run in play.

Otherwise `np.random.seed(42)` would make all runs alike, and `default_rng()` would make a replay another run.
"""

import random
from collections import Counter
from typing import Any

import numpy as np

_NUMPY_GENERATORS = ("RandomState", "MT19937", "PCG64", "PCG64DXSM", "Philox", "SFC64")


class RunRandomness(random.Random):
    def take_over(self, seed: int) -> None:
        self._seed, self._run = seed, -1
        self._unseeded: Counter[int] = Counter()
        for name in random.__all__:
            if hasattr(self, name):
                setattr(random, name, getattr(self, name))
        default_rng = np.random.default_rng
        replacements = {name: self._seeded_by_run(getattr(np.random, name)) for name in _NUMPY_GENERATORS} | {
            "default_rng": lambda seed=None: default_rng(self._own_seed(seed)),
            "seed": lambda seed=None: None,  # the run's generator is seeded already
        }
        vars(np.random).update(replacements)
        vars(random).update(Random=self._seeded_by_run(random.Random))

    def serve(self, run: int, source: np.random.Generator) -> None:
        """From now on, `random.choice`, `np.random.rand` and their like draw from `source`."""
        self._run, self._source, self.gauss_next = run, source, None
        np.random.mtrand.set_bit_generator(source.bit_generator)

    def random(self) -> float:
        return self._source.random()

    def getrandbits(self, k: int, /) -> int:
        words = -(-k // 64)
        bits = sum(int(self._source.bit_generator.random_raw()) << 64 * word for word in range(words))
        return bits >> (64 * words - k)

    def _own_seed(self, seed: Any) -> Any:
        """For a generator that the agent makes. A numpy integer was drawn, and so differs by run already."""
        if seed is None:
            self._unseeded[self._run] += 1
            key = [0, self._unseeded[self._run]]
        elif isinstance(seed, int | str):
            key = [1, *str(seed).encode()]
        else:
            return seed
        return int(np.random.SeedSequence([self._seed, self._run + 1, *key]).generate_state(1)[0])

    def _seeded_by_run(self, kind: type) -> Any:
        own_seed = self._own_seed

        class StandingFor(type):
            def __instancecheck__(cls, instance: object) -> bool:
                return isinstance(instance, kind)

        def __init__(made: Any, seed: Any = None, *more: Any, **named: Any) -> None:
            kind.__init__(made, seed if more or named else own_seed(seed), *more, **named)  # type: ignore[misc]

        return StandingFor(kind.__name__, (kind,), {"__init__": __init__, "__module__": kind.__module__})
