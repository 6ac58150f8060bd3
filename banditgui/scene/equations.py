"""Each agent's rule as an equation, with one step's numbers under its symbols.

Every result is read from the step's record. What the record lacks stays a symbol.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from banditgui.scene.terms import TIMES, Brackets, Fraction, Part, Power, Root, Row, Split, Term, Words, row
from banditgui.scene.terms import Equation as Equation
from core.agents import forgetting_ucb, gradient, greedy, ranged_ucb, softmax, thompson, ucb, yardsticks
from core.agents.action_values import ActionValues
from core.agents.agent import Agent
from core.agents.step_record import AMOUNTS, StepRecord
from core.plugins.own_agent import OwnAgent
from core.text import decimals_apart, magnitude, printable, shortened, show_fixed, show_percent

_LONG = 1e6  # from here up, a number takes an exponent if that is shorter
_LARGEST_EXPONENT = 12  # past this, e^x is no sum to check by eye
_LONGEST_NAME = 18
_MOST_SUMMED = 6
_ROLES = {"N": "count", "recent": "count", "π": "choice", "bonus": "choice", "draws": "choice", "baseline": "reward"}

Clauses = list[Row]


def choice_rule(agent: Agent, step: StepRecord | None = None) -> Equation:
    """Why this arm. With no step, it has only its symbols."""
    numbers = _Numbers(step)
    if step and step.arm_scripted:
        return Equation((_arm_is(numbers, row(Words("the arm that is given")), _own_wish(step)),))
    rule: _Rule = _bound_choice if isinstance(agent, ucb.UpperBound) else _CHOICES.get(type(agent), _formula)
    return Equation(tuple(rule(agent, numbers)))


def learning_rule(agent: Agent, step: StepRecord | None = None) -> Equation:
    """What the reward changed. It goes by the policy, so a new kind that shares one needs no entry."""
    return Equation(tuple(_UPDATES.get(agent.policy, _formula)(agent, _Numbers(step))))


def sum_rule(rewards: Sequence[float], decimals: int) -> Equation:
    """The sample average written out, in one line. A long sum has dots for its middle."""
    if not len(rewards):
        total = row(Words("Σ"), Term("R", "reward"))
        return Equation((row(Term("Q", "estimate"), "=", Fraction(total, row(Term("N", "count")))),))
    count, spread = len(rewards), max(rewards) - min(rewards)
    decimals = _decimals_beside([math.fsum(rewards) / count], decimals)

    def amount(value: float, role: str) -> Term:
        return Term(_amount(value, decimals, spread), role, float(value))

    def added(some: Sequence[float]) -> Row:
        return row(*(row("−" if reward < 0 else "+", amount(abs(reward), "reward")) for reward in some))

    rest = (
        added(rewards[1:]) if count <= _MOST_SUMMED else row(added(rewards[1:3]), "+", Term("…"), added(rewards[-2:]))
    )
    mean = Fraction(row(amount(rewards[0], "reward"), rest), row(Term(f"{count:,}", "count", count)))
    return Equation((row(Term("Q", "estimate"), "=", mean, "=", amount(math.fsum(rewards) / count, "estimate")),))


# Numbers.


def _figure(value: float, decimals: int = 0, digits: int = 3) -> str:
    """To so many significant digits, or to `decimals` if that is finer."""
    if value == 0 or not math.isfinite(value):
        return show_fixed(value, 0)
    if abs(value) >= _LONG and not decimals and digits <= 6:
        number, e, power = f"{value:.{digits - 1}e}".replace("-", "−").partition("e")
        power = str(int(power))
    else:
        number, e, power = show_fixed(value, max(digits - 1 - magnitude(value), decimals, 0)).partition("e")
    return (number.rstrip("0").rstrip(".") if "." in number else number) + e + power


def _amount(value: float, decimals: int, spread: float) -> str:
    """A number measured like the rewards. Huge ones keep the digits that tell apart values `spread` apart."""
    if abs(value) < 10.0 ** -(decimals + 6):  # what rounding left of a 0
        return "0"
    if _LONG <= abs(value) < math.inf and 0 < spread < math.inf:
        return _figure(value, decimals, max(3, 2 + magnitude(value) - magnitude(spread)))
    return _figure(value, decimals)


def _decimals_beside(estimates: Sequence[float], decimals: int) -> int:
    """A small estimate is shown to one more place, and then so must its rewards be, or the sum would look wrong."""
    return decimals + any(0 < abs(estimate) < 10.0 ** (2 - decimals) for estimate in estimates)


class _Numbers:
    """Makes the terms of one step, or bare symbols if there is none."""

    def __init__(self, step: StepRecord | None) -> None:
        self.step = step
        estimates = [table["Q"][step.arm] for table in (step.before, step.after) if "Q" in table] if step else []
        amounts = [step.reward, *map(float, estimates)] if step else [0.0]
        self._spread = max(amounts) - min(amounts)
        self._decimals = _decimals_beside(estimates, step.decimals) if step else 0

    def term(self, symbol: str, role: str, read: Callable[[StepRecord], Any], *, amount: bool = False) -> Term:
        """A symbol may have a subscript, as in N_0."""
        symbol, _, subscript = symbol.partition("_")
        if self.step is None:
            return Term(symbol, role, subscript=subscript)
        value = float(read(self.step))
        if amount:
            shown = _amount(value, self._decimals, self._spread)
        elif value.is_integer() and abs(value) < 1000 * _LONG:
            shown = show_fixed(value, 0)
        else:
            shown = _figure(value, digits=3 if role else 6)  # a setting is shown as it was typed
        return Term(symbol, role, value, shown, subscript)

    def _cell(self, name: str, symbol: str, read: Callable[[StepRecord], Any]) -> Term:
        return self.term(symbol or name, _ROLES.get(name, "estimate"), read, amount=name in AMOUNTS)

    def was(self, column: str, symbol: str = "") -> Term:
        return self._cell(column, symbol, lambda step: step.before[column][step.arm])

    def now(self, column: str, symbol: str = "") -> Term:
        return self._cell(column, symbol, lambda step: step.after[column][step.arm])

    def setting(self, symbol: str, value: float) -> Term:
        return self.term(symbol, "", lambda _: value)

    def reward(self) -> Term:
        return self.term("R", "reward", lambda step: step.reward, amount=True)

    def share(self) -> Term:
        """The reward, as an agent that needs one from 0 to 1 took it."""
        scaled = self.step and self.step.workings["share"] != self.step.reward
        return self.term("R_scaled" if scaled else "R", "reward", lambda step: step.workings["share"])

    def step_size(self) -> Term:
        return _rounded(self.term("α", "", lambda step: step.workings["step size"]))

    def t(self) -> Term:
        return self.term("t", "", lambda step: step.step)

    def k(self) -> Term:
        return self.term("k", "", lambda step: len(step.names))

    def chance(self) -> Term:
        chance = self.was("π")
        return chance if chance.value is None else replace(chance, shown=show_percent(chance.value))

    def draw(self) -> Term:
        return self.term("θ", "choice", lambda step: step.workings["draws"][step.arm], amount=True)

    def arm(self) -> Term:
        return Term("A", shown=_short(self.step.called) if self.step else "")

    @property
    def tied(self) -> bool:
        return self.step is not None and int(np.sum(self.step.workings.get("at top", 0))) > 1

    def highest(self, what: str) -> Split:
        return _verdict(f"{'tied for' if self.tied else 'the'} highest{what}")


def _short(name: str) -> str:
    return printable(shortened(name, _LONGEST_NAME))


def _rounded(term: Term) -> Term:
    return term if term.value is None else replace(term, shown=_figure(term.value))


def _apart(one: Term, other: Term) -> tuple[Term, Term]:
    """With the digits that it takes to see which is larger."""
    assert one.value is not None and other.value is not None
    decimals = decimals_apart([one.value, other.value])
    return replace(one, shown=_figure(one.value, decimals)), replace(other, shown=_figure(other.value, decimals))


_SYMBOLS = _Numbers(None)


# Phrases that rules share.


def _remark(text: str) -> Row:
    return (Words(text, remark=True),)


def _verdict(text: str) -> Split:
    return Split(row("→", Words(text, role="choice")))


def _over(top: Part | Row | int, bottom: Part | Row | int) -> Fraction:
    return Fraction(row(top), row(bottom))


def _within(*items: Part | Row | str | int, function: str = "") -> Brackets:
    return Brackets(row(*items), function=function)


def _argmax(score: Part) -> Row:
    return row(Term("A"), "=", Words("argmax"), score)


def _arm_is(n: _Numbers, rule: Row, outcome: str) -> Row:
    return row(n.arm(), Split(row("=", rule), _remark(outcome)))


def _own_wish(step: StepRecord) -> str:
    if step.own_choice is None:
        return "was set beforehand"
    same = step.own_choice == step.arm
    return "was its own choice too" if same else f"in place of {_short(step.call(step.own_choice))}"


def _untried(n: _Numbers) -> Row:
    return row(n.was("N"), Split(row("=", 0)), _verdict("untried arms first"))


def _formula(agent: Agent, n: _Numbers) -> Clauses:
    return [row(Words(clause.strip())) for clause in agent.formula.split(";")]


# How they choose.


def _greedy_choice(agent: greedy.Greedy, n: _Numbers) -> Clauses:
    if n.step is None:
        return [_argmax(n.was("Q")), *([_remark("untried arms first")] if agent.try_all_first else [])]
    if agent.try_all_first and n.step.untried:
        return [_untried(n)]
    return [row(_arm_is(n, row(Words("argmax")), "wins a tie at" if n.tied else "wins with"), n.was("Q"))]


def _epsilon_choice(agent: greedy.EpsilonGreedy, n: _Numbers) -> Clauses:
    roll = n.term("roll", "choice", lambda step: step.workings["roll"])
    epsilon = n.term("ε_t" if agent.decay else "ε", "choice", lambda step: step.workings["epsilon"])
    if n.step is None:
        best, *rest = _greedy_choice(agent, n)
        return [row(roll, "<", epsilon, _verdict("explore")), row(_remark("else"), best), *rest]
    roll, epsilon = _apart(roll, epsilon)
    if n.step.workings["explored"]:
        return [row(roll, "<", epsilon, _verdict("explore"))]
    return [row(roll, "≥", epsilon, _verdict("exploit")), *_greedy_choice(agent, n)]


def _by_powers(n: _Numbers, exponent: Callable[[_Numbers], Row], every: Callable[[StepRecord], Any]) -> Clauses:
    """π = e^x / Σ e^x, where `every` gives each arm's x."""

    def power(numbers: _Numbers) -> Power:
        return Power(row(Term("e", value=math.e)), exponent(numbers))

    total = row(Words("Σ"), power(_SYMBOLS))
    if n.step is None or abs(np.max(exponents := every(n.step))) > _LARGEST_EXPONENT:
        return [row(n.chance(), Split(row("=", _over(power(_SYMBOLS), total))))]
    summed = _rounded(n.term("Σ", "", lambda _: np.exp(exponents).sum()))
    return [row(n.chance(), "=", _over(power(n), Split(total, row(summed))))]


