"""Forms, generated from declared settings."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtWidgets import QBoxLayout, QCheckBox, QLabel, QWidget

from banditgui.state.session import Session
from banditgui.widgets.basic import STRETCH, Combo, check_box, column, discard, label, row
from banditgui.widgets.fields import NumberField, NumberSlider, TextField
from banditgui.widgets.painted import Heading
from core.io.numbers import parse_numbers
from core.spec.address import Address
from core.spec.edits import changes_for, value_at
from core.spec.settings import Choice, ListOf, Number, OneOf, Setting, Settings, Switch
from core.text import show_exactly


def list_as_typed(values: Sequence[Any] | None) -> str:
    if values and isinstance(values[0], tuple):
        return "; ".join(" ".join(show_exactly(number) for number in pair) for pair in values)
    return ", ".join(show_exactly(number) for number in values or ())


def _read_list(setting: ListOf, text: str) -> list[Any] | None:
    numbers = parse_numbers(text)
    if isinstance(setting.each, ListOf):
        return [numbers[start : start + 2] for start in range(0, len(numbers), 2)]
    return numbers or (None if setting.unset else [])


def at_defaults(settings: Settings, keys: Iterable[object]) -> bool:
    declared = type(settings).model_fields
    return all(getattr(settings, str(key)) == declared[str(key)].default for key in keys)


class FieldRow(QWidget):
    """One setting: its name, its controls, and a line of help."""

    def __init__(self, session: Session, address: Address, setting: Setting, *, with_help: bool) -> None:
        super().__init__()
        self.session, self.address = session, address
        self.setObjectName(address.dotted)
        self.title: QLabel | QCheckBox = label(setting.label)
        self._set = partial(session.set, address)
        self._show: Callable[[Any], None]
        if isinstance(setting, Number):
            controls = self._number(setting)
        elif isinstance(setting, Switch):
            box = check_box(setting.label, self._set, setting.help)
            controls, self._show = [box], box.setChecked
        elif isinstance(setting, Choice | OneOf):
            controls = self._choice(setting)
        else:
            assert isinstance(setting, ListOf)
            text = TextField(session, setting.label, self._set, partial(_read_list, setting), setting.help)
            text.setPlaceholderText(setting.unset)
            controls, self._show = [self.title, (text, 1)], lambda values: text.show_text(list_as_typed(values))
        # Away from the agent's own form, the row must say whose setting it is.
        self._owner = Heading(session) if not with_help and address.agent is not None else None
        above = [self._owner] if self._owner else []
        below = [label(setting.help, "help", wrap=True)] if with_help and setting.help else []
        self.setLayout(column(*above, row(*controls), *below, spacing=1))

    def refresh(self) -> None:
        self._show(value_at(self.session.experiment, self.address))
        if self._owner and self.address.agent is not None:
            entry = self.session.entries[self.address.agent]
            self._owner.show_agent(entry.label, entry.short, entry.style)

    def _number(self, setting: Number) -> list[Any]:
        typed = NumberField(self.session, setting.label, self._set, whole=setting.whole, digits=5, tip=setting.help)
        slider = NumberSlider(setting, setting.label) if setting.slider else None
        unset = label(setting.unset, "muted")
        if setting.unset:
            self.title = check_box(setting.label, lambda on: self._set(setting.start if on else None), setting.help)
        if slider:
            slider.valueChanged.connect(lambda _: self._slid(slider, typed))
            slider.sliderReleased.connect(self.session.drag.drop)

        def show(value: float | None) -> None:
            off = value is None and bool(setting.unset)
            if isinstance(self.title, QCheckBox):
                self.title.setChecked(not off)
            unset.setVisible(off)
            typed.setVisible(not off)
            if slider:
                slider.setVisible(not off)
            if not (slider and slider.isSliderDown()):
                typed.show_value(value)
            if slider and value is not None:
                slider.show_value(value)

        self._show = show
        return [self.title, (unset, 1), (slider or STRETCH, 1), typed]

    def _slid(self, slider: NumberSlider, typed: NumberField) -> None:
        typed.show_value(slider.number())
        if slider.isSliderDown():
            self.session.drag.move(partial(changes_for, address=self.address, value=slider.number()))
        else:
            self._set(slider.number())

    def _choice(self, setting: Choice | OneOf) -> list[Any]:
        if isinstance(setting, Choice):
            combo = Combo(setting.label, self._set, setting.options, setting.help)
            combo.setPlaceholderText("Mixed")
            self._show = combo.show_value
            return [self.title, (combo, 1)]

        def pick(kind: str | None) -> None:
            now = value_at(self.session.experiment, self.address)
            if kind != (now and now.kind):
                self._set(kind and {setting.tag: kind, **setting.kinds[kind].example})

        unset: dict[str | None, str] = {None: setting.unset} if setting.unset else {}
        combo = Combo(
            setting.label, pick, unset | {name: kind.title for name, kind in setting.kinds.items()}, setting.help
        )
        self._show = lambda value: combo.show_value(value and value.kind)
        return [self.title, (combo, 1)]


class Form(QWidget):
    def __init__(self, session: Session, *, with_help: bool = True) -> None:
        super().__init__()
        self.session, self._with_help = session, with_help
        self.rows: dict[tuple[Address, Setting], FieldRow] = {}
        self._column = column(spacing=7)
        self.setLayout(self._column)

    def run(self, direction: QBoxLayout.Direction) -> None:
        """Lays its rows side by side, or one under another."""
        if direction != self._column.direction():
            self._column.setDirection(direction)
            self._column.setSpacing(22 if direction == QBoxLayout.Direction.LeftToRight else 7)

    def show_fields(self, settings: Mapping[Address, Setting]) -> None:
        """Rows that stay are kept, so that a drag or the keyboard focus survives."""
        fields = list(settings.items())
        for field in [field for field in self.rows if field not in fields]:
            discard(self.rows.pop(field))
        for place, field in enumerate(fields):
            if field not in self.rows:
                self.rows[field] = FieldRow(self.session, *field, with_help=self._with_help)
            if self._column.indexOf(self.rows[field]) != place:
                self._column.removeWidget(self.rows[field])
                self._column.insertWidget(place, self.rows[field], 1)
            self.rows[field].title.setMinimumWidth(self.session.look.px(72 if self._with_help else 20))
            self.rows[field].refresh()
        self.setVisible(bool(fields))
