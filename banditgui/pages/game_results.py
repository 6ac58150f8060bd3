"""After the reveal: the final places, and where the score falls among each agent's many runs."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from banditgui.charts.chart import Chart
from banditgui.figures.figure import Figure
from banditgui.figures.one_agent import rank_name
from banditgui.figures.race import Racer, among_runs_figure, share_beaten
from banditgui.state import computing
from banditgui.state.results import AgentResults
from banditgui.state.roster import Entry
from banditgui.state.session import Session
from banditgui.widgets.basic import STRETCH, column, row
from banditgui.widgets.plot_card import PlotCard
from banditgui.widgets.score_table import ScoreTable
from core.bandits.bandit import Bandit
from core.engine.jobs import Job
from core.results.game import Game
from core.results.outcome import Outcome
from core.results.replay import Trace
from core.text import show_fixed

_RUNS = 1000
_MOST_HILLS = 8


class GameResults(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.many_runs: AgentResults[Outcome] = AgentResults(self)
        session.follow(self.many_runs)
        self.scores = ScoreTable(session, "The final places")
        self.hills = PlotCard(session, None, Chart(session.look, zoomable=False))
        self.setLayout(row((column(self.scores, STRETCH), 3), (self.hills, 2)))

    def show_game(self, game: Game, arms: Bandit, rivals: Sequence[tuple[Entry, Trace]], most_rows: int) -> None:
        """`arms` is the game's bandit, the same in every run."""
        session, pulls, score = self.session, len(game.arms), sum(game.rewards)
        job = Job(arms, (), _RUNS, pulls, game.seed)
        self.many_runs.request(job, [entry.agent for entry, _ in rivals], partial(computing.averages, job))
        totals = {
            entry.place: outcome.scores["reward"] * pulls
            for entry, _ in rivals
            if self.many_runs.finished(entry.agent) and (outcome := self.many_runs.get(entry.agent))
        }
        players = [(Racer("You", None, np.array(game.rewards)), np.array(game.gaps), "")]
        for entry, trace in rivals:
            beaten = f"{share_beaten(score, totals[entry.place]):.0%} of its runs" if entry.place in totals else "…"
            players.append((Racer(entry.short, entry.style, trace.rewards[:pulls]), trace.gaps[:pulls], beaten))
        players.sort(key=lambda player: -round(player[0].total, 12))
        whole = all(racer.total == round(racer.total) for racer, _, _ in players)
        rows = [["Player", "Place", "Total", "Regret", "You beat"]]
        for racer, gaps, beaten in players:
            place = 1 + sum(round(other.total, 12) > round(racer.total, 12) for other, _, _ in players)
            total, regret = (
                show_fixed(racer.total, 0 if whole else arms.decimals),
                show_fixed(gaps.sum(), arms.decimals),
            )
            rows.append([racer.name, rank_name(place), total, regret, beaten])
        self.scores.show_rows(rows, [racer.style for racer, _, _ in players], most_rows)
        hills = [Racer(entry.short, entry.style, totals[entry.place]) for entry, _ in rivals if entry.place in totals]
        self.hills.setVisible(bool(rivals))
        reward = session.exhibit.story.reward
        self.hills.set_figure(
            among_runs_figure(score, hills[:_MOST_HILLS], reward, session.look) if hills else Figure(message="Working…")
        )
