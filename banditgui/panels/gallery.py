"""The gallery: every lesson as a card with its picture and its question, chapter by chapter."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QRectF, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QPainter, QPainterPath, QPaintEvent, QPen, QPixmap, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QAbstractButton, QDialog, QGridLayout, QWidget

from banditgui.state.gallery import Listing, gallery
from banditgui.state.session import Session
from banditgui.theme.look import Look
from banditgui.theme.qt import colour, font, metrics
from banditgui.widgets.basic import STRETCH, Button, column, explain, label, row, scrolling
from banditgui.widgets.painted import write

_MARGIN, _GAP = 22, 14
_ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}


class LessonCard(QAbstractButton):
    def __init__(self, look: Look, place: int, listing: Listing, is_open: bool) -> None:
        super().__init__()
        self.listing, self._look, self._is_open = listing, look, is_open
        self._number, self._question = str(place + 1), listing.question.replace(" = ", "\u00a0=\u00a0")
        self._picture, self._scaled = QPixmap(listing.thumbnail(colour(look.theme.paper).lightness() < 128)), QPixmap()
        self._pad = look.px(10)
        explain(self, f"Lesson {place + 1}: {listing.title}", listing.question)
        self.setToolTip("")  # the card says it all
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def height_at(self, width: int) -> int:
        room = QRectF(0, 0, width - 2 * self._pad, 1e4)
        words = metrics(self._look.size).boundingRect(room, Qt.TextFlag.TextWordWrap, self._question)
        return math.ceil(width / 2 + self._look.px(32) + words.height() + self._pad)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.click()
        else:
            self.window().keyPressEvent(event)  # past the scroll area, which would take the arrows

    def paintEvent(self, event: QPaintEvent) -> None:
        look, theme, pad = self._look, self._look.theme, self._pad
        whole, outline = QRectF(self.rect()).adjusted(1, 1, -1, -1), QPainterPath()
        outline.addRoundedRect(whole, 9, 9)
        picture = QRectF(0, 0, self.width(), self.width() // 2)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(outline, colour(theme.paper))
            self._paint_picture(painter, picture.adjusted(8, 8, -8, 0))
            line = QRectF(pad, picture.bottom() + look.px(7), self.width() - 2 * pad, look.px(22))
            write(painter, line, self._number, theme.accent, look.size + 1, bold=True)
            line.setLeft(pad + metrics(look.size + 1, True).horizontalAdvance(self._number) + look.px(7))
            ink = theme.accent if self._is_open else theme.text
            write(painter, line, self.listing.title, ink, look.size + 1, bold=True)
            painter.setFont(font(look.size))
            painter.setPen(colour(theme.muted))
            words = QRectF(pad, picture.bottom() + look.px(32), self.width() - 2 * pad, self.height())
            painter.drawText(words, Qt.TextFlag.TextWordWrap, self._question)
            lit = self.hasFocus() or self.underMouse()
            painter.strokePath(
                outline, QPen(colour(theme.accent if lit else theme.edge), 2.5 if self.hasFocus() else 1)
            )

    def _paint_picture(self, painter: QPainter, rect: QRectF) -> None:
        size = rect.size().toSize() * self.devicePixelRatioF()
        if self._scaled.size() != size and not self._picture.isNull():
            self._scaled = self._picture.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
        painter.drawPixmap(rect.toRect(), self._scaled)


class Gallery(QDialog):
    def __init__(self, session: Session, open_lesson: Callable[[int], None], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Lessons")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._look, self._open_lesson, self._first = session.look, open_lesson, session.document.origin.lesson
        self.cards: list[LessonCard] = []
        self._chapters: dict[str, tuple[QGridLayout, list[LessonCard]]] = {}
        self._shape = (0, 0)
        body = column(spacing=10)
        body.setContentsMargins(_MARGIN, 4, 0, _MARGIN)
        for place, listing in enumerate(gallery()):
            if listing.chapter not in self._chapters:
                grid = QGridLayout()
                grid.setSpacing(_GAP)
                grid.setAlignment(Qt.AlignmentFlag.AlignLeft)
                body.addSpacing(10 if place else 0)
                body.addWidget(label(listing.chapter, "title"))
                body.addLayout(grid)
                self._chapters[listing.chapter] = (grid, [])
            card = LessonCard(session.look, place, listing, place == self._first)
            card.clicked.connect(partial(self._choose, place))
            self.cards.append(card)
            self._chapters[listing.chapter][1].append(card)
        body.addStretch(1)
        self.area = scrolling(body)
        hint = label("Each asks one question, and hides its answer until you want it.", "muted")
        head = row(label("Lessons", "slide-title"), hint, STRETCH, Button("Close", self.close), spacing=16)
        head.setContentsMargins(_MARGIN, 12, _MARGIN, 0)
        self.setLayout(column(head, (self.area, 1)))
        self.setMinimumSize(640, 420)
        self.resize(round(parent.width() * 0.94), round(parent.height() * 0.9))
        self._arrange()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        first = self.cards[self._first or 0]
        first.setFocus()
        QTimer.singleShot(0, self, partial(self._go_to, first))  # once the cards have their places

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, card = Qt.Key(event.key()), self.focusWidget()
        if key in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self._go_to(self.cards[0 if key == Qt.Key.Key_Home else -1])
        elif key in _ARROWS and isinstance(card, LessonCard):
            self._go_to(self._beside(card, *_ARROWS[key]))
        elif key in (Qt.Key.Key_PageDown, Qt.Key.Key_PageUp) and isinstance(card, LessonCard):
            starts = [cards[0] for _, cards in self._chapters.values()]
            chapter = list(self._chapters).index(card.listing.chapter) + (1 if key == Qt.Key.Key_PageDown else -1)
            self._go_to(starts[max(0, min(chapter, len(starts) - 1))])
        else:
            super().keyPressEvent(event)

    def _beside(self, card: LessonCard, across: int, down: int) -> LessonCard:
        if across:
            return self.cards[max(0, min(self.cards.index(card) + across, len(self.cards) - 1))]
        beyond = [each for each in self.cards if (each.y() - card.y()) * down > 0]
        return min(beyond, key=lambda each: (abs(each.y() - card.y()), abs(each.x() - card.x())), default=card)

    def _go_to(self, card: LessonCard) -> None:
        card.setFocus()
        middle = card.pos() + QPoint(0, card.height() // 2)
        self.area.ensureVisible(0, middle.y(), 0, card.height() // 2 + self._look.px(44))  # with its chapter's name

    def _arrange(self) -> None:
        room = self.width() - 2 * _MARGIN + _GAP
        longest = max(len(cards) for _, cards in self._chapters.values())
        columns = max(2, min(room // (self._look.px(230) + _GAP), longest))
        width = room // columns - _GAP
        if (columns, width) == self._shape:
            return
        self._shape = (columns, width)
        for grid, cards in self._chapters.values():
            height = max(card.height_at(width) for card in cards)
            for place, card in enumerate(cards):
                card.setFixedSize(width, height)
                grid.removeWidget(card)
                grid.addWidget(card, *divmod(place, columns))

    def _choose(self, place: int) -> None:
        open_lesson = self._open_lesson
        self.accept()  # first, since opening may ask about unsaved work
        open_lesson(place)
