"""The lesson beside the plots: its question, its highlighted settings, its stages and its hidden answer."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer

from banditgui.panels.lesson_walk import LessonWalk
from banditgui.scene.rule_view import RuleView
from banditgui.state.gallery import gallery
from banditgui.state.lesson_edits import edited_lesson, reset_lesson
from banditgui.state.roster import Entry
from banditgui.state.session import Session
from banditgui.widgets.basic import STRETCH, Button, Combo, Following, column, holder, label, row, say, scrolling
from banditgui.widgets.form import Form
from banditgui.widgets.markdown import Markdown
from banditgui.widgets.painted import Heading
from core.spec.address import Address
from core.spec.edits import setting_at
from core.spec.experiment import Experiment
from core.spec.settings import Setting


def has_lesson(experiment: Experiment) -> bool:
    lesson = experiment.lesson
    return bool(experiment.notes or lesson.question or lesson.answer or lesson.highlight or lesson.stages)


def unbroken(text: str) -> str:
    """Keeps "ε = 0.1" on one line."""
    return text.replace(" = ", "\u00a0=\u00a0")


def highlighted(session: Session) -> dict[Address, Setting]:
    experiment, fields = session.experiment, {}
    for address in map(Address.of, experiment.lesson.highlight):
        if (setting := setting_at(experiment, address)) and (session.exhibit.bandit or address.head != "bandit"):
            fields[address] = setting
    return fields


def rule_taught(session: Session) -> Entry | None:
    """Whose rule to show beside a lesson. The scene and the details show their own, and a game has none."""
    wanted = has_lesson(session.experiment) and session.view.page not in ("scene", "details", "play")
    return session.exhibit.chosen if wanted else None


class LessonPanel(Following):
    def __init__(self, session: Session, walk: LessonWalk, edit_notes: Callable[[], None]) -> None:
        super().__init__(session, session.changed, session.redrawn, session.restyled)
        self._walk = walk
        self.rule, self.rule_owner = RuleView(session), Heading(session)
        self._rule_box = holder(column(self.rule_owner, self.rule, margin=8, spacing=4), "inset")
        self.title, self.question = label(role="title", wrap=True), label(role="question", wrap=True)
        self.notes, self.answer = Markdown("Notes"), Markdown("Answer")
        self.stage_combo = Combo(
            "Stage", session.document.go_to_stage, tip="The stages of this lesson (Page Down and Page Up)"
        )
        self.form = Form(session, with_help=False)
        self.answer_button = Button("Show the answer", walk.toggle_answer, tip="Show or hide the answer (A)")
        self._empty = label(
            "Open a lesson with the Lessons button, or write your own notes and question here.", "muted", wrap=True
        )
        self.edit_button = Button("Edit…", edit_notes, tip="Edit the title, notes, question and answer")
        self.reset_button = Button(
            "Reset lesson",
            partial(reset_lesson, session.document),
            tip="Your edits to this lesson are kept until you drop them",
        )
        self.previous_button = Button(action=lambda: walk.turn_lesson(-1), tip="Previous lesson", glyph="previous")
        self.next_button = Button(action=lambda: walk.turn_lesson(1), tip="Next lesson", glyph="next")
        self._place = label(role="muted")
        self._answer_box = holder(column(self.answer, margin=8), "answer")
        parts = (self.title, self.stage_combo, self.notes, self.question, self.form, self._answer_box, self._empty)
        self.area = scrolling(column(*parts, STRETCH, self._rule_box, margin=10, spacing=12))
        foot = column(
            row((self.answer_button, 1), self.reset_button),
            row(self.previous_button, self._place, self.next_button, STRETCH, self.edit_button),
            spacing=4,
        )
        foot.setContentsMargins(8, 0, 8, 6)
        self.setLayout(column((self.area, 1), foot, spacing=2))
        walk.answer_toggled.connect(self._follow_answer)

    def refresh(self) -> None:
        session, experiment, answered = self.session, self.session.experiment, self._walk.answer_shown
        lesson, place = experiment.lesson, session.document.origin.lesson
        say(self.title, experiment.title[:200])
        say(self.question, unbroken(lesson.question[:20_000]))
        self.notes.show_source(unbroken(experiment.notes))
        if entry := rule_taught(session):
            self.rule_owner.show_agent(entry.label, entry.short, entry.style)
            self.rule.show_agent(entry.agent, entry.style)
        self._rule_box.setVisible(entry is not None)
        self.answer.show_source(unbroken(lesson.answer) if answered else "")
        self._answer_box.setVisible(answered and bool(lesson.answer))
        self.answer_button.setVisible(bool(lesson.answer))
        self.answer_button.setText("Hide the answer" if answered else "Show the answer")
        count = len(lesson.stages)
        self.stage_combo.offer(
            {index: f"{index + 1}/{count}  {stage.label}" for index, stage in enumerate(lesson.stages)}
        )
        self.stage_combo.show_value(session.document.stage)
        self.stage_combo.setVisible(count > 0)
        self.form.show_fields(highlighted(session))
        self._empty.setVisible(not has_lesson(experiment))
        self.reset_button.setVisible(edited_lesson(session.document) is not None)
        say(self._place, self._walk.place_in_words)
        for button, end in ((self.previous_button, 0), (self.next_button, len(gallery()) - 1)):
            button.setVisible(place is not None)
            button.setEnabled(place != end)

    def _follow_answer(self) -> None:
        self._refresh_if_shown()
        QTimer.singleShot(30, self, self._scroll_to_answer)

    def _scroll_to_answer(self) -> None:
        box = self._answer_box
        foot_in_view = box.geometry().bottom() + 10 - self.area.viewport().height()
        self.area.verticalScrollBar().setValue(min(box.y(), foot_in_view) if self._walk.answer_shown else 0)
