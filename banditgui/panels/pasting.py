"""Pastes arms from the clipboard. Where the table could mean several things, the user sees each and chooses."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from banditgui.panels.arms_editor import Place
from banditgui.state.session import Session
from banditgui.widgets.basic import STRETCH, Button, column, holder, label, row
from banditgui.widgets.waiting import wait_for
from core.bandits.arms import Arm
from core.bandits.bandit import Bandit
from core.bandits.laws import LAWS
from core.errors import ExperimentError
from core.io.arm_table import Reading, readings
from core.stopping import Cancelled
from core.text import counted, show

_ARMS_IN_A_PREVIEW = 4


def _preview(arms: Sequence[Arm], bandit: Bandit) -> list[str]:
    lines = []
    for number, arm in enumerate(arms[:_ARMS_IN_A_PREVIEW], 1):
        payout, mean = arm.resolve(bandit)
        spread = f", sd {show(payout.sd)}" if payout.law.takes_sd else ""
        lines.append(f"{arm.name[:30] or f'Arm {number}'}: mean {show(mean, 4)}{spread}")
    return lines + ([f"and {len(arms) - len(lines):,} more"] if len(arms) > len(lines) else [])


def _described(reading: Reading, bandit: Bandit) -> str:
    laws = {arm.law or bandit.law or "normal" for arm in reading.arms}
    law = LAWS[laws.pop()].title if len(laws) == 1 else "Mixed"
    return f"{counted(len(reading.arms), 'arm')}, read as {reading.how}. Rewards: {law}."


class ReadingChooser(QDialog):
    def __init__(self, parent: QWidget, session: Session, choices: Sequence[tuple[Reading, Bandit]]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Paste arms")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.buttons, cards = [], []
        for reading, bandit in choices:
            self.buttons.append(Button("Paste this", partial(self._choose, session, reading, bandit), role="primary"))
            self.buttons[-1].setAccessibleDescription(_described(reading, bandit))
            lines = _preview(reading.arms, bandit) if session.exhibit.bandit else []
            words = label(_described(reading, bandit), "heading", wrap=True), label("\n".join(lines))
            cards.append(holder(column(*words, STRETCH, self.buttons[-1], margin=10), "card"))
            cards[-1].setMinimumWidth(session.look.px(230))
        question = label("This table can be read in more than one way. Which do you mean?")
        self.setLayout(
            column(question, row(*cards), row(STRETCH, Button("Cancel", self.reject)), margin=12, spacing=10)
        )

    def _choose(self, session: Session, reading: Reading, bandit: Bandit) -> None:
        self.accept()
        _apply(session, reading, bandit)


def _apply(session: Session, reading: Reading, bandit: Bandit) -> None:
    if session.edit_bandit(lambda _: bandit):
        remarks = reading.remarks if session.exhibit.bandit else ()
        session.noticed.emit(" ".join([f"Pasted {_described(reading, bandit)}", *remarks]), False)


def paste_arms(parent: QWidget, session: Session, place: Place) -> None:
    text, before = QApplication.clipboard().text(), session.experiment.bandit

    def read(progress: object) -> list[tuple[Reading, Bandit]]:
        """The readings that suit this bandit, and give different ones."""
        choices: dict[object, tuple[Reading, Bandit]] = {}
        faults = []
        for reading in readings(text):
            try:
                bandit = place(before, reading.arms)
                choices.setdefault((bandit.phases, tuple(bandit.arm_names)), (reading, bandit))
            except ExperimentError as fault:
                faults.append(fault)
        if not choices:
            raise faults[0]
        return list(choices.values())

    try:
        choices = wait_for(parent.window(), "Reading the table…", read)
    except ExperimentError as fault:
        session.refuse(fault)
    except Cancelled:
        pass
    else:
        _apply(session, *choices[0]) if len(choices) == 1 else ReadingChooser(parent.window(), session, choices).open()
