"""The menu that changes one step of a run: another arm, or another reward. It does so by the script."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QInputDialog, QMenu, QWidget

from banditgui.scene.lane import amount
from banditgui.scene.tableau import Tableau
from banditgui.state.session import Session
from banditgui.widgets.basic import literal
from core.errors import ExperimentError
from core.io.numbers import parse_number
from core.spec.script import with_step

_MOST_OFFERED = 20


class WhatIfMenu(QMenu):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session, self._page = session, parent

    def fill(self, tableau: Tableau | None, clicked: int | None = None) -> None:
        """For the step on show, or before any pull for the first. With an arm `clicked`, only for that one."""
        self.clear()
        if tableau is None:
            return
        step, story, pulled = max(1, tableau.step), self._session.exhibit.story, tableau.arm
        arms = range(min(len(tableau.names), _MOST_OFFERED)) if clicked is None else [clicked]
        for arm in (arm for arm in arms if arm != pulled):
            text = f"What if it {'had chosen' if tableau.step else 'chose'} {story.called(tableau.names[arm][:40])}?"
            self.addAction(literal(text), partial(self._change, step, arm=arm + 1, reward=None))
        if pulled is not None and clicked in (None, pulled):
            self.addSeparator()
            paid = tableau.record.reward if tableau.record else None
            for reward in (reward for reward in ((0, 1) if self._session.exhibit.coins else (0,)) if reward != paid):
                self.addAction(
                    f"What if it had paid {amount(tableau, reward)}?", partial(self._change, step, reward=reward)
                )
            self.addAction("What if it had paid…", partial(self._ask_for_reward, step))
        if self._session.experiment.script:
            self.addSeparator()
            self.addAction("Clear the script", partial(self._session.edit, lambda _: {"script": ()}))

    def _ask_for_reward(self, step: int) -> None:
        text, accepted = QInputDialog.getText(self._page, "What if?", f"The reward at step {step:,}:")
        try:
            if accepted:
                self._change(step, reward=parse_number(text))
        except ExperimentError as fault:
            self._session.refuse(fault)

    def _change(self, step: int, **keys: Any) -> None:
        if self._session.edit(lambda experiment: {"script": with_step(experiment.script, step, **keys)}):
            self._session.playhead.hold_at(step)
            self._session.noticed.emit(
                f"Every agent now has this step {step:,}, in every run. Undo takes it back.", False
            )
