"""The Who won? view: a leaderboard for the whole experiment."""

from functools import partial

from banditgui.charts.chart import Chart
from banditgui.figures.figure import Figure
from banditgui.figures.scores import behind_figure, visible_score
from banditgui.pages.page import Page
from banditgui.state.session import Session
from banditgui.widgets.basic import Combo, column, holder, label, row, say
from banditgui.widgets.plot_card import PlotCard
from banditgui.widgets.score_table import ScoreTable
from core.results.leaderboard import leaderboard, leaderboard_table, summary
from core.spec.view import SCORES
from core.text import counted


class RankingPage(Page):
    uses_playhead = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.headline, self.caption = label(role="title", wrap=True), label(role="help", wrap=True)
        self.score_combo = Combo("Rank by", partial(session.set, "view.rank_by"), SCORES)
        self.table = ScoreTable(session, "Leaderboard")
        self.picture = PlotCard(session, self.toggle_fill, Chart(session.look, zoomable=False))
        head = holder(row((self.headline, 1), label("Rank by", "muted"), self.score_combo))
        self.left_out = label(role="warning", wrap=True)
        self.setLayout(column(head, self.left_out, self.table, self.caption, (self.picture, 1)))

    def plots(self) -> list[PlotCard]:
        return [self.picture]

    def rebuild(self) -> None:
        session, experiment = self.session, self.session.experiment
        by = visible_score(experiment, session.view.rank_by)
        say(self.left_out, session.left_out())
        self.score_combo.show_value(by)
        self.score_combo.setEnabled(not session.view.hide_truth)
        entries = session.playing
        outcomes = [
            each for entry in entries if (each := session.averages.get(entry.agent)) and each.ready == each.steps
        ]
        ready = bool(entries) and len(outcomes) == len(entries)
        self.table.setVisible(ready)
        self.caption.setVisible(ready)
        if not ready:
            self.headline.setText("Who won?")
            self.picture.set_figure(
                Figure(message="Waiting for the runs to finish…" if entries else "Add agents to compare.")
            )
            return
        runs = min(outcome.runs for outcome in outcomes)  # pairs need the same runs on both sides
        scores = [{name: per_run[:runs] for name, per_run in outcome.scores.items()} for outcome in outcomes]
        standings = leaderboard([entry.label for entry in entries], scores, by)
        self.headline.setText(summary(standings, runs))
        rows = leaderboard_table(standings, by, ["reward"] if session.view.hide_truth else list(SCORES))
        rows[0][-2] = "Behind leader"
        self.table.show_rows(rows, [entries[standing.place].style for standing in standings], most=8)
        so_far = f"{runs:,} of {experiment.runs:,} runs" if runs < experiment.runs else counted(runs, "run")
        self.caption.setText(f"Over all {counted(experiment.steps, 'step')} of {so_far}. ± gives a 95% interval.")
        self.picture.set_figure(behind_figure(session.look, entries, standings, by))
