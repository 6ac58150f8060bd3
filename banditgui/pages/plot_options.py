"""The controls that choose the Compare view's plots: the Plots menu, and the boxes over a plot of any quantity."""

from functools import partial
from typing import Any

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from banditgui.figures.quantity import quantity_arm_names
from banditgui.state.session import Session
from banditgui.widgets.basic import Combo, row
from core.spec.settings import Choice
from core.spec.view import MEAN_OR_RUN, PLOTS, QUANTITIES

_OPTIONS = ("reward", "regret", "log_time", "log_regret", "single_runs", "ceiling", "lower_bound", "gaps")
_MOST_ARMS_OFFERED = 200
# A range that was locked for one form of a plot does not suit another.
_RESCALES = {"regret": "regret", "log_regret": "regret", "quantity": "quantity"}


def set_option(session: Session, key: str, value: Any, **more: Any) -> None:
    ranges = {name: span for name, span in session.view.y_ranges if name != _RESCALES.get(key)}
    session.document.set_view(**{key: value}, y_ranges=ranges, **more)


class PlotsMenu(QMenu):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self._one_arm = QMenu(PLOTS["quantity"], self)
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        view = self._session.view
        for menu in (self, self._one_arm):
            menu.clear()
        for group in self.findChildren(QActionGroup):
            group.deleteLater()

        def add(
            menu: QMenu, text: str, checked: bool, key: str, value: Any, group: QActionGroup | None = None, **more: Any
        ) -> None:
            action = menu.addAction(text, partial(set_option, self._session, key, value, **more))
            action.setCheckable(True)
            action.setChecked(checked)
            if group:
                action.setActionGroup(group)

        def with_plot(name: str, shown: bool) -> list[str]:
            return [each for each in PLOTS if (shown if each == name else each in view.plots)]

        add(self, "The scene, if there is room", view.scene, "scene", not view.scene)
        for name, title in PLOTS.items():
            if name != "quantity":
                add(self, title, name in view.plots, "plots", with_plot(name, name not in view.plots))
        for name, title in QUANTITIES.items():
            shown = "quantity" in view.plots and view.quantity == name
            others = with_plot("quantity", False)  # it needs room for its boxes, so only two others stay beside it
            add(self._one_arm, title, shown, "quantity", name, plots=others if shown else [*others[:2], "quantity"])
        self.addMenu(self._one_arm)
        settings = dict(view.form())
        for key in _OPTIONS:
            setting, value = settings[key], getattr(view, key)
            if key in ("reward", "regret", "log_time", "gaps"):
                self.addSeparator()
            if isinstance(setting, Choice):
                group = QActionGroup(self)
                for option, title in setting.options.items():
                    add(self, f"{setting.label}: {title[0].lower()}{title[1:]}", option == value, key, option, group)
            else:
                add(self, setting.label, value, key, not value)


class QuantityChooser(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.quantity_combo = Combo("Quantity", partial(set_option, session, "quantity"), QUANTITIES)
        self.arm_combo = Combo("Of which arm", partial(set_option, session, "quantity_arm"))
        self.runs_combo = Combo("Of which runs", partial(set_option, session, "quantity_of"), MEAN_OR_RUN)
        self.setLayout(row((self.quantity_combo, 1), (self.arm_combo, 1), (self.runs_combo, 1), margin=4, spacing=4))

    def refresh(self) -> None:
        exhibit = self._session.exhibit
        best: dict[int | None, str] = {None: "the best arm"} if exhibit.bandit else {}
        self.arm_combo.offer(best | dict(enumerate(quantity_arm_names(exhibit, _MOST_ARMS_OFFERED), 1)))
        self.arm_combo.show_value(exhibit.view.quantity_arm and min(exhibit.view.quantity_arm, len(exhibit.arm_names)))
        self.quantity_combo.show_value(exhibit.view.quantity)
        self.runs_combo.show_value(exhibit.view.quantity_of)
        self.runs_combo.setVisible(exhibit.runs > 1)
