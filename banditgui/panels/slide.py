"""What stands above and below the page in a presentation: the title, and the question with its sliders and answer."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QLayout, QSizePolicy

from banditgui.panels.lesson import highlighted, rule_taught, unbroken
from banditgui.panels.lesson_walk import LessonWalk
from banditgui.panels.status import JobStatus
from banditgui.panels.transport import StepCounter
from banditgui.scene.rule_view import RuleView
from banditgui.state.lesson_edits import edited_lesson
from banditgui.state.roster import Entry
from banditgui.state.session import Session
from banditgui.widgets.basic import Button, Following, column, holder, label, row, say, scrolling
from banditgui.widgets.form import Form
from banditgui.widgets.markdown import Markdown

_SLIDERS_IN_A_ROW = 3


class _OneRule(RuleView):
    """A slide has room for one of the two: how it learns if it has a step size, and otherwise how it chooses."""

    _entry: Entry | None = None

    def show_entry(self, entry: Entry) -> None:
        if entry == self._entry:
            return
        self._entry = entry
        self.show_agent(entry.agent, entry.style)
        rules = list(self.rules.values())
        self.rules = {entry.label: rules[-1 if getattr(entry.agent, "step_size", None) else 0]}
        self.updateGeometry()


class _Band(Following):
    """As tall as its words, so that the page gives way. Only past `share` of the window's height does it scroll."""

    def __init__(self, session: Session, walk: LessonWalk, content: QLayout, share: float) -> None:
        super().__init__(session, session.changed, session.redrawn, session.restyled, walk.answer_toggled)
        self.walk, self._content, self._share = walk, content, share
        self.area = scrolling(content)
        content.parentWidget().installEventFilter(self)  # type: ignore[union-attr]
        self.area.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setLayout(column(self.area))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.hide()

    def sizeHint(self) -> QSize:
        content = self._content
        wanted = content.heightForWidth(self.width()) if content.hasHeightForWidth() else content.sizeHint().height()
        most = round(self._share * self.window().height())
        # A bar that came and went would rewrap the words, and so change the height that called for it.
        policy = Qt.ScrollBarPolicy.ScrollBarAlwaysOn if wanted > most else Qt.ScrollBarPolicy.ScrollBarAlwaysOff
        self.area.setVerticalScrollBarPolicy(policy)
        return QSize(0, max(self.minimumHeight(), min(wanted, most)))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.updateGeometry()
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.updateGeometry()


class SlideHead(_Band):
    def __init__(self, session: Session, walk: LessonWalk) -> None:
        self.title, self.stage = label(role="slide-title"), label(role="slide-stage")
        self.stage.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.title.setMinimumWidth(1)
        self.notes = Markdown("Notes", role="slide-notes")
        self.counter = StepCounter(session, quiet=True)
        self.status = JobStatus(session, lambda: self.width() // 4)
        line = row(self.title, (self.stage, 1), self.status, self.counter, spacing=18)
        super().__init__(session, walk, column(line, self.notes, spacing=0), 0.25)

    def refresh(self) -> None:
        session, document = self.session, self.session.document
        experiment, stages = session.experiment, document.whole.lesson.stages
        self.title.setText(" ".join(experiment.title[:200].split()))
        self.title.setMinimumHeight(self.status.stop_button.sizeHint().height())  # so that a job moves nothing
        stage = f"{document.stage + 1}/{len(stages)} · {stages[document.stage].label[:100]}" if stages else ""
        edited = "(edited)" if edited_lesson(document) else ""
        self.stage.setText(" ".join(f"{stage} {edited}".split()))
        self.setMinimumHeight(session.look.px(50))  # so that the floating controls cover none of the page
        self.notes.show_source(unbroken(experiment.notes))


class SlideFoot(_Band):
    def __init__(self, session: Session, walk: LessonWalk) -> None:
        self.question = label(role="slide-question", wrap=True)
        self.rule = _OneRule(session)
        self.form = Form(session, with_help=False)
        self.answer = Markdown("Answer", role="slide-answer")
        self._answer_box = holder(column(self.answer, margin=10), "answer")
        self._rule_box = holder(column(self.rule, margin=6), "card")
        line = row((self.question, 1), self.form, self._rule_box, spacing=28)
        for part in (self.form, self._rule_box):
            line.setAlignment(part, Qt.AlignmentFlag.AlignVCenter)
        super().__init__(session, walk, column(line, self._answer_box, spacing=8), 0.6)

    def refresh(self) -> None:
        session, lesson = self.session, self.session.experiment.lesson
        fields, answer = highlighted(session), lesson.answer if self.walk.answer_shown else ""
        say(self.question, unbroken(lesson.question[:20_000]))
        across = len(fields) <= _SLIDERS_IN_A_ROW
        self.form.run(QBoxLayout.Direction.LeftToRight if across else QBoxLayout.Direction.TopToBottom)
        self.form.setFixedWidth(min(session.look.px(200) * (len(fields) if across else 1), self.window().width() // 2))
        self.form.show_fields(fields)
        if entry := rule_taught(session) if len(fields) < _SLIDERS_IN_A_ROW else None:  # the question needs the room
            self.rule.show_entry(entry)
        self._rule_box.setVisible(entry is not None)
        self.rule.setFixedWidth(min(session.look.px(270), self.window().width() // 4))
        self.answer.show_source(unbroken(answer))
        self._answer_box.setVisible(bool(answer))


class SlideButtons(Following):
    """A remote's buttons, among the floating controls, for a teacher who has only a mouse."""

    def __init__(self, session: Session, walk: LessonWalk, turn: Callable[[int], None]) -> None:
        super().__init__(session, session.changed, walk.answer_toggled)
        self._walk = walk
        self.back_button = Button(action=partial(turn, -1), tip="Back (Page Up)", glyph="previous")
        self.answer_button = Button("Answer", walk.toggle_answer, tip="Show or hide the answer (A)")
        self.answer_button.setCheckable(True)
        self.next_button = Button(action=partial(turn, 1), tip="Forward (Page Down)", glyph="next")
        self.setLayout(row(self.back_button, self.answer_button, self.next_button, spacing=2))
        self.hide()

    def refresh(self) -> None:
        self.answer_button.setVisible(bool(self.session.experiment.lesson.answer))
        self.answer_button.setChecked(self._walk.answer_shown)