def _softmax_choice(agent: softmax.Softmax, n: _Numbers) -> Clauses:
    step, tau = n.step, agent.temperature
    if step and agent.try_all_first and step.untried:
        return [_untried(n)]
    rule = _by_powers(n, lambda n: row(n.was("Q"), "/", n.setting("τ", tau)), lambda step: step.before["Q"] / tau)
    return rule + ([_remark("untried arms first")] if agent.try_all_first and not step else [])


def _gradient_choice(agent: gradient.Gradient, n: _Numbers) -> Clauses:
    return _by_powers(n, lambda n: row(n.was("H")), lambda step: step.before["H"])


def _exp3_choice(agent: softmax.Exp3, n: _Numbers) -> Clauses:
    gamma, w = n.setting("γ", agent.gamma), Term("w", "estimate")
    return [row(n.chance(), "=", _within(1, "−", gamma), _over(w, row(Words("Σ"), w)), "+", _over(gamma, n.k()))]


def _bound_choice(agent: ucb.UpperBound, n: _Numbers) -> Clauses:
    if n.step is None:
        scaled = [_remark("rewards scaled from 0 to 1")] if isinstance(agent, ranged_ucb.RangedUpperBound) else []
        if type(agent) is ranged_ucb.KlUcb:
            q = Term("q", "choice")
            plausible = row(n.was("N"), _within(n.was("Q"), ",", q, function="kl"), "≤", Words("ln"), n.t())
            return [_argmax(Brackets(row(q, ":", plausible), "{}", "max")), *scaled]
        if type(agent) is ranged_ucb.Ucb1Tuned:
            return [_argmax(Brackets(row(n.was("Q"), "+", _tuned_bonus()), "[]")), *scaled]
    elif n.step.before["bonus"][n.step.arm] == math.inf:
        if "recent" in n.step.before and not n.step.untried:
            return [row(n.was("recent", "N_w"), Split(row("=", 0)), _verdict("forgotten arms first"))]
        return [_untried(n)]
    score = row(n.was("Q"), "+", _bonus(agent, n))
    if n.step is None:
        return [_argmax(Brackets(score, "[]"))]
    bound = n.term(
        "bound", "choice", lambda step: step.before["Q"][step.arm] + step.before["bonus"][step.arm], amount=True
    )
    return [row(score, "=", bound, n.highest(""))]


