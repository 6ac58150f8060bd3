"""Small widgets that paint themselves, because they change at every frame and must not move the layout."""

from collections.abc import Sequence

from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPaintEvent, QPixmap, QResizeEvent, QTransform
from PySide6.QtWidgets import QSizePolicy, QWidget

from banditgui.state.session import Session
from banditgui.theme.look import MARKER_SCALES, Look, Pen
from banditgui.theme.qt import colour, elided, font, metrics, qpen, text_width
from banditgui.widgets.basic import explain

_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def write(
    painter: QPainter, rect: QRectF, text: str, ink: str, size: int, *, bold: bool = False, align: int = _LEFT
) -> None:
    painter.setFont(font(size, bold))
    painter.setPen(colour(ink))
    painter.drawText(rect, align, elided(text, round(rect.width()), size, bold))


def draw_swatch(painter: QPainter, look: Look, pen: Pen, rect: QRectF) -> None:
    """A sample of an agent's line, with its marker."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(qpen(pen, look))
    painter.drawLine(QPointF(rect.left(), rect.center().y()), QPointF(rect.right(), rect.center().y()))
    if pen.marker:
        size = look.px(8 * MARKER_SCALES.get(pen.marker, 1))
        place = QTransform(size, 0, 0, size, rect.center().x(), rect.center().y())
        painter.fillPath(place.map(Symbols[pen.marker]), colour(pen.colour, pen.opacity))


def swatch_icon(look: Look, pen: Pen) -> QIcon:
    pixmap = QPixmap(2 * look.px(24), 2 * look.px(12))
    pixmap.setDevicePixelRatio(2)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        draw_swatch(painter, look, pen, QRectF(0, 0, look.px(24), look.px(12)))
    made = QIcon(pixmap)
    made.addPixmap(pixmap, QIcon.Mode.Selected)
    return made


class Painted(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        session.restyled.connect(self.updateGeometry)

    def paint(self, painter: QPainter, look: Look, rect: QRectF) -> None:
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint(painter, self.session.look, QRectF(self.rect()))


class Caption(Painted):
    """One line of small text, cut short where it does not fit."""

    text = ""

    def set_text(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.setAccessibleName(text)
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, round(metrics(self.session.look.small).height()) + 1)

    def paint(self, painter: QPainter, look: Look, rect: QRectF) -> None:
        fits = text_width(self.text, look.small) <= rect.width()
        write(painter, rect, self.text if fits else self.text.removeprefix("Mean of "), look.theme.muted, look.small)


class Heading(Painted):
    """An agent's line sample and name."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.text = self._short = self.note = ""
        self._style: int | None = None

    def show_agent(self, text: str, short: str, style: int | None) -> None:
        self.text, self._short, self._style = text, short, style
        explain(self, text)
        self.update()

    def set_note(self, note: str) -> None:
        """It stands at the right, in small type."""
        if note != self.note:
            self.note = note
            self.setAccessibleDescription(note)
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, round(metrics(self.session.look.size).height()) + 2)

    def paint(self, painter: QPainter, look: Look, rect: QRectF) -> None:
        if self._style is not None:
            draw_swatch(painter, look, look.agent_pen(self._style), QRectF(0, 0, look.px(24), rect.height()))
            rect = rect.adjusted(look.px(30), 0, 0, 0)
        write(painter, rect, self.note, look.theme.muted, look.small, align=RIGHT)
        rect = rect.adjusted(0, 0, -text_width(self.note, look.small) - 4, 0)
        fits = metrics(look.size, True).horizontalAdvance(self.text[:200]) <= rect.width()
        write(painter, rect, self.text if fits else self._short, look.theme.text, look.size, bold=True)


class Legend(Painted):
    """Line samples and names, flowing over as many rows as they need, up to three."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.items: Sequence[tuple[Pen | None, str]] = ()

    def set_items(self, items: Sequence[tuple[Pen | None, str]]) -> None:
        if items != self.items:
            self.items = items
            self.setAccessibleName("Legend: " + "; ".join(text for _, text in items))
            self.updateGeometry()
            self.update()

    def _places(self) -> list[QRectF]:
        look, width = self.session.look, max(self.width(), 200)
        line, x, y, places = metrics(look.small).height() + 2, 0.0, 0.0, []
        for pen, text in self.items:
            needs = look.px(42 if pen else 12) + min(metrics(look.small).horizontalAdvance(text[:80]), look.px(240))
            if x and x + needs > width:
                x, y = 0, y + line
            places.append(QRectF(x, y, needs, line))
            x += needs
        return [place for place in places if place.top() < 2.5 * line]

    def sizeHint(self) -> QSize:
        return QSize(0, round(max((place.bottom() for place in self._places()), default=0)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.updateGeometry()

    def paint(self, painter: QPainter, look: Look, rect: QRectF) -> None:
        places, items = self._places(), list(self.items)
        if len(places) < len(items):
            items[len(places) - 1] = (None, f"+{len(items) - len(places) + 1} more")
        for (pen, text), place in zip(items, places, strict=False):
            if pen:
                draw_swatch(painter, look, pen, QRectF(place.left() + 2, place.top(), look.px(24), place.height()))
            ink = look.theme.text if pen else look.theme.muted
            write(painter, place.adjusted(look.px(31 if pen else 2), 0, 0, 0), text, ink, look.small)
