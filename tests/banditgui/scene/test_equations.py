"""An equation's numbers are the trace's, and its sums come out."""

import math
import operator
from dataclasses import replace

import numpy as np
import pytest

from banditgui.scene.equations import choice_rule, learning_rule, sum_rule
from banditgui.scene.terms import RELATIONS, Brackets, Fraction, Power, Root, Sign, Split, Term, Words
from core.agents.catalogue import AGENTS
from core.agents.greedy import Greedy, GreedyPolicy
from core.agents.step_record import StepRecord
from core.agents.ucb import Ucb
from core.plugins.own_agent import OwnAgent
from core.spec.settings import SMALLEST
from tests.helpers import BANDITS, KINDS, agent, coins, constant, every_agent, trace, traces

VALUE_SETTINGS = [{"initial": 5}, {"step_size": 0.2}, {"step_size": 0.1, "unbiased": True}, {"try_all_first": True}]
VARIANTS = [
    *every_agent(),
    *(agent(kind, **keys) for kind in ("greedy", "epsilon-greedy", "softmax", "ucb") for keys in VALUE_SETTINGS),
    agent("greedy", unbiased=True, ties="first"),
    agent("epsilon-greedy", epsilon=0.8, decay={"kind": "inverse", "tau": 20}),
    agent("softmax", temperature=0.001),
    agent("gradient", baseline=False, step_size=0.4),
    agent("explore-then-commit", pulls=1),
    agent("sliding-window-ucb", window=1),
    agent("sliding-window-ucb", window=12),
    agent("discounted-ucb", discount=1),
    agent("discounted-ucb", discount=0.5, c=3),
    agent("thompson-normal", discount=0.9, noise_sd=2),
    agent("thompson-normal", prior_sd=3, prior_mean=-1),
    agent("thompson-normal", prior_sd=0.5, prior_mean=2, discount=0.8),
    agent("thompson-beta", prior=[2, 0.5], discount=0.9, range=[0, 1]),
    agent("kl-ucb", range=[0.2, 0.6]),
]
SCALED = {"huge": {"arms": 3, "scale": 1e9}, "tiny": {"arms": 3, "scale": 1e-9}, "losses": {"arms": 3, "shift": -20}}
PRECISION = 1e-5  # chances are kept in single precision
FUNCTIONS = {"": lambda inside: inside, "min": min, "exp": math.exp}
COMPARISONS = {"<": operator.lt, ">": operator.gt, "≤": operator.le, "≥": operator.ge}


class NoSum(Exception):
    """Words, or a symbol that has no number."""


def flat(parts):
    return [inner for part in parts for inner in (flat(part.numbers) if isinstance(part, Split) else [part])]


def as_python(parts):
    """The line of numbers, from its unrounded values."""
    code, follows_a_value = "", False
    for part in flat(parts):
        if isinstance(part, Sign):
            code, follows_a_value = code + {"−": "-", "×": "*"}.get(part.text, part.text), False
        elif part == Words("ln"):
            code, follows_a_value = code + "ln@", False
        else:
            code, follows_a_value = code + "*" * follows_a_value + f"({value_of(part)!r})", True
    return code


class Log:
    def __matmul__(self, value):
        return math.log(value)


def worked_out(parts):
    return eval(as_python(parts), {"ln": Log()})


def value_of(part):
    match part:
        case Term(value=value) if value is not None:
            return value
        case Fraction(top, bottom):
            return worked_out(top) / worked_out(bottom)
        case Root(inside):
            return math.sqrt(worked_out(inside))
        case Power(base, exponent):
            return worked_out(base) ** worked_out(exponent)
        case Brackets(inside, _, function) if function in FUNCTIONS:
            return FUNCTIONS[function](worked_out(inside))
    raise NoSum


