"""Shows a teacher's notes. HTML in them stays text, and nothing is fetched for them."""

import math
import re
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QImage, QResizeEvent, QTextBlockFormat, QTextCursor, QTextDocument
from PySide6.QtWidgets import QFrame, QSizePolicy, QTextBrowser

_DIALECT = QTextDocument.MarkdownFeature.MarkdownDialectGitHub | QTextDocument.MarkdownFeature.MarkdownNoHTML
_MOST_CHARACTERS = 20_000
_CUT = "…\n\n*The rest is too long to show here.*"
# Code, a web address or an escape, which stay as they are; or marks between two operands, as in 2*3*4 or (a)**(b).
_ARITHMETIC = re.compile(r"(`+)[\s\S]*?\1|https?://\S+|\\.|(?<=[^\W_]|[)\]])(\*\*?|~)(?=[-−]?[^\W_]|[(\[√]|\.\d)")


def set_markdown(document: QTextDocument, source: str) -> None:
    def literal(found: re.Match[str]) -> str:
        return "".join(f"\\{mark}" for mark in found[2]) if found[2] else found[0]

    document.setMarkdown(_ARITHMETIC.sub(literal, source), _DIALECT)


class Markdown(QTextBrowser):
    """As tall as its text, for use in a scrolling panel."""

    def __init__(self, name: str, role: str = "words") -> None:
        super().__init__(openLinks=False)
        self.setProperty("role", role)
        self._source = ""
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setAcceptDrops(False)
        self.document().setDocumentMargin(0)
        self.document().documentLayout().documentSizeChanged.connect(self.updateGeometry)

    def show_source(self, source: str) -> None:
        if source != self._source:
            self._source = source
            set_markdown(
                self.document(), source if len(source) <= _MOST_CHARACTERS else source[:_MOST_CHARACTERS] + _CUT
            )
            spacing, everything = QTextBlockFormat(), QTextCursor(self.document())
            spacing.setTopMargin(0)
            spacing.setBottomMargin(8)
            everything.select(QTextCursor.SelectionType.Document)
            everything.mergeBlockFormat(spacing)
        self.setVisible(bool(source))

    def loadResource(self, kind: int, name: Any) -> Any:
        blank = QImage(1, 1, QImage.Format.Format_ARGB32)
        blank.fill(QColor(0, 0, 0, 0))
        return blank

    def sizeHint(self) -> QSize:
        return QSize(0, math.ceil(self.document().size().height()) + 2)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.updateGeometry()
