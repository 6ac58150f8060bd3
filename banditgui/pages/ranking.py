"""The Who won? view: a leaderboard for the whole experiment."""

from functools import partial

from banditgui.charts.chart import Chart
from banditgui.figures.figure import Figure
from banditgui.figures.scores import behind_figure
from banditgui.pages.page import Page
from banditgui.state.exhibit import Exhibit
from banditgui.state.session import Session
from banditgui.widgets.basic import Combo, column, holder, label, row
from banditgui.widgets.left_out import LeftOut
from banditgui.widgets.plot_card import PlotCard
from banditgui.widgets.score_table import ScoreTable
from banditgui.worker import Preparer
from core.results.leaderboard import Standing, about_intervals, leaderboard_table, summary
from core.spec.view import SCORES
from core.text import counted

_MOST_ROWS = 12


class RankingPage(Page):
    uses_playhead = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.headline, self.caption = label(role="title", wrap=True), label(role="help", wrap=True)
        self.score_combo = Combo("Rank by", partial(session.set, "view.rank_by"))
        self.table, self.left_out = ScoreTable(session, "Leaderboard"), LeftOut(session)
        self.picture = PlotCard(session, self.toggle_fill, Chart(session.look, zoomable=False))
        self._preparer = Preparer(self, self._show_standings)
        self._scores: list[str] = []
        head = holder(row((self.headline, 1), label("Rank by", "muted"), self.score_combo))
        self.setLayout(column(head, self.left_out, self.table, self.caption, (self.picture, 1)))

    def plots(self) -> list[PlotCard]:
        return [self.picture]

    def rebuild(self) -> None:
        exhibit = self.session.exhibit
        self.left_out.refresh()
        self.score_combo.offer({score: SCORES[score] for score in exhibit.scores})
        self.score_combo.show_value(exhibit.view.rank_by)
        ready = bool(exhibit.entries) and sum(each.whole for each in exhibit.averages) == len(exhibit.entries)
        if not ready or exhibit.scores != self._scores:
            self._preparer.cancel()
            self.headline.setText("Who won?")
            self.table.hide()
            self.caption.hide()
            self.picture.set_figure(
                Figure(message="Waiting for the runs to finish…" if exhibit.entries else "Add agents to compare.")
            )
        self._scores = exhibit.scores
        if ready:
            self._preparer.prepare(
                lambda: (exhibit, exhibit.leaderboard(), exhibit.leaderboard_of_learners()),
                4 * sum(each.runs for each in exhibit.averages),
            )

    def _show_standings(self, ranked: tuple[Exhibit, list[Standing], list[Standing]]) -> None:
        exhibit, standings, learners = ranked
        by, runs, look = exhibit.view.rank_by, min(each.runs for each in exhibit.averages), self.session.look
        self.headline.setText(
            f"Leave out the oracle, which is told the truth. {summary(learners, runs)}"
            if learners
            else summary(standings, runs)
        )
        rows = leaderboard_table(standings, by)
        rows[0][-2] = "Behind leader"
        most = min(_MOST_ROWS, max(4, round(0.48 * self.height() / look.px(23))))
        self.table.show_rows(rows, [exhibit.entries[standing.place].style for standing in standings], most)
        so_far = f"{runs:,} of {exhibit.runs:,} runs" if runs < exhibit.runs else counted(runs, "run")
        self.caption.setText(f"Over all {counted(exhibit.steps, 'step')} of {so_far}. {about_intervals(standings)}")
        self.picture.set_figure(behind_figure(look, exhibit.entries, standings, by))
        if not self.filling:
            self.table.show()
            self.caption.show()
