"""Makes every usual source of chance in a student's agent follow the experiment's seed and the run in play.

Otherwise `np.random.seed(42)` would make all runs alike, and `default_rng()` would make a replay another run.
"""

import random
from collections import Counter
from typing import Any

import numpy as np
from numpy.random import SeedSequence, default_rng

_NUMPY_SEEDED = ("RandomState", "SeedSequence", "MT19937", "PCG64", "PCG64DXSM", "Philox", "SFC64")
_CLOCK = 1e9  # time.time() is past this, and seeds that people type are short of it
_DRAWN = 10_000


class RunRandomness(random.Random):
    def take_over(self, seed: int) -> None:
        self._seed, self._run = seed, 0
        self._unseeded: Counter[int] = Counter()
        for name in random.__all__:
            if hasattr(self, name):
                setattr(random, name, getattr(self, name))
        for name in ("random", "getrandbits"):  # `secrets` draws through these
            setattr(random.SystemRandom, name, getattr(self, name))
        vars(random).update(Random=self._seeded_by_run(random.Random, "seed"))
        vars(np.random).update(
            {name: self._seeded_by_run(getattr(np.random, name), "__init__", "seed") for name in _NUMPY_SEEDED},
            default_rng=lambda seed=None: default_rng(self._own_seed(seed)),
            seed=lambda seed=None: None,  # the run's generator is seeded already
        )

    def serve(self, run: int, source: np.random.Generator) -> None:
        """From now on, `random.choice`, `np.random.rand` and their like draw from `source`."""
        self._run, self._source, self.gauss_next = run, source, None
        np.random.set_bit_generator(source.bit_generator)  # type: ignore[attr-defined]

    def random(self) -> float:
        return self._source.random()

    def getrandbits(self, k: int, /) -> int:
        words = -(-k // 64)
        bits = sum(int(self._source.bit_generator.random_raw()) << 64 * word for word in range(words))
        return bits >> (64 * words - k)

    def _own_seed(self, seed: Any) -> Any:
        """For a generator that the agent makes. Within a run, equal seeds still give equal generators."""
        if isinstance(seed, np.integer) and seed > _DRAWN:  # as from rng.integers(2**32): it differs by run already
            return int(seed)
        if seed is None or (isinstance(seed, int | float) and seed > _CLOCK):
            self._unseeded[self._run] += 1
            key = [0, self._unseeded[self._run]]
        elif isinstance(seed, int | np.integer | float | str | list | tuple):
            key = [1, *str(seed).encode()]
        else:
            return seed
        return int(SeedSequence([self._seed, self._run, *key]).generate_state(1)[0])

    def _seeded_by_run(self, kind: type, *methods: str) -> Any:
        """A stand-in for a class, in which those methods take their seed through `_own_seed`."""

        class StandingFor(type):
            def __instancecheck__(cls, instance: object) -> bool:
                return isinstance(instance, kind) if cls is stand_in else super().__instancecheck__(instance)

        def reseeding(method: Any) -> Any:
            def call(made: Any, *given: Any, **named: Any) -> Any:
                seeds = [*given, *named.values()] or [None]
                if len(seeds) > 1 or named.keys() - {"seed", "entropy", "a"}:
                    return method(made, *given, **named)
                return method(made, self._own_seed(seeds[0]))

            return call

        members = {name: reseeding(getattr(kind, name)) for name in methods if hasattr(kind, name)}
        stand_in = StandingFor(kind.__name__, (kind,), members | {"__module__": kind.__module__})
        return stand_in
