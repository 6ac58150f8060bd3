"""The column beside the pages: the editors of the agents and the bandit, and the lesson."""

from collections.abc import Callable

from PySide6.QtWidgets import QStackedWidget

from banditgui.panels.agents import AgentsPanel
from banditgui.panels.bandit import BanditPanel
from banditgui.panels.lesson import LessonPanel, has_lesson, highlighted
from banditgui.panels.lesson_walk import LessonWalk
from banditgui.panels.notes_dialog import NotesDialog
from banditgui.panels.violins import ViolinPanel
from banditgui.state.session import Session
from banditgui.widgets.basic import Combo, Following, column, holder, label, row, tab_bar


class Sidebar(Following):
    def __init__(self, session: Session, open_lesson: Callable[[int], None]) -> None:
        super().__init__(session, session.changed, session.restyled, session.document.opened)
        self.violins = ViolinPanel(session)
        self.agents, self.bandit = AgentsPanel(session), BanditPanel(session)
        self.walk = LessonWalk(session, open_lesson)
        self.lesson = LessonPanel(session, self.walk, self.edit_notes)
        self.tabs = tab_bar("Editors", ("Agents", "Bandit", "Lesson"))
        self._stack = QStackedWidget()
        for panel in (self.agents, self.bandit, self.lesson):
            self._stack.addWidget(panel)
        self.tabs.currentChanged.connect(self._refresh_if_shown)
        self.scope_combo = Combo("Which stages an edit changes", self._pick_scope)
        self._scope = holder(row(label("Edits change", "muted"), (self.scope_combo, 1), margin=6))
        self._origin: object = None
        parts = (self.tabs, self._scope, (self.violins, 1), (self._stack, 2))
        self.setLayout(column(holder(column(*parts, margin=1, spacing=0), "card")))
        session.document.opened.connect(self._show_lesson_if_any)

    def edit_notes(self) -> None:
        NotesDialog(self.session, self.window()).open()

    def refresh(self) -> None:
        self._stack.setCurrentIndex(self.tabs.currentIndex())
        self.violins.setVisible(self._stack.currentWidget() is self.bandit and self.session.exhibit.bandit is not None)
        document = self.session.document
        count = len(document.whole.lesson.stages)
        self.scope_combo.offer({False: f"only stage {document.stage + 1} of {count}", True: "all the stages"})
        self.scope_combo.show_value(document.all_stages)
        editable = self._stack.currentWidget() is not self.lesson or bool(highlighted(self.session))
        self._scope.setVisible(count > 1 and editable)

    def _pick_scope(self, all_stages: bool) -> None:
        self.session.document.all_stages = all_stages

    def _show_lesson_if_any(self) -> None:
        document, lesson_tab = self.session.document, self._stack.indexOf(self.lesson)
        if document.files_opened != self._origin:  # and not merely another stage
            self._origin = document.files_opened
            if has_lesson(document.experiment) or self.tabs.currentIndex() == lesson_tab:
                self.tabs.setCurrentIndex(lesson_tab if has_lesson(document.experiment) else 0)