def _bonus(agent: Any, n: _Numbers) -> Row:
    """By the exact class, because a subclass may have another bonus."""

    def c_root(n: _Numbers, top: Part | Row, bottom: Part | Row) -> Row:
        return row(n.setting("c", agent.c), Root(row(_over(top, bottom)), "choice"))

    def as_a_whole(top: Part, bottom: Part | Row) -> Row:  # the record has no T
        symbols = c_root(_SYMBOLS, top, bottom)
        return row(Split(symbols, row(n.was("bonus")), braced=True)) if n.step else symbols

    N, T, ln = Term("N", "count"), Term("T"), Words("ln")
    match type(agent):
        case ucb.Ucb:
            return c_root(n, row(ln, n.t()), n.was("N"))
        case forgetting_ucb.SlidingWindowUcb:
            span = _within(n.t(), ",", n.setting("w", agent.window), function="min")
            return c_root(n, row(ln, span), n.was("recent", "N_w"))
        case forgetting_ucb.DiscountedUcb:
            total = n.term("ΣN", "count", lambda step: step.before["recent"].sum())
            summed = Split(row(Words("Σ"), _SYMBOLS.was("recent", "N_γ")), row(total))
            return c_root(n, row(ln, summed), n.was("recent", "N_γ"))
        case ucb.UcbHorizon:
            return as_a_whole(_within(2, T, "/", Term("δ"), function="ln"), row(2, N))
        case ucb.Moss:
            return as_a_whole(_within(0, ",", _within(T, "/", _within(Term("k"), N), function="ln"), function="max"), N)
    return row(n.was("bonus"))


