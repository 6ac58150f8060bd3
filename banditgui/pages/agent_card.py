"""One agent in the Compare view: its arm-choice histogram and its table, at the playhead."""

from collections.abc import Sequence
from functools import lru_cache

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QSizePolicy

from banditgui.figures.averages import describe_runs
from banditgui.figures.one_agent import rank_names
from banditgui.state.roster import Entry
from banditgui.state.session import Session
from banditgui.widgets.arm_table import BEST, FAVOURITE, ArmRows, ArmTable, Column, decimals_for
from banditgui.widgets.basic import column, explain, holder, label
from banditgui.widgets.histogram import Histogram
from banditgui.widgets.painted import Caption, Heading
from core.agents.base import Columns
from core.results.outcome import Outcome
from core.results.replay import Trace

_TABLE_HELP = (
    f"q*: true value. Q: the agent's estimate. N: pulls. {BEST} best arm. {FAVOURITE} most pulled. "
    "Δ: gap to the best arm at this step. N×Δ: regret from this arm; a drifting bandit has no such column."
    " A bonus of ∞ means that the arm is untried, in at least one of the runs shown."
)
_ROOMY_CARDS = 4
_RANK_HELP = (
    " Each run has its own bandit, so runs are averaged by true rank: every run's best arm is in the first row."
    " N×Δ is worked out in each run and then averaged, so it is not the product of the two means."
)


@lru_cache(maxsize=2)
def _ranks(count: int) -> tuple[list[str], list[str]]:
    return rank_names(count), [str(rank) for rank in range(1, count + 1)]


class AgentCard(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.heading, self.caption = Heading(session), Caption(session)
        self.histogram, self.table = Histogram(session), ArmTable(session)
        self.message = label(role="muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.histogram.picked.connect(self.table.scroll_to)
        self._split = column((self.histogram, 1), self.table, spacing=4)
        self._body = holder(self._split)
        self.setProperty("role", "card")
        self.setLayout(column(self.heading, self.caption, (self._body, 1), (self.message, 1), margin=6, spacing=1))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self._source: Outcome | Trace | None = None
        self._faded: Outcome | None = None
        self._shown: object = None
        self._table_width = 0
        self.table.verticalScrollBar().rangeChanged.connect(self._fit_table)

    def show_agent(self, entry: Entry, names: Sequence[str]) -> None:
        session = self.session
        self._entry, self._names, self._view, self._runs = entry, names, session.view, session.experiment.runs
        self._source = (session.replays if session.tables_show_one_run else session.averages).get(entry.agent)
        self._faded = None if session.tables_show_one_run else session.faded(entry)
        self._run, self._shown = session.run, None
        self.heading.show_agent(entry.label, entry.short, entry.style)
        self.table.forget_widths()
        problem = session.problem(entry)
        self.message.setText(problem)
        self.message.setVisible(bool(problem))
        self._body.setVisible(not problem)
        by_rank = session.experiment.bandit.differs_by_run and not session.tables_show_one_run
        explain(self.table, f"Table of {entry.label}", _TABLE_HELP + _RANK_HELP * by_rank)

    def show_step(self, step: int) -> None:
        source, stale = self._source, False
        if self._faded and (source is None or source.ready < step) and len(self._faded.total_pulls) == len(self._names):
            source, stale = self._faded, True
        if self._body.isHidden():
            self.caption.set_text("Cannot play")
        elif isinstance(source, Trace):
            row = source.row_at(step)
            if self._shown != row:
                self._shown = row
                self._show_table(source.table(row), f"Run {self._run:,}, step {source.detailed[row]:,}", False, 0)
        elif source and (tables := source.tables):
            row = tables.row_at(min(step, source.ready))
            if self._shown != (row, stale):
                self._shown = (row, stale)
                runs = "Before the change" if stale else describe_runs([int(tables.runs[row])], self._runs)
                self._show_table(tables.means(row), f"{runs}, step {tables.steps[row]:,}", tables.by_rank, 1)
        elif self._shown is None:
            self._shown = "nothing"
            self.caption.set_text("Working…")
            self.table.show_rows(ArmRows())
            self.histogram.clear()

    def _show_table(self, table: Columns, caption: str, by_rank: bool, count_decimals: int) -> None:
        hidden, ink = self._view.hide_truth, self.session.look.agent_pen(self._entry.style).colour
        values = decimals_for(table["q*"])
        decimals = {"N": count_decimals, "N×Δ": max(0, values - 1), "H": 2, "a": 1, "b": 1}
        # On a crowded screen, the first card's true values serve them all.
        crowded = self.session.look.presenting and len(self.session.shown) > _ROOMY_CARDS
        truth = [] if hidden or (crowded and self._entry not in self.session.playing[:1]) else ["q*"]
        gaps = ["Δ", "N×Δ"] if self._view.gaps and not hidden else []
        keys = [key for key in (*truth, *self._entry.agent.shown, *gaps) if key in table]
        best = None if hidden or not table["Δ"].any() else table["Δ"] == 0
        favourite = int(table["N"].argmax()) if table["N"].any() else None
        names, short_names = _ranks(len(self._names)) if by_rank else (self._names, self._names)
        columns = [Column(key, table[key], decimals.get(key, values)) for key in keys]
        self.caption.set_text(caption)
        self.table.show_rows(ArmRows("True rank" if by_rank else "Arm", names, columns, best, favourite, ink))
        self.histogram.show_pulls(table["pulls"], short_names, "rank" if by_rank else "arm", best, ink)
        self._fit_table()

    def _fit_table(self) -> None:
        if (width := self.table.minimumSizeHint().width()) != self._table_width:
            self._table_width = width
            self.updateGeometry()
            self._arrange()

    def minimumSizeHint(self) -> QSize:
        return QSize(max(self._table_width + 14, self.session.look.px(170)), 0)

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        """A wide, low card has its histogram beside its table."""
        room = self.width() - self.table.columns_width()  # the scroll bar comes and goes with this choice
        cramped = self.height() < self.table.sizeHint().height() + self.session.look.px(115)
        beside = room > self.session.look.px(140 if cramped else 290)
        direction = QBoxLayout.Direction.LeftToRight if beside else QBoxLayout.Direction.TopToBottom
        if direction != self._split.direction():
            self._split.setDirection(direction)
            self._split.setStretch(1, int(beside))
            self._split.setSpacing(12 if beside else 4)