def check_sums(equation):
    """Returns how many it could check. Exp3's weight is unknown, and any will do."""
    checked, largest = 0, max((abs(term.value or 0) for term in equation.terms if term.role == "reward"), default=0)
    for clause in equation.clauses:
        sides, relations = [[]], []
        for part in flat(clause):
            if isinstance(part, Sign) and part.text in RELATIONS:
                relations.append(part.text)
                sides.append([])
            else:
                sides[-1].append(part)
        if relations == ["←", "="]:
            relations = ["="]
            sides = [[Term("w", value=7) if part == sides[0][0] else part for part in side] for side in sides[1:]]
        for left, relation, right in zip(sides, relations, sides[1:], strict=False):
            try:
                one, other = worked_out(left), worked_out(right)
            except NoSum:
                continue
            if relation in COMPARISONS:
                assert COMPARISONS[relation](one, other), equation.text
            else:
                assert one == pytest.approx(other, rel=PRECISION, abs=1e-14 * max(1, largest)), equation.text
            checked += 1
    return checked


def recorded(step, term):
    """What the trace allows a symbol to be, if the trace has it."""
    column = {"μ": "belief", "s": "sd"}.get(term.symbol, term.symbol)
    if term.symbol == "N" and term.subscript:
        column = "recent" if term.subscript != "0" else ""
    if column in step.before and term.subscript != "0":
        return [step.before[column][step.arm], step.after[column][step.arm]]
    if term.symbol == "R" and not term.subscript:
        return [step.reward]
    if term.symbol == "θ":
        return [step.workings["draws"][step.arm]]
    if name := {"roll": "roll", "ε": "epsilon", "B": "baseline"}.get(term.symbol):
        return [step.workings[name]]
    return {"t": [step.step], "k": [len(step.names)]}.get(term.symbol)


def as_read(shown):
    number = float(shown.strip("()%").replace("−", "-").replace(",", ""))
    return number / 100 if shown.endswith("%") else number


@pytest.mark.parametrize("bandit", (BANDITS | SCALED).values(), ids=BANDITS | SCALED)
@pytest.mark.parametrize("player", VARIANTS, ids=lambda player: "-".join(map(str, player.values())))
def test_the_numbers_are_the_traces_and_the_sums_come_out(player, bandit):
    run, sums = trace(bandit, player, steps=40), 0
    for step in map(run.record, range(1, 41)):
        choice, update = choice_rule(run.agent, step), learning_rule(run.agent, step)
        for equation in choice, update:
            assert equation.has_numbers
            sums += check_sums(equation)
            for term in equation.terms:
                if term.shown and term.value is not None:
                    assert term.value in (recorded(step, term) or [term.value]), equation.text
                    assert as_read(term.shown) == pytest.approx(term.value, rel=0.006, abs=10.0 ** -(step.decimals + 5))
        for term in choice.terms:
            if term.symbol in step.before and term.value is not None and not term.subscript:
                assert term.value == step.before[term.symbol][step.arm]
    assert sums >= 40 or "window" in player


@pytest.mark.parametrize("kind", KINDS)
def test_with_no_step_there_are_only_symbols(kind):
    for rule in choice_rule, learning_rule:
        equation = rule(AGENTS[kind]())
        assert equation.text
        assert not equation.has_numbers


def a_step(**changes):
    before, after = ({"Q": np.array([q, 0]), "N": np.array([n, 0.0])} for q, n in ((3.4, 1), (2.9, 2)))
    return replace(StepRecord(2, 0, ("Soup", "Pie"), 2.4, before, after, {}, 2), **changes)


def test_it_reads_as_one_line():
    assert choice_rule(Greedy(), a_step()).text == "A = argmax Q: Soup wins with 3.4"
    assert learning_rule(Greedy(), a_step()).text == "Q ← Q + 1/N (R − Q): 2.9 ← 3.4 + 1/2 (2.4 − 3.4)"
    assert choice_rule(Ucb()).text == "A = argmax [Q + c √(ln t / N)]"


def test_a_negative_number_after_an_operator_has_brackets():
    run = trace(constant(-2, -2), agent("greedy", initial=-1))
    assert learning_rule(run.agent, run.record(1)).text.endswith("−2 ← −1 + 1/1 (−2 − (−1))")


def test_a_roll_close_to_epsilon_has_the_digits_to_tell_them_apart():
    step = a_step(workings={"roll": 0.099996, "epsilon": 0.1, "explored": True})
    assert choice_rule(AGENTS["epsilon-greedy"](), step).text == "roll < ε → explore: 0.099996 < 0.1"