def _tuned_bonus() -> Root:
    N, ln_t = Term("N", "count"), row(Words("ln"), Term("t"))
    variance = row(Term("V", "estimate"), "+", Root(row(_over(row(2, ln_t), N))))
    return Root(row(_over(ln_t, N), _within(_over(1, 4), ",", variance, function="min")), "choice")


def _drawn_from(n: _Numbers, belief: Row) -> Clauses:
    draw = row(n.draw(), "~", belief)
    return [row(draw, n.highest(" draw"))] if n.step else [draw, _argmax(n.draw())]


def _normal_choice(agent: thompson.ThompsonNormal, n: _Numbers) -> Clauses:
    if n.step and n.step.untried and agent.prior_sd is None:
        return [_untried(n)]
    mean = n.was("belief", "μ" if agent.prior_sd else "Q")
    sd = n.was("sd", "s")
    if "e" in sd.shown:  # or the 2 would seem to square its exponent
        sd = replace(sd, shown=f"({sd.shown})")
    return _drawn_from(n, row(_within(mean, ",", Power(row(sd), row(2)), function="Normal")))


def _beta_choice(agent: thompson.ThompsonBeta, n: _Numbers) -> Clauses:
    belief = row(_within(n.was("a"), ",", n.was("b"), function="Beta"))
    if n.step and agent.range and agent.range != (0, 1):  # a draw is recorded in the units of the rewards
        low, high = agent.range
        belief = row(n.setting("low", low), "+", n.setting("width", high - low), "×", belief)
    elif n.step and not agent.range:  # the range is the bandit's, and shows only in the numbers
        draws = n.step.workings["draws"]
        if n.step.workings["share"] != n.step.reward or draws.min() < 0 or draws.max() > 1:
            belief = row(belief, _remark("scaled"))
    return _drawn_from(n, belief)


def _random_choice(agent: Agent, n: _Numbers) -> Clauses:
    return [row(_arm_is(n, row(Words("any arm, with chance")), "at random, with chance"), _over(1, n.k()))]


def _turn_choice(agent: Agent, n: _Numbers) -> Clauses:
    return [_arm_is(n, row(1, ",", 2, ",", Term("…"), ",", Term("k"), _remark("in turn")), "has its turn")]


