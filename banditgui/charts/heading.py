"""The title and the caption above a chart, or the message that stands in its place."""

import html

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QTextOption
from PySide6.QtWidgets import QGraphicsTextItem

from banditgui.figures.thinning import Drawing
from banditgui.theme.look import Look
from banditgui.theme.qt import colour, elided, font, text_width
from core.text import printable


class ChartHeading:
    def __init__(self) -> None:
        self.title, self.caption, self.legend = QGraphicsTextItem(), QGraphicsTextItem(), QGraphicsTextItem()

    def write(self, drawing: Drawing, look: Look, chart: QSize, *, with_hint: bool) -> float:
        """Returns where it ends."""
        figure, pad = drawing.figure, look.px(8)
        width = chart.width() - 2 * pad
        title = elided(figure.title, width, look.size, True)
        top = pad / 2 + _fill(self.title, title, width, look.size, look.theme.text, bold=True)
        self.title.setPos(pad, pad / 2)
        if figure.message:
            height = _fill(self.caption, figure.message, width, look.size, look.theme.muted, centred=True)
            top = max(top, (chart.height() - height) / 2)
        else:
            caption = f"{figure.caption}; {figure.hint}" if figure.hint and with_hint else figure.caption
            caption = _fitted_caption(caption, drawing.key, width, look)
            height = _fill(self.caption, caption, width, look.small, look.theme.muted)
        self.caption.setPos(pad, top)
        top += height
        self.legend.setVisible(bool(figure.legend and figure.caption))  # with no caption, it is not alone
        if not self.legend.isVisible():
            return top
        _fill(self.legend, "", width, look.small, look.theme.text)
        names = ((ink, html.escape(printable(name[:60])).replace(" ", "&nbsp;")) for ink, name in figure.legend)
        self.legend.setHtml(
            "&nbsp;&nbsp; ".join(f'<span style="color: {ink}">■</span>&nbsp;{name}' for ink, name in names)
        )
        self.legend.setPos(pad, top)
        return top + self.legend.boundingRect().height()


def _fill(
    item: QGraphicsTextItem, text: str, width: int, size: int, ink: str, *, bold: bool = False, centred: bool = False
) -> float:
    """Returns its height."""
    item.document().setDocumentMargin(0)
    item.document().setDefaultTextOption(
        QTextOption(Qt.AlignmentFlag.AlignHCenter if centred else Qt.AlignmentFlag.AlignLeft)
    )
    item.setFont(font(size, bold))
    item.setDefaultTextColor(colour(ink))
    item.setPlainText("\n".join(map(printable, text.split("\n"))))
    item.setTextWidth(width + 2)
    return item.boundingRect().height() if text else 0


def _fitted_caption(caption: str, key: str, width: float, look: Look) -> str:
    """On one line if it can be, if need be in fewer words."""
    short_key = (
        key.replace("their range", "range")
        .replace("95% interval", "95%")
        .replace("Their range is off the", "Range off")
    )
    wordings = [(caption, key), (caption.removeprefix("Mean of "), short_key)]
    lines = [". ".join(filter(None, parts)) for parts in wordings]
    return next(
        (line for line in lines if text_width(line, look.small) < width), "\n".join(filter(None, (caption, short_key)))
    )
