"""The scene of a game that is played by hand."""

from collections.abc import Sequence

import numpy as np

from banditgui.figures.arm_rows import best_arms
from banditgui.scene.tableau import Tableau, span_around, success_of
from banditgui.state.playhead import Beat
from core.agents.policy import Columns
from core.results.game import Game
from core.results.true_values import TrueArms
from core.text import decimals_apart


def _table(game: Game, pulls: int) -> Columns:
    arms, count = np.array(game.arms[:pulls], int), game.bandit.arm_count
    counts = np.bincount(arms, minlength=count).astype(float)
    return {"Q": np.bincount(arms, game.rewards[:pulls], count) / np.where(counts, counts, np.nan), "N": counts}


def game_tableau(game: Game, names: Sequence[str], beat: Beat, truth: TrueArms | None, *, coins: bool) -> Tableau:
    """Without `truth`, all of it follows from the rewards paid so far, its scale included."""
    pulls = len(game.arms)
    paid = game.rewards[: pulls if beat != Beat.CHOOSE else pulls - 1]
    reward = paid[-1] if pulls and beat != Beat.CHOOSE and not truth else None
    before = _table(game, max(0, pulls - 1))
    decimals = game.bandit.decimals
    return Tableau(
        "You",
        None,
        names,
        "Q",
        before,
        _table(game, pulls) if beat == Beat.LEARN else before,
        span_around(np.array([*paid, *(truth.values if truth else ()), *((0, 1) if coins else ())])),
        decimals_apart(np.sort(truth.values)[-2:].tolist(), decimals) if truth else decimals,
        sum(paid),
        pulls,
        beat,
        game.arms[-1] if pulls else None,
        game.arms[-2] if pulls > 1 else None,
        reward,
        None if reward is None else success_of(reward, coins),
        truth.values if truth else None,
        best_arms({"Δ": truth.gaps}) if truth else None,
    )
