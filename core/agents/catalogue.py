"""The catalogue of agents. To add one, write its class, and list it here."""

from core.agents.forgetting_ucb import DiscountedUcb, SlidingWindowUcb
from core.agents.gradient import Gradient
from core.agents.greedy import EpsilonGreedy, Greedy
from core.agents.ranged_ucb import KlUcb, Ucb1Tuned
from core.agents.softmax import Exp3, Softmax
from core.agents.thompson import ThompsonBeta, ThompsonNormal
from core.agents.ucb import Moss, Ucb, UcbHorizon
from core.agents.yardsticks import ExploreThenCommit, Oracle, Random, RoundRobin
from core.plugins.own_agent import OwnAgent
from core.spec.settings import catalogue

AGENTS = catalogue(
    Greedy,
    EpsilonGreedy,
    ExploreThenCommit,
    Softmax,
    Gradient,
    Exp3,
    Ucb,
    UcbHorizon,
    Ucb1Tuned,
    KlUcb,
    Moss,
    SlidingWindowUcb,
    DiscountedUcb,
    ThompsonNormal,
    ThompsonBeta,
    Random,
    RoundRobin,
    Oracle,
    OwnAgent,
)
