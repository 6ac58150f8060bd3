"""Edits a schedule of changes: when each comes, and what the arms are after it."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from banditgui.panels.arms_editor import ArmsEditor
from banditgui.state.session import Session
from banditgui.widgets.basic import Button, Combo, column, label, row
from banditgui.widgets.fields import NumberField
from core.bandits.arms import Arm
from core.bandits.bandit import Bandit
from core.bandits.drifts import Schedule
from core.errors import ExperimentError
from core.spec import bandit_edits


def _placed(names: Sequence[str], rows: Sequence[Arm]) -> dict[int, Arm]:
    """Each row by its arm's place: by name if all name an arm, and else as they come."""
    wanted, given = [name.casefold() for name in names], [arm.name.casefold() for arm in rows]
    places = {name: place for place, name in enumerate(wanted)}
    in_place = all(name == own or name not in places for name, own in zip(given, wanted, strict=False))
    if in_place and len(rows) == len(names):
        return dict(enumerate(rows))
    if len(places) == len(names) and len(set(given)) == len(rows) and set(given) <= places.keys():
        return {places[name]: arm for name, arm in zip(given, rows, strict=True)}
    if len(rows) != len(names):
        raise ExperimentError(
            f"A change needs named rows, or a row for each of the {len(names):,} arms, not {len(rows):,}."
        )
    if len(places) < len(names):
        raise ExperimentError("Some arms share a name, so the rows must come in the order of the arms.")
    missing = next(name for name in names if name.casefold() not in given)
    raise ExperimentError(f"The rows are in another order than the arms, and none is named {missing}.")


class ScheduleEditor(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._index = 0
        self.change_combo = Combo("Which change", self._select)
        self.after_field = NumberField(
            session,
            "After step",
            lambda after: session.edit_bandit(
                lambda bandit: bandit_edits.with_change_moved(bandit, self._index, after)
            ),
            whole=True,
            digits=4,
            tip="The change comes after this step",
        )
        self.add_button = Button(action=self._add, tip="Add a change", glyph="add")
        self.remove_button = Button(
            action=lambda: session.edit_bandit(lambda bandit: bandit_edits.without_change(bandit, self._index)),
            tip="Remove this change",
            glyph="remove",
        )
        self.arms = ArmsEditor(session, "The arms after this change")
        self.arms.table.row_wanted.connect(lambda: session.noticed.emit("That was the last arm.", False))
        head = row(
            (self.change_combo, 1),
            label("after", "muted"),
            self.after_field,
            self.add_button,
            self.remove_button,
            spacing=3,
        )
        self.setLayout(column(head, self.arms, spacing=4))

    def refresh(self) -> None:
        bandit = self.session.experiment.bandit
        self.setVisible(isinstance(bandit.drift, Schedule))
        if isinstance(bandit.drift, Schedule):
            changes = bandit.drift.changes
            self._index = index = min(self._index, len(changes) - 1)
            self.change_combo.offer({place: f"Change {place + 1} of {len(changes)}" for place in range(len(changes))})
            self.change_combo.show_value(index)
            self.after_field.show_value(changes[index].after)
            self.arms.show_arms(
                bandit_edits.scheduled_arms(bandit, index),
                bandit.phases[index + 1],
                lambda bandit, arms: bandit_edits.with_scheduled_arms(bandit, index, arms),
            )

    def with_pasted(self, bandit: Bandit, pasted: Sequence[Arm]) -> Bandit:
        """A bare column of means leaves each arm its law and spread."""
        arms = bandit_edits.scheduled_arms(bandit, self._index)
        for place, new in _placed(bandit.arm_names, pasted).items():
            old, bare = arms[place], new.as_data().keys() <= {"name", "mean"}
            arms[place] = bandit_edits.arm_with(old, bandit, "mean", new.mean) if bare else new.changed(name=old.name)
        return bandit_edits.with_scheduled_arms(bandit, self._index, arms)

    def _select(self, index: int) -> None:
        self._index = index
        self.refresh()

    def _add(self) -> None:
        if self.session.edit(lambda experiment: {"bandit": bandit_edits.with_change_added(experiment)}):
            self._select(self.change_combo.count() - 1)