def test_untried_arms_and_ties_are_named():
    for run in traces(coins(0, 0, 0), agent("ucb"), agent("thompson-normal"), agent("softmax", try_all_first=True)):
        assert ["untried" in choice_rule(run.agent, run.record(row)).text for row in (1, 3, 4)] == [True, True, False]
    run = trace(coins(0, 0), agent("greedy"))
    assert "tie" in choice_rule(run.agent, run.record(1)).text


@pytest.mark.parametrize("kind", KINDS)
def test_a_scripted_arm_is_put_down_to_the_script(kind):
    assert "is given" in choice_rule(AGENTS[kind](), a_step(arm_scripted=True)).text


def test_the_sums_come_out_under_a_script():
    script = [{"arm": 2, "reward": 0.25}, {"arm": 2}, {"reward": -7}, {"arm": 2}, {"arm": 2}]
    for player in VARIANTS:
        run = trace(coins(0.3, 0.5, 0.5), player, steps=12, script=script)
        for step in map(run.record, range(1, 13)):
            choice = choice_rule(run.agent, step)
            assert ("is given" in choice.text) == (step.step in (1, 2, 4, 5))
            assert step.untried or "untried" not in choice.text
            check_sums(choice)
            check_sums(learning_rule(run.agent, step))


def test_a_scripted_arm_is_set_beside_the_agents_own():
    step = a_step(arm_scripted=True, own_choice=1)
    assert choice_rule(Greedy(), step).text == "A = the arm that is given: Soup in place of Pie"


@pytest.mark.parametrize("scale", [1e-9, 1e9])
def test_extreme_settings_can_be_written(scale):
    players = [
        agent("softmax", temperature=SMALLEST),
        agent("gradient", step_size=1e9),
        agent("greedy", step_size=SMALLEST, unbiased=True),
        agent("discounted-ucb", discount=SMALLEST),
        agent("thompson-normal", noise_sd=1e9, prior_sd=SMALLEST, discount=SMALLEST),
        agent("exp3", gamma=SMALLEST, range=[0, 1]),
    ]
    for run in traces({"arms": 3, "scale": scale}, *players):
        for step in map(run.record, range(1, 51)):
            assert len(choice_rule(run.agent, step).text + learning_rule(run.agent, step).text) < 500


def test_a_students_agent_shows_only_what_is_known():
    own = OwnAgent(file="mine.py")
    assert choice_rule(own, a_step()).text == "A = choose(t): Soup = choose(2)"
    assert learning_rule(own, a_step()).text == "learn(A, R): learn(Soup, 2.4); Q_before → Q_after: 3.4 → 2.9"


def test_a_new_kind_falls_back_on_something_true():
    class Bolder(Ucb):
        def bonus(self, t, arms):
            return 3 * super().bonus(t, arms)

    class Other(Greedy):
        policy = type("OtherPolicy", (GreedyPolicy,), {})
        formula = "A = whichever;  Q ← R"

    step = trace(coins(0.3, 0.6), agent("ucb")).record(9)
    assert choice_rule(Bolder(), step).text.startswith("Q + bonus = bound")
    assert check_sums(learning_rule(Bolder(), step)) == 1
    assert choice_rule(Other(), step).text == learning_rule(Other(), step).text == "A = whichever; Q ← R"


@pytest.mark.parametrize(
    ("rewards", "decimals", "text"),
    [
        ([1, -2, 2], 2, "Q = (1 − 2 + 2) / 3 = 0.333"),
        ([], 2, "Q = Σ R / N"),
        ([1, 2, 3, 4, 5, 6, 7], 2, "Q = (1 + 2 + 3 + … + 6 + 7) / 7 = 4"),
        ([1.234e9, -2e9], 0, "Q = (1.23e9 − 2e9) / 2 = −3.83e8"),
        ([1e9 + 1000, 1e9], 0, "Q = (1,000,001,000 + 1,000,000,000) / 2 = 1,000,000,500"),
        ([1.234e-9, 2e-9], 10, "Q = (1.23e−9 + 2e−9) / 2 = 1.62e−9"),
        ([0.5001, 0.5003], 4, "Q = (0.5001 + 0.5003) / 2 = 0.5002"),
    ],
)
def test_the_average_as_a_sum(rewards, decimals, text):
    equation = sum_rule(rewards, decimals)
    assert equation.text == text
    assert check_sums(equation) == (0 < len(rewards) <= 6)
