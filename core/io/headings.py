"""What the headings of a table of arms mean."""

import re

_SPELLINGS = {
    "name": "name arm armname label action option treatment machine variant",
    "mean": "mean mu μ µ average avg value truevalue truemean meanreward averagereward expectedreward q",
    "probability": "p prob probability chance successprobability winprobability",
    "rate": "rate ctr conversionrate successrate clickrate clickthroughrate winrate curerate",
    "reward": "reward outcome result payoff payout converted clicked",
    "sd": "sd std stdev stddev sigma σ standarddeviation",
    "variance": "variance var σ² σ2 sigma2",
    "law": "law distribution",
    "df": "df degreesoffreedom",
    "trials": "trials impressions visitors visits views users patients pulls plays sent n total",
    "successes": "successes success clicks conversions wins cured sales purchases",
    "failures": "failures losses misses",
    "index": "step t time round day date id index run trial pull no #",
}
_MEANINGS = {spelling: meaning for meaning, spellings in _SPELLINGS.items() for spelling in spellings.split()}
VALUES = ("mean", "probability", "rate", "reward")  # any one of these can give an arm's mean


def meaning(heading: str) -> str:
    """Empty for a heading that is not known."""
    return _MEANINGS.get(re.sub(r"\(.*\)|[\s_.*^:%-]", "", heading[:80].lower()), "")
