"""The way through a lesson, which its panel and its slide share: the answer, the stages, and the next lesson."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from banditgui.state.gallery import gallery
from banditgui.state.session import Session


class LessonWalk(QObject):
    answer_toggled = Signal()

    def __init__(self, session: Session, open_lesson: Callable[[int], None]) -> None:
        super().__init__(session)
        self._session, self._open_lesson = session, open_lesson
        self.answer_shown = False
        session.document.opened.connect(self.hide_answer)

    @property
    def place_in_words(self) -> str:
        place = self._session.document.origin.lesson
        return "" if place is None else f"Lesson {place + 1} of {len(gallery())}"

    def toggle_answer(self) -> None:
        self.answer_shown = not self.answer_shown
        self.answer_toggled.emit()

    def hide_answer(self) -> bool:
        """Returns whether it was on show."""
        if shown := self.answer_shown:
            self.toggle_answer()
        return shown

    def turn_lesson(self, change: int) -> None:
        place = self._session.document.origin.lesson
        place = 0 if place is None else place + change
        if 0 <= place < len(gallery()):
            self._open_lesson(place)

    def turn(self, change: int) -> bool:
        """Forwards: a stage's own answer, the next stage, the lesson's answer, the next lesson."""
        document = self._session.document
        stages, lesson = document.whole.lesson.stages, document.origin.lesson
        has_next = 0 <= document.stage + change < len(stages)
        answer = stages[document.stage].answer if has_next else document.experiment.lesson.answer
        if change > 0 and answer and not self.answer_shown:
            playhead = self._session.playhead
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
