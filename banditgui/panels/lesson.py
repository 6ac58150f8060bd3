"""The lesson beside the plots: its question, its highlighted settings, its stages and its hidden answer."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer

from banditgui.state.gallery import gallery
from banditgui.state.lesson_edits import edited_lesson, reset_lesson
from banditgui.state.session import Session
from banditgui.widgets.basic import STRETCH, Button, Combo, Following, column, label, row, say, scrolling
from banditgui.widgets.form import Form
from banditgui.widgets.markdown import Markdown
from core.spec.address import Address
from core.spec.edits import setting_at
from core.spec.experiment import Experiment
from core.spec.settings import Setting


def has_lesson(experiment: Experiment) -> bool:
    lesson = experiment.lesson
    return bool(experiment.notes or lesson.question or lesson.answer or lesson.highlight or lesson.stages)


def _unbroken(text: str) -> str:
    """Keeps "ε = 0.1" on one line."""
    return text.replace(" = ", "\u00a0=\u00a0")


class LessonPanel(Following):
    def __init__(self, session: Session, open_lesson: Callable[[int], None], edit_notes: Callable[[], None]) -> None:
        super().__init__(session, session.changed, session.restyled)
        self._open_lesson = open_lesson
        self._answer_shown = False
        self.title, self.question = label(role="title", wrap=True), label(role="heading", wrap=True)
        self.notes, self.answer = Markdown("Notes"), Markdown("Answer")
        self.stage_combo = Combo(
            "Stage", session.document.go_to_stage, tip="The stages of this lesson (Page Down and Page Up)"
        )
        self.form = Form(session, with_help=False)
        self.answer_button = Button("Show the answer", self.toggle_answer, tip="Show or hide the answer (A)")
        self._empty = label(
            "Open a lesson from the Lessons menu, or write your own notes and question here.", "muted", wrap=True
        )
        self.edit_button = Button("Edit…", edit_notes, tip="Edit the title, notes, question and answer")
        self.reset_button = Button(
            "Reset lesson",
            partial(reset_lesson, session.document),
            tip="Your edits to this lesson are kept until you drop them",
        )
        self.previous_button = Button(action=lambda: self.turn_lesson(-1), tip="Previous lesson", glyph="previous")
        self.next_button = Button(action=lambda: self.turn_lesson(1), tip="Next lesson", glyph="next")
        self._place = label(role="muted")
        parts = (self.title, self.stage_combo, self.notes, self.question, self.form, self.answer, self._empty)
        self.area = scrolling(column(*parts, STRETCH, margin=8, spacing=8))
        foot = column(
            row((self.answer_button, 1), self.reset_button),
            row(self.previous_button, self._place, self.next_button, STRETCH, self.edit_button),
            spacing=4,
        )
        foot.setContentsMargins(8, 0, 8, 6)
        self.setLayout(column((self.area, 1), foot, spacing=2))
        session.document.opened.connect(self._hide_answer)

    def toggle_answer(self) -> None:
        self._answer_shown = not self._answer_shown
        self.refresh()
        QTimer.singleShot(30, self, self._scroll_to_answer)

    def turn_lesson(self, change: int) -> None:
        place = self.session.document.origin.lesson
        place = 0 if place is None else place + change
        if 0 <= place < len(gallery()):
            self._open_lesson(place)

    def turn_back_from_answer(self) -> bool:
        if shown := self._answer_shown:
            self.toggle_answer()
        return shown

    def turn(self, change: int) -> bool:
        """Forwards: a stage's own answer, the next stage, the lesson's answer, the next lesson."""
        document = self.session.document
        stages, lesson = document.whole.lesson.stages, document.origin.lesson
        has_next = 0 <= document.stage + change < len(stages)
        answer = stages[document.stage].answer if has_next else self.session.experiment.lesson.answer
        if change > 0 and answer and not self._answer_shown:
            playhead = self.session.playhead
            if playhead.playing:  # the answer speaks of the whole run
                playhead.finish()
            self.toggle_answer()
        elif has_next:
            document.go_to_stage(document.stage + change)
        elif lesson is not None:
            self.turn_lesson(change)
            if change < 0 and document.origin.lesson != lesson and document.whole.lesson.stages:
                document.go_to_stage(len(document.whole.lesson.stages) - 1)
        else:
            return False
        return True

    def refresh(self) -> None:
        session, experiment = self.session, self.session.experiment
        lesson, place, presenting = experiment.lesson, session.document.origin.lesson, session.look.presenting
        say(self.title, experiment.title[:200])
        say(self.question, _unbroken(lesson.question[:20_000]))
        for words in (self.question, self.notes, self.answer):
            words.setStyleSheet(f"font-size: {session.look.large}px;" if presenting else "")
        # On a projector the answer needs the room that the introduction had.
        self.notes.show_source("" if self._answer_shown and presenting else _unbroken(experiment.notes))
        self.answer.show_source(_unbroken(lesson.answer) if self._answer_shown else "")
        self.answer_button.setVisible(bool(lesson.answer))
        self.answer_button.setText("Hide the answer" if self._answer_shown else "Show the answer")
        count = len(lesson.stages)
        self.stage_combo.offer(
            {index: f"{index + 1}/{count}  {stage.label}" for index, stage in enumerate(lesson.stages)}
        )
        self.stage_combo.show_value(session.document.stage)
        self.stage_combo.setVisible(count > 0)
        self.form.show_fields(self._highlighted())
        self._empty.setVisible(not has_lesson(experiment))
        self.edit_button.setVisible(not presenting)
        self.reset_button.setVisible(edited_lesson(session.document) is not None)
        say(self._place, "" if place is None else f"Lesson {place + 1} of {len(gallery())}")
        for button, end in ((self.previous_button, 0), (self.next_button, len(gallery()) - 1)):
            button.setVisible(place is not None)
            button.setEnabled(place != end)

    def _highlighted(self) -> dict[Address, Setting]:
        experiment, fields = self.session.experiment, {}
        for address in map(Address.of, experiment.lesson.highlight):
            if (setting := setting_at(experiment, address)) and (
                self.session.exhibit.bandit or address.head != "bandit"
            ):
                fields[address] = setting
        return fields

    def _hide_answer(self) -> None:
        self._answer_shown = False
        self._refresh_if_shown()

    def _scroll_to_answer(self) -> None:
        self.area.verticalScrollBar().setValue(self.answer.y() if self._answer_shown else 0)