def _oracle_choice(agent: Agent, n: _Numbers) -> Clauses:
    """With no number, because the truth may be hidden."""
    return [_arm_is(n, row(Words("argmax"), Term("q*")), "is truly best")]


def _commit_choice(agent: yardsticks.ExploreThenCommit, n: _Numbers) -> Clauses:
    test = row(n.setting("m", agent.pulls), TIMES, n.k())
    if n.step and not n.step.workings["explored"]:
        return [row(n.t(), ">", test, _verdict("stay with the winner"))]
    testing = row(n.t(), "≤", test, _verdict("each arm in turn"))
    return [testing] if n.step else [testing, row(_remark("then"), _argmax(n.was("Q")), _remark("for good"))]


def _own_choice(agent: Agent, n: _Numbers) -> Clauses:
    return [row(n.arm(), "=", _within(n.t(), function="choose"))]


# How they learn.


def _moved(n: _Numbers, size: Part, reward: Term | None = None, column: str = "Q", symbol: str = "") -> Row:
    old = n.was(column, symbol)
    return row(n.now(column, symbol), "←", old, "+", size, _within(reward or n.reward(), "−", old))


def _value_update(agent: Agent, n: _Numbers) -> Clauses:
    if agent.averages_rewards:
        return [_moved(n, _over(1, n.now("N")))]
    if isinstance(agent, ActionValues) and agent.unbiased:
        alpha = Term("α")
        size = _over(alpha, row(1, "−", Power(row(_within(1, "−", alpha)), row(Term("N", "count")))))
        return [_moved(n, Split(row(size), row(n.step_size()), braced=True) if n.step else size)]
    return [_moved(n, n.step_size())]


def _ranged_update(agent: Agent, n: _Numbers) -> Clauses:
    taken = n.term("R_clipped", "reward", lambda step: step.workings["counted as"], amount=True)
    return [_moved(n, _over(1, n.now("N")), None if taken.shown == n.reward().shown else taken)]


def _window_update(agent: forgetting_ucb.SlidingWindowUcb, n: _Numbers) -> Clauses:
    count, step = n.now("recent", "N_w"), n.step
    if step and step.after["recent"][step.arm] > step.before["recent"][step.arm]:
        return [_moved(n, _over(1, count))]
    # One of this arm's rewards has left the window, and the record does not say which.
    window = row(_remark("in the last"), n.setting("w", agent.window), _remark("steps"))
    mean = row(n.now("Q"), "←", _remark("mean of its"), count, _remark("rewards"))
    return [row(mean, window)] if step else [mean, window]


def _discounted_update(agent: forgetting_ucb.DiscountedUcb, n: _Numbers) -> Clauses:
    old, new = n.was("recent", "N_γ"), n.now("recent", "N_γ")
    if n.step and n.step.untried:  # the policy keeps a speck there, to divide by
        old = replace(old, shown="0")
    return [_moved(n, _over(1, new)), row(new, "←", n.setting("γ", agent.discount), TIMES, old, "+", 1)]


def _gradient_update(agent: gradient.Gradient, n: _Numbers) -> Clauses:
    baseline = n.term("B", "reward", lambda step: step.workings["baseline"], amount=True)
    surprise = row(_within(n.reward(), "−", baseline)) if agent.baseline else row(TIMES, n.reward())
    push, old = row(n.setting("α", agent.step_size), surprise), n.was("H")
    pulled = row(n.now("H"), "←", old, "+", push, _within(1, "−", n.was("π")))
    return [pulled] if n.step else [pulled, row(_remark("others:"), old, "←", old, "−", push, n.was("π"))]


def _exp3_update(agent: softmax.Exp3, n: _Numbers) -> Clauses:
    w, gain = (
        Term("w", "estimate"),
        _over(row(n.setting("γ", agent.gamma), TIMES, n.share()), row(n.k(), TIMES, n.was("π"))),
    )
    growth = _within(gain, function="exp")
    if n.step is None:
        return [row(w, "←", w, growth)]
    factor = n.term("growth", "estimate", lambda step: math.exp(step.workings["gain"]))
    assert factor.value is not None
    factor = replace(factor, shown=_figure(factor.value, min(6, decimals_apart([1, factor.value]) + 1)))
    return [row(w, "←", w, growth, Split((), row("=", factor, w)))]


