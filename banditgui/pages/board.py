"""The foot of the Compare view: one histogram and one table, for all the agents at the playhead."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy

from banditgui.charts.chart import Chart
from banditgui.figures.arm_rows import UNTRIED, Snapshot, arm_rows, quantities, snapshots
from banditgui.figures.histogram import histogram
from banditgui.state.session import Session
from banditgui.widgets.arm_table import ArmTable
from banditgui.widgets.basic import Combo, column, holder, label, row
from banditgui.widgets.painted import Caption
from banditgui.widgets.plot_card import PlotCard

_EVERY_ROW = "All"


class Board(QFrame):
    def __init__(self, session: Session, fill: Callable[[PlotCard], None]) -> None:
        super().__init__()
        self.session = session
        self.histogram = PlotCard(session, fill, Chart(session.look, zoomable=False))
        self.histogram.chart.clicked.connect(self._scroll_to)
        self.table, self.caption = ArmTable(session), Caption(session)
        self.row_combo = Combo("Rows to show", self._pick_rows, tip="There is no room for every row of every agent")
        self._title = label(role="heading")
        self._picked: str | None = None
        self._shown: object = None
        self._axes: object = None
        card = holder(
            column(row(self._title, (self.caption, 1), self.row_combo), (self.table, 1), margin=6, spacing=1), "card"
        )
        card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._row = row((self.histogram, 2), (card, 3))
        self.setLayout(self._row)

    def wanted_height(self, most: int) -> int:
        """For all the rows if they fit in `most`; else for two an agent, or for one."""
        entries, look = self.session.exhibit.entries, self.session.look
        extra = 1.7 if self.session.view.gaps else 0.7  # most agents also have the row "untried"
        counts = (sum(len(entry.agent.shown) + extra for entry in entries), 2 * len(entries), len(entries))
        heights = [round((count + 2) * (self.table.row_height + 2)) + look.px(46) for count in counts]
        return max(look.px(190), next((height for height in heights if height <= most), most))

    def take_new_results(self) -> None:
        self._shown = self._axes = None
        self.table.forget_widths()
        self._row.setStretch(1, 4 if 5 < len(self.session.exhibit.arm_names) <= 12 else 3)

    def show_step(self, step: int) -> None:
        exhibit, look = self.session.exhibit, self.session.look
        shown = snapshots(exhibit, step)
        if self._shown == (moments := [each.moment for each in shown]):
            return
        self._shown = moments
        figure, bars = histogram(shown, exhibit, look, self.histogram.width())
        self.histogram.moment = moments[0] if moments else ""
        if self.histogram.filling:  # the table, which says when and who, is put away
            figure = replace(figure, caption=self.histogram.moment)
        if self._axes != (axes := (figure.title, figure.caption, figure.legend, vars(figure.x), vars(figure.y))):
            self._axes = axes
            self.histogram.set_figure(figure)
        self.histogram.chart.set_overlay(bars)
        rows = arm_rows(exhibit, look, self._rows_that_fit(shown))
        self.table.show_rows(rows)
        self._title.setText("By true rank" if shown and shown[0].by_rank else f"By {exhibit.story.arm}")
        doubts = any(each.doubtful is not None and each.doubtful.any() for each in rows.rows) and step > 0
        note = (
            "; grey: some runs never tried it"
            if doubts and UNTRIED not in {each.quantity for each in rows.rows}
            else ""
        )
        self.caption.set_text(moments[0] + note if moments else "Working…")

    def _rows_that_fit(self, shown: Sequence[Snapshot]) -> list[tuple[Snapshot, Sequence[str]]]:
        """Every agent stays in view. If need be each has only its estimate and N, or one row that the user picks."""
        gaps, look = self.session.exhibit.view.gaps, self.session.look
        every = [quantities(each, gaps=gaps) for each in shown]
        room = (self.height() - look.px(44)) // self.table.row_height - (3 if gaps else 2)
        crowded = sum(map(len, every)) > room and len(shown) > 1
        self.row_combo.setVisible(crowded)
        usual = 2 if 2 * len(shown) <= room else 1
        names = dict.fromkeys(name for own in every for name in own[1:])
        self.row_combo.offer({None: "Q and N" if usual == 2 else "Q"} | {name: name for name in (*names, _EVERY_ROW)})
        picked = self._picked if self._picked in (*names, _EVERY_ROW) else None
        self.row_combo.show_value(picked)
        if not crowded or picked == _EVERY_ROW:
            return list(zip(shown, every, strict=True))
        return [(each, [picked] if picked else own[:usual]) for each, own in zip(shown, every, strict=True)]

    def _pick_rows(self, picked: str | None) -> None:
        self._picked = picked
        self._show_again()

    def _show_again(self) -> None:
        self.take_new_results()
        self.show_step(self.session.playhead.step)

    def _scroll_to(self, place: float, _: float) -> None:
        if self.histogram.chart.figure.y.names is None:
            self.table.scroll_to(round(place) - 1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_again()
