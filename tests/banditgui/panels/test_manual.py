"""The manual and the glossary."""

import re

from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextDocument

from banditgui.panels.manual import PAGES, Manual
from banditgui.resources import MANUAL
from tests.banditgui.driving import click, pump, type_into


def opened(teacher, command):
    teacher.window.menus.actions[command].trigger()
    pump()
    return teacher.window.findChild(Manual)


def test_the_glossary_has_the_words_on_screen(teacher):
    manual = opened(teacher, "glossary")
    text = manual.sheet.toPlainText()
    assert all(word in text for word in ("arm", "exploit", "q*", "ε", "α", "regret", "% optimal", "95% interval"))
    type_into(manual.search, "stationary")
    assert manual.sheet.textCursor().selectedText() == "stationary" and manual.sheet.verticalScrollBar().value()


def test_every_link_leads_to_its_page_and_every_picture_fits(teacher):
    manual = opened(teacher, "manual")
    sheet = manual.sheet
    for page, title in PAGES.items():
        source = (MANUAL / f"{page}.md").read_text(encoding="utf-8")
        teacher.tab(manual.tabs, title)
        assert manual.page == page and not sheet.horizontalScrollBar().maximum()
        for name in re.findall(r"\]\((images/[^)]+)\)", source):
            picture = sheet.document().resource(QTextDocument.ResourceType.ImageResource, QUrl(name))
            assert 0 < picture.width() < sheet.viewport().width()
        for link in re.findall(r"\]\(([\w-]+\.md[^)]*)\)", source):
            sheet.anchorClicked.emit(QUrl(link))
            assert link.startswith(f"{manual.page}.md")
            assert bool(sheet.verticalScrollBar().value()) == ("#" in link), link
            click(manual.back_button)
            assert manual.page == page


def test_a_link_to_a_heading_scrolls_to_it(teacher):
    manual = opened(teacher, "manual")
    manual.sheet.anchorClicked.emit(QUrl("window.md#long-jobs"))
    pump()
    assert manual.sheet.cursorForPosition(manual.sheet.rect().topLeft()).block().text() == "Long jobs"