def _normal_update(agent: thompson.ThompsonNormal, n: _Numbers) -> Clauses:
    fades = not agent.averages_rewards
    count = n.term("N_γ", "count", lambda step: 1 / step.workings["step size"]) if fades else n.now("N")
    sigma, pulls = n.setting("σ", agent.noise_sd), row(count)
    clauses = [_moved(n, _over(1, count))]
    definitions: Clauses = []
    if fades:
        definitions.append(row(count, "←", Term("γ"), count, "+", 1))
    if agent.prior_sd is not None:
        worth = _rounded(n.setting("N_0", (agent.noise_sd / agent.prior_sd) ** 2))  # the prior, in pulls
        pulls = row(count, "+", worth)
        definitions.append(row(worth, "=", Power(row(_within(sigma, "/", Term("s", subscript="0"))), row(2))))
        if fades:
            total = row(count, TIMES, n.now("Q"), "+", worth, TIMES, n.setting("μ_0", agent.prior_mean))
            clauses.append(row(n.now("belief", "μ"), "←", _over(total, pulls)))
        else:
            clauses = [_moved(n, _over(1, pulls), column="belief", symbol="μ")]
    narrowed = row(n.now("sd", "s"), "←", _over(sigma, Root(pulls)))
    return [*clauses, narrowed, *([] if n.step else definitions)]


def _beta_update(agent: thompson.ThompsonBeta, n: _Numbers) -> Clauses:
    def counted(column: str) -> Row:
        kept = row(n.was(column))
        if not agent.averages_rewards:
            prior = n.setting(f"{column}_0", agent.prior["ab".index(column)])
            kept = row(prior, "+", n.setting("γ", agent.discount), _within(kept, "−", prior))
        return row(n.now(column), "←", kept, "+", 1)

    if n.step is None:
        return [row(_remark("success:"), counted("a")), row(_remark("failure:"), counted("b"))]
    success, cause = n.step.workings["success"], row(n.share())
    if 0 < n.step.workings["share"] < 1:
        roll, share = _apart(n.term("roll", "choice", lambda step: step.workings["roll"]), n.share())
        cause = row(roll, "<" if success else "≥", share)
    verdict = Split(row("→", Words("success" if success else "failure", role="reward")))
    return [row(cause, verdict), counted("a" if success else "b")]


def _own_update(agent: Agent, n: _Numbers) -> Clauses:
    call = row(_within(n.arm(), ",", n.reward(), function="learn"))
    return [call, row(n.was("Q", "Q_before"), "→", n.now("Q", "Q_after"))] if n.step else [call]


_Rule = Callable[[Any, _Numbers], Clauses]

_CHOICES: dict[type, _Rule] = {
    greedy.Greedy: _greedy_choice,
    greedy.EpsilonGreedy: _epsilon_choice,
    softmax.Softmax: _softmax_choice,
    softmax.Exp3: _exp3_choice,
    gradient.Gradient: _gradient_choice,
    thompson.ThompsonNormal: _normal_choice,
    thompson.ThompsonBeta: _beta_choice,
    yardsticks.Random: _random_choice,
    yardsticks.RoundRobin: _turn_choice,
    yardsticks.Oracle: _oracle_choice,
    yardsticks.ExploreThenCommit: _commit_choice,
    OwnAgent: _own_choice,
}
_UPDATES: dict[type, _Rule] = {
    greedy.Greedy.policy: _value_update,
    greedy.EpsilonGreedy.policy: _value_update,
    softmax.Softmax.policy: _value_update,
    softmax.Exp3.policy: _exp3_update,
    gradient.Gradient.policy: _gradient_update,
    ucb.UpperBound.policy: _value_update,
    ucb.Ucb.policy: _value_update,
    ranged_ucb.RangedUpperBound.policy: _ranged_update,
    ranged_ucb.KlUcb.policy: _ranged_update,
    forgetting_ucb.SlidingWindowUcb.policy: _window_update,
    forgetting_ucb.DiscountedUcb.policy: _discounted_update,
    thompson.ThompsonNormal.policy: _normal_update,
    thompson.ThompsonBeta.policy: _beta_update,
    yardsticks.Random.policy: _value_update,
    yardsticks.RoundRobin.policy: _value_update,
    yardsticks.Oracle.policy: _value_update,
    yardsticks.ExploreThenCommit.policy: _value_update,
    OwnAgent.policy: _own_update,
}
