"""The manual and the glossary, read from the pages that ship with the app."""

import re
from collections.abc import Iterator
from typing import Any

from PySide6.QtCore import Qt, QTimer, QUrl
from PySide6.QtGui import (
    QDesktopServices,
    QImage,
    QResizeEvent,
    QTextBlock,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextLength,
    QTextTable,
    QTextTableCellFormat,
)
from PySide6.QtWidgets import QDialog, QLineEdit, QTextBrowser, QWidget

from banditgui.resources import MANUAL
from banditgui.state.session import Session
from banditgui.theme.look import Look
from banditgui.theme.qt import colour, font
from banditgui.widgets.basic import STRETCH, Button, column, explain, row, tab_bar
from core.io.loading import read_text

PAGES = {"teachers-guide": "Teacher's guide", "window": "The window", "agents": "Agents", "glossary": "Glossary"}
_MARGIN = 24


def _blocks(document: QTextDocument) -> Iterator[QTextBlock]:
    return map(document.findBlockByNumber, range(document.blockCount()))


def _anchor(heading: str) -> str:
    """As GitHub names it, so that one link serves both."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def _space_out(document: QTextDocument, look: Look) -> None:
    """Qt sets Markdown tight, with code in a font of another size."""
    for block in _blocks(document):
        cursor, form = QTextCursor(block), block.blockFormat()
        if form.hasProperty(QTextBlockFormat.Property.BlockCodeFence):
            form.setNonBreakableLines(False)
            form.setBackground(colour(look.theme.grid))
        elif not cursor.currentTable():
            form.setTopMargin(look.px(20 if form.headingLevel() and block.blockNumber() else 8))
            form.setBottomMargin(look.px(8))
            if "\ufffc" not in block.text():  # a picture
                form.setLineHeight(118, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
        cursor.setBlockFormat(form)
        if level := form.headingLevel():
            heading = QTextCharFormat()
            heading.setFontWeight(600)
            heading.setProperty(QTextCharFormat.Property.FontSizeAdjustment, max(0, 3 - level))
            cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
            cursor.mergeCharFormat(heading)


def _rule(table: QTextTable, look: Look) -> None:
    form = table.format()
    form.setBorder(0)
    form.setBorderCollapse(True)
    form.setCellSpacing(0)
    form.setCellPadding(look.px(6))
    form.setWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
    if table.columns() == 2:  # a word and its meaning; like tables then line up
        form.setColumnWidthConstraints([QTextLength(QTextLength.Type.PercentageLength, share) for share in (28, 72)])
    table.setFormat(form)
    for line in range(table.rows()):
        for place in range(table.columns()):
            cell = table.cellAt(line, place)
            ruled: QTextTableCellFormat = cell.format().toTableCellFormat()
            ruled.setBottomBorder(1)
            ruled.setBottomBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
            ruled.setBottomBorderBrush(colour(look.theme.edge))
            cell.setFormat(ruled)


class _Sheet(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Page of the manual")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setProperty("role", "sheet")

    def loadResource(self, kind: int, name: Any) -> Any:
        """Pictures are made to fit here, since Qt would shrink them roughly."""
        picture, ratio = QImage(MANUAL / name.path()), self.devicePixelRatioF()
        if not picture.isNull():
            width = min(picture.width(), self.viewport().width() - 2 * _MARGIN - 2)
            picture = picture.scaledToWidth(round(width * ratio), Qt.TransformationMode.SmoothTransformation)
            picture.setDevicePixelRatio(ratio)
        return picture


class Manual(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.session, self.page = session, ""
        self.setWindowTitle("BanditGUI manual")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._trail: list[tuple[str, int]] = []  # pages left by a link, and how far down
        self.sheet = _Sheet()
        self.sheet.anchorClicked.connect(self.follow)
        self.tabs = tab_bar("Pages of the manual", PAGES.values())
        self.tabs.currentChanged.connect(self._pick)
        self.tabs.tabBarClicked.connect(self._pick)
        self.back_button = Button(action=self._go_back, tip="Back to the last page", glyph="previous")
        self.search = QLineEdit(placeholderText="Find on this page")
        explain(self.search, "Find on this page", "Enter finds the next")
        self.search.returnPressed.connect(self._find)
        head = row(self.back_button, self.tabs, STRETCH, self.search, Button("Close", self.close))
        self.setLayout(column(head, (self.sheet, 1), margin=10))
        self.sheet.setFocus()
        self.resize(min(session.look.px(900), parent.width()), round(parent.height() * 0.9))
        self._resized = QTimer(self, singleShot=True, interval=80)
        self._resized.timeout.connect(self._set_again)
        session.restyled.connect(self._resized.start)

    def turn_to(self, page: str, anchor: str = "") -> None:
        if self.page and (page != self.page or anchor):
            self._trail.append((self.page, self.sheet.verticalScrollBar().value()))
        self._set(page, 0)
        document = self.sheet.document()
        for block in _blocks(document):
            if anchor and block.blockFormat().headingLevel() and _anchor(block.text()) == anchor:
                self.sheet.verticalScrollBar().setValue(round(document.documentLayout().blockBoundingRect(block).top()))
                break

    def follow(self, link: QUrl) -> None:
        page = link.path().removesuffix(".md") or self.page
        if link.scheme() in ("http", "https"):
            QDesktopServices.openUrl(link)
        elif (MANUAL / f"{page}.md").is_file():
            self.turn_to(page, link.fragment())

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.oldSize().isValid() and event.size().width() != event.oldSize().width():
            self._resized.start()

    def _set(self, page: str, down: int) -> None:
        self.page, look, document = page, self.session.look, self.sheet.document()
        document.clear()  # of the pictures at their last size
        document.setDefaultFont(font(look.px(14)))
        document.setMarkdown(read_text(MANUAL / f"{page}.md"))
        document.setDocumentMargin(_MARGIN)
        editing = QTextCursor(document)
        editing.beginEditBlock()  # to lay it out only once
        _space_out(document, look)
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                _rule(frame, look)
        editing.endEditBlock()
        self.sheet.moveCursor(QTextCursor.MoveOperation.Start)
        self.sheet.verticalScrollBar().setMaximum(round(document.size().height()) - self.sheet.viewport().height())
        self.sheet.verticalScrollBar().setValue(down)
        self.back_button.setEnabled(bool(self._trail))
        if page in PAGES:
            self.tabs.blockSignals(True)
            self.tabs.setCurrentIndex(list(PAGES).index(page))
            self.tabs.blockSignals(False)

    def _set_again(self) -> None:
        self._set(self.page, self.sheet.verticalScrollBar().value())

    def _pick(self, place: int) -> None:
        if place >= 0 and list(PAGES)[place] != self.page:
            self.turn_to(list(PAGES)[place])

    def _go_back(self) -> None:
        self._set(*self._trail.pop())

    def _find(self) -> None:
        if not self.sheet.find(self.search.text()):
            self.sheet.moveCursor(QTextCursor.MoveOperation.Start)
            self.sheet.find(self.search.text())
