"""The latest pulls of a run, in a row. Those that surely explored are marked."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPen

from banditgui.scene.lane import amount
from banditgui.scene.setting import CENTRE
from banditgui.scene.tableau import Tableau
from banditgui.state.exhibit import Run
from banditgui.state.session import Session
from banditgui.state.simulations import MOST_PICTURES
from banditgui.theme.look import Look
from banditgui.theme.qt import colour, text_width
from banditgui.widgets.basic import explain
from banditgui.widgets.painted import Painted, write
from core.text import shortened

_EXPLORED = "surely explored"
_LONGEST_NAME = 12


@dataclass(frozen=True)
class Pull:
    step: int
    arm: int
    words: str
    surely_explored: bool
    scripted: bool


class Ribbon(Painted):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.pulls: list[Pull] = []
        explain(
            self,
            "The latest pulls",
            "A red bar: this arm did not have the highest estimate. A dashed edge: the script.",
        )

    @property
    def _cell(self) -> int:
        """Wide enough for the longest name, and a reward."""
        look, names = self.session.look, self.session.exhibit.arm_names[:MOST_PICTURES]
        return look.px(8) + round(
            max(text_width(f"{shortened(name, _LONGEST_NAME)} → −00.00", look.small) for name in names)
        )

    def show_pulls(self, run: Run, tableau: Tableau) -> None:
        room = self.width() - text_width(_EXPLORED, self.session.look.small) - self.session.look.px(34)
        script, pulls = self.session.exhibit.script, []
        for step in range(max(1, tableau.step + 1 - int(room // self._cell)), tableau.step + 1):
            arm, row = int(run.arms[step - 1]), run.row_at(step)
            paid = (
                amount(tableau, float(run.rewards[step - 1]))
                if step < tableau.step or tableau.reward is not None
                else "…"
            )
            given = step <= len(script) and bool(script[step - 1].as_data())
            name = shortened(tableau.names[arm], _LONGEST_NAME)
            pulls.append(
                Pull(step, arm, f"{name} → {paid}", run.detailed[row] == step and run.surely_explored(row), given)
            )
        if pulls != self.pulls:
            self.pulls = pulls
            self.update()

    def clear(self) -> None:
        self.pulls = []
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, self.session.look.px(26))

    def paint(self, painter: QPainter, look: Look, rect: QRectF) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        bar, cell = look.px(4), self._cell
        for place, pull in enumerate(self.pulls):
            chip = QRectF(place * cell + 1, 1, cell - 4, rect.height() - bar - 3)
            painter.setPen(
                QPen(colour(look.theme.text), 1, Qt.PenStyle.DashLine) if pull.scripted else Qt.PenStyle.NoPen
            )
            painter.setBrush(colour(look.arm_colour(pull.arm), 0.22))
            painter.drawRoundedRect(chip, 4, 4)
            size = look.small if text_width(pull.words, look.small) < chip.width() else look.small - 2
            write(painter, chip, pull.words, look.theme.text, size, align=CENTRE)
            if pull.surely_explored:
                painter.fillRect(
                    QRectF(chip.left(), rect.bottom() - bar, chip.width(), bar), colour(look.theme.warning)
                )
        if any(pull.surely_explored for pull in self.pulls):
            left = rect.right() - text_width(_EXPLORED, look.small) - 4
            painter.fillRect(
                QRectF(left - look.px(24), rect.center().y() - bar / 2, look.px(18), bar), colour(look.theme.warning)
            )
            write(painter, QRectF(left, 0, rect.right() - left, rect.height()), _EXPLORED, look.theme.muted, look.small)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if 0 <= (place := int(event.position().x() // self._cell)) < len(self.pulls):
            self.session.playhead.hold_at(self.pulls[place].step)
