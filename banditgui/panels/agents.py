"""The list of agents, and the form of the selected one."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu

from banditgui.resources import ASSETS
from banditgui.scene.rule_view import RuleView
from banditgui.state.presets import presets
from banditgui.state.roster import Entry
from banditgui.state.session import Session
from banditgui.theme.qt import colour
from banditgui.widgets.basic import STRETCH, Button, Following, column, holder, label, row, say, scrolling, tooltip
from banditgui.widgets.dialogs import ask_what_to_open, ask_where_to_save
from banditgui.widgets.fields import TextField
from banditgui.widgets.fold import Fold
from banditgui.widgets.form import Form, at_defaults
from banditgui.widgets.painted import swatch_icon
from core.agents.action_values import ActionValues
from core.agents.agent import Agent
from core.errors import ExperimentError
from core.io.writing import write_safely
from core.plugins.own_agent import OwnAgent, waiting_for
from core.plugins.program import Program
from core.spec.address import Address, agent_address
from core.spec.edits import fields_under, without_agent
from core.spec.settings import MAX_AGENTS, Setting

_PYTHON = {"py": "Python file"}
_ROWS_IN_VIEW = 6


def add_agent(session: Session, agent: Agent | dict[str, Any]) -> None:
    _extend(session, [*session.experiment.agents, agent])


def _extend(session: Session, agents: Sequence[Agent | dict[str, Any]]) -> None:
    if len(session.experiment.agents) == MAX_AGENTS:
        session.refuse(ExperimentError(f"An experiment can have up to {MAX_AGENTS} agents."))
    elif session.edit(lambda _: {"agents": agents}):
        session.set("view.agent", len(session.experiment.agents))


def add_own_agent(session: Session, path: Path, asked_for: int | None = None) -> None:
    """Choosing a file is what allows it to run: for the agents that wait for it, or else as a new one."""
    try:
        program = Program.read(path)
    except ExperimentError as fault:
        session.refuse(fault)
        return
    agents = session.experiment.agents
    if places := waiting_for(agents, program.path, asked_for):
        session.edited.emit()
        session.own_files.allow(program, places)
    else:
        _extend(session, OwnAgent.added_to(agents, program))


def _in_teaching_order(session: Session, entry: Entry) -> dict[Address, Setting]:
    """What sets the agent apart comes first."""
    shared = set(ActionValues.model_fields) if isinstance(entry.agent, ActionValues) else set()
    fields = fields_under(session.experiment, agent_address(entry.place)).items()
    return dict(sorted(fields, key=lambda field: field[0].parts[2] in shared))


class AgentsPanel(Following):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.changed, session.redrawn)
        self.list = QListWidget()
        self.list.setAccessibleName("Agents. Space shows or hides the selected one.")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.list.currentRowChanged.connect(self._select)
        self.list.doubleClicked.connect(self._start_renaming)
        self.list.itemChanged.connect(self._tick)
        self.add_button = Button("Add agent", tip="Add an agent", glyph="add")
        self.add_button.drop_down(self._add_menu())
        self.duplicate_button = Button(action=self._duplicate, tip="Duplicate this agent", glyph="duplicate")
        self.remove_button = Button(action=self._remove, tip="Remove this agent", glyph="remove")
        self.name_field = TextField(
            session, "Name", self._rename, tip="Leave it empty to name the agent by its settings"
        )
        self.problem = label(role="warning", wrap=True)
        self.choose_button = Button("Choose its Python file…", self._choose_file_of_selected, role="primary")
        self.form, self.rare_form, self.rule = Form(session), Form(session), RuleView(session)
        self.about, self.source = label(wrap=True), label(role="help", wrap=True)
        self._name_label = label("Name")
        naming = row(self._name_label, (self.name_field, 1))
        self.more = Fold("More", holder(column(naming, self.rare_form, self.source)), "Its name and rarer settings")
        rule = holder(column(self.rule, margin=6), "inset")
        parts = (self.problem, self.choose_button, self.about, self.form, rule, self.more)
        self._details = holder(column(*parts, spacing=9))
        self.area = scrolling(column(self._details, STRETCH, margin=8))
        head = column(self.list, row(self.add_button, STRETCH, self.duplicate_button, self.remove_button))
        head.setContentsMargins(8, 8, 8, 0)
        self.setLayout(column(head, (self.area, 1), spacing=0))
        self._listed: object = None

    @property
    def selected(self) -> Entry | None:
        entries = self.session.entries
        return entries[min(self.session.view.agent, len(entries)) - 1] if entries else None

    def refresh(self) -> None:
        session, entry = self.session, self.selected
        self._fill_list()
        for widget in (self._details, self.list):
            widget.setVisible(entry is not None)
        for button in (self.duplicate_button, self.remove_button):
            button.setEnabled(entry is not None)
        if entry is None:
            self.form.show_fields({})
            self.rare_form.show_fields({})
            return
        agent = entry.agent
        fields = _in_teaching_order(session, entry)
        rare_keys = {address.parts[2] for address, setting in fields.items() if setting.advanced}
        rare = {address: setting for address, setting in fields.items() if address.parts[2] in rare_keys}
        self.form.show_fields({address: setting for address, setting in fields.items() if address not in rare})
        self.rare_form.show_fields(rare)
        self.more.follow((session.document.openings, entry.place, agent.kind), not at_defaults(agent, rare_keys))
        self._name_label.setMinimumWidth(session.look.px(72))
        self.name_field.show_text(agent.name)
        self.name_field.setPlaceholderText("from its settings")
        say(self.problem, session.problem(entry))
        self.choose_button.setVisible(bool(agent.missing_file))
        self.about.setText(agent.about)
        self.rule.show_agent(agent, entry.style)
        self.source.setText(f"Source: {agent.source}")

    def _fill_list(self) -> None:
        session, look, selected = self.session, self.session.look, self.selected
        rows = [
            (entry.label, entry.style, entry.agent.hidden, bool(session.problem(entry))) for entry in session.entries
        ]
        self.list.blockSignals(True)
        if (rows, look) != self._listed:
            self._listed = (rows, look)
            while self.list.count() > len(rows):
                self.list.takeItem(self.list.count() - 1)
            self.list.addItems([""] * (len(rows) - self.list.count()))
            for place, (text, style, hidden, greyed) in enumerate(rows):
                item = self.list.item(place)
                item.setText(" ".join(text[:200].split()) + (" (cannot play)" if greyed else ""))
                item.setToolTip(tooltip(session.entries[place].agent.formula))
                item.setIcon(swatch_icon(look, look.agent_pen(style)))
                item.setCheckState(Qt.CheckState.Unchecked if hidden else Qt.CheckState.Checked)
                item.setForeground(colour(look.theme.muted if greyed or hidden else look.theme.text))
                item.setSizeHint(QSize(0, look.px(23)))
            self.list.setIconSize(QSize(look.px(24), look.px(12)))
            self.list.setFixedHeight(min(len(rows), _ROWS_IN_VIEW) * look.px(23) + 2)
        self.list.setCurrentRow(selected.place if selected else -1)
        self.list.blockSignals(False)

    def _add_menu(self) -> QMenu:
        menu = QMenu(self)
        for place, (group, starts) in enumerate(presets().items()):
            target = menu.addMenu(group) if place else menu
            for title, settings in starts.items():
                target.addAction(title, partial(add_agent, self.session, settings))
            if not place:
                menu.addSeparator()
        menu.addSeparator()
        menu.addAction("Your own agent from a file…", self._choose_file)
        menu.addAction("New agent from the template…", self._copy_template)
        return menu

    def _choose_file(self) -> None:
        if path := ask_what_to_open(self, "Choose an agent to run", _PYTHON):
            add_own_agent(self.session, path)

    def _choose_file_of_selected(self) -> None:
        if entry := self.selected:
            self.choose_file_of(entry.place)

    def choose_file_of(self, place: int) -> None:
        if path := ask_what_to_open(self, "Choose the file to run", _PYTHON):
            add_own_agent(self.session, path, place)

    def _copy_template(self) -> None:
        if path := ask_where_to_save(self, "Save a new agent", "my_agent", _PYTHON):
            try:
                write_safely(path, (ASSETS / "agent_template.py").read_bytes())
            except ExperimentError as fault:
                self.session.refuse(fault)
                return
            add_own_agent(self.session, path)
            self.session.noticed.emit(f"Edit {path} in any editor. It reloads each time you save it.", False)

    def _select(self, place: int) -> None:
        if place >= 0:
            self.session.set("view.agent", place + 1)

    def _tick(self, item: QListWidgetItem) -> None:
        self.session.set(agent_address(self.list.row(item)) / "hidden", item.checkState() != Qt.CheckState.Checked)

    def _start_renaming(self) -> None:
        self.more.set_open(True)
        QTimer.singleShot(30, self, partial(self.area.ensureWidgetVisible, self.name_field))  # once it is laid out
        self.name_field.setFocus()
        self.name_field.selectAll()

    def _rename(self, name: str) -> None:
        if entry := self.selected:
            self.session.set(agent_address(entry.place) / "name", name)

    def _duplicate(self) -> None:
        if entry := self.selected:
            add_agent(self.session, entry.agent.changed(colour=None, hidden=False))

    def _remove(self) -> None:
        if entry := self.selected:
            self.session.edit(partial(without_agent, place=entry.place))
