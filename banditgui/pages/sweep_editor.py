"""Chooses a setting to sweep, and its values: a list, or a linear or log range."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtWidgets import QSizePolicy, QWidget

from banditgui.state.session import Session
from banditgui.widgets.basic import STRETCH, Combo, holder, label, row
from banditgui.widgets.fields import NumberField, TextField
from banditgui.widgets.form import list_as_typed
from banditgui.widgets.painted import Heading
from core.agents.agent import Sweep
from core.errors import ExperimentError
from core.io.numbers import parse_numbers
from core.spec.address import Address
from core.spec.settings import Number
from core.spec.usual_sweeps import spaced

_SPACINGS = {"list": "List", "linear": "Linear", "log": "Log"}


class SweepEditor(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.heading = Heading(session)
        self.heading.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.key_combo = Combo("Setting to vary", self._pick_key)
        self.spacing_combo = Combo("How the values are given", self._pick_spacing, _SPACINGS)
        self.values_field = TextField(
            session, "Values", self._set_values, parse_numbers, "Values to try, such as 0.01, 0.1, 1/6"
        )
        self.first = NumberField(session, "From", lambda value: self._set_range(first=value))
        self.last = NumberField(session, "To", lambda value: self._set_range(last=value))
        self.count = NumberField(session, "Points", lambda value: self._set_range(count=value), whole=True, digits=3)
        self._range = holder(
            row(
                label("from", "muted"),
                self.first,
                label("to", "muted"),
                self.last,
                self.count,
                label("points", "muted"),
                STRETCH,
            )
        )
        self._level = label("Drawn as a level line", "muted")
        self._spacing = "list"
        self._sweep: Sweep | None = None
        self._typed: tuple[tuple[float, ...], dict[str, float]] = ((), {})  # values, and the range that gave them
        values = holder(row(self.spacing_combo, (self.values_field, 1), (self._range, 1), (self._level, 1)))
        values.setMinimumWidth(1)
        self.setLayout(row(self.heading, self.key_combo, (values, 1)))

    def show_sweep(
        self,
        sweep: Sweep | None,
        settings: Mapping[Address, Number],
        usual: Callable[[Address], object],
        put: Callable[[object], object],
    ) -> None:
        self._sweep, self._settings, self._usual, self._put = sweep, settings, usual, put
        options: dict[str | None, str] = {None: "Nothing varies"} | {
            address.dotted: setting.label for address, setting in settings.items()
        }
        self.key_combo.offer(options)
        self.key_combo.show_value(sweep and sweep.key)
        self.key_combo.setFixedWidth(self.session.look.px(125))
        self.heading.setFixedWidth(min(self.session.look.px(190), self.window().width() // 7))
        self.spacing_combo.show_value(self._spacing)
        self.spacing_combo.setVisible(bool(sweep))
        self.values_field.setVisible(bool(sweep) and self._spacing == "list")
        self._range.setVisible(bool(sweep) and self._spacing != "list")
        self._level.setVisible(not sweep)
        if sweep:
            self.values_field.show_text(list_as_typed(sweep.values))
            for field, value in zip((self.first, self.last, self.count), self._range_of(sweep).values(), strict=True):
                field.show_value(value)

    def _range_of(self, sweep: Sweep) -> dict[str, float]:
        """As it was typed: half way through an edit, its ends may meet and leave a single value."""
        values, typed = self._typed
        if values == sweep.values:
            return typed
        return {"first": sweep.values[0], "last": sweep.values[-1], "count": len(sweep.values)}

    def _pick_key(self, key: str | None) -> None:
        if key != (self._sweep and self._sweep.key):
            self._spacing = "list"
            self._put(self._usual(Address.of(key)) if key else None)

    def _pick_spacing(self, spacing: str) -> None:
        previous, self._spacing = self._spacing, spacing
        try:
            if self._sweep and spacing != "list":
                values = [value for value in self._sweep.values if value > 0 or spacing != "log"] or [0.01, 1]
                self._set_range(first=min(values), last=max(values))
        except ExperimentError as fault:
            self._spacing = previous
            self.session.refuse(fault)
        self.show_sweep(self._sweep, self._settings, self._usual, self._put)

    def _set_range(self, **changes: float) -> None:
        if self._sweep:
            ends, setting = self._range_of(self._sweep) | changes, self._settings.get(Address.of(self._sweep.key))
            values = spaced(**ends, log=self._spacing == "log", whole=bool(setting and setting.whole))
            self._typed = (tuple(values), ends)
            self._set_values(values)

    def _set_values(self, values: Sequence[float]) -> None:
        if self._sweep:
            self._put({"key": self._sweep.key, "values": values})
