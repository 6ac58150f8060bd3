"""Turns a Look into Qt's fonts, pens, palette, style sheet and icons."""

from dataclasses import replace
from functools import cache, lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF, QIcon, QPainter, QPalette, QPen, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QWidget

from banditgui.resources import ASSETS
from banditgui.theme.look import Look, Pen
from core.text import printable

_AS_ZEROS = str.maketrans("123456789", "0" * 9)
_FILLED = 'fill="INK" stroke="none"'
_ICONS = {
    "play": f'<path d="M7 4l13 8-13 8z" {_FILLED}/>',
    "pause": f'<path d="M6 4h4v16H6zM14 4h4v16h-4z" {_FILLED}/>',
    "restart": '<path d="M5 12a7.500 7.500 0 1 0 2.500-5.600L4.500 9M4.500 4v5h5"/>',
    "back": f'<path d="M18 6l-9 6 9 6zM6 6h2.200v12H6z" {_FILLED}/>',
    "forward": f'<path d="M6 6l9 6-9 6zM15.800 6H18v12h-2.200z" {_FILLED}/>',
    "die": '<rect x="4" y="4" width="16" height="16" rx="3"/><path d="M8.500 8.500v.1M15.500 8.500v.1M12 12v.1'
    'M8.500 15.500v.1M15.500 15.500v.1" stroke-width="2.600"/>',
    "add": '<path d="M12 5v14M5 12h14"/>',
    "remove": '<path d="M6 6l12 12M18 6L6 18"/>',
    "duplicate": '<rect x="9" y="9" width="11" height="11" rx="2"/><path d="M5 15V6a2 2 0 0 1 2-2h8"/>',
    "fill": '<path d="M14 5h5v5M19 5l-5 5M10 19H5v-5M5 19l5-5"/>',
    "unfill": '<path d="M19 10h-5V5M20 4l-6 6M5 14h5v5M4 20l6-6"/>',
    "lock": '<rect x="5" y="11" width="14" height="9" rx="2" fill="INK"/><path d="M8 11V8a4 4 0 0 1 8 0v3"/>',
    "unlock": '<rect x="5" y="11" width="14" height="9" rx="2"/><path d="M8 11V8a4 4 0 0 1 7.600-1.700"/>',
    "present": '<rect x="3" y="4" width="18" height="12" rx="1.500"/><path d="M12 16v4M8 20h8"/>',
    "lessons": '<path d="M12 6c-2-1.500-5-2-8-2v14c3 0 6 .5 8 2 2-1.500 5-2 8-2V4c-3 0-6 .5-8 2zM12 6v14"/>',
    "previous": '<path d="M15 5l-7 7 7 7"/>',
    "down": '<path d="M5 9l7 7 7-7"/>',
    "next": '<path d="M9 5l7 7-7 7"/>',
}


@cache
def font_family() -> str:
    """The app ships its font, so that a layout that fits here fits on every machine."""
    loaded = [QFontDatabase.addApplicationFont(str(path)) for path in sorted((ASSETS / "fonts").glob("*.otf"))]
    return QFontDatabase.applicationFontFamilies(loaded[0])[0]


@lru_cache(maxsize=64)
def font(size: int, bold: bool = False) -> QFont:
    made = QFont(font_family())
    made.setPixelSize(size)
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    made.setFeature(QFont.Tag("tnum"), 1)  # digits of one width, so that changing numbers hold still
    return made


@lru_cache(maxsize=64)
def metrics(size: int, bold: bool = False) -> QFontMetricsF:
    return QFontMetricsF(font(size, bold))


def text_width(text: str, size: int, bold: bool = False) -> float:
    return _pattern_width(text.translate(_AS_ZEROS), size, bold)  # all digits are equally wide


@lru_cache(maxsize=1024)
def _pattern_width(pattern: str, size: int, bold: bool) -> float:
    return metrics(size, bold).horizontalAdvance(pattern)


@lru_cache(maxsize=2048)
def elided(text: str, width: float, size: int, bold: bool = False) -> str:
    return metrics(size, bold).elidedText(printable(text[:300]), Qt.TextElideMode.ElideRight, width)


@lru_cache(maxsize=256)
def colour(name: str, opacity: float = 1.0) -> QColor:
    made = QColor(name)
    made.setAlphaF(opacity)
    return made


def blended(pen: Pen, look: Look) -> Pen:
    """As it looks on the paper, but opaque, so that it does not darken where it crosses itself."""
    ink, paper = (QColor(name).getRgbF()[:3] for name in (pen.colour, look.theme.paper))  # type: ignore[index]
    mixed = QColor.fromRgbF(
        *(pen.opacity * own + (1 - pen.opacity) * under for own, under in zip(ink, paper, strict=True))
    )
    return replace(pen, colour=mixed.name(), opacity=1)


def qpen(pen: Pen, look: Look) -> QPen:
    made = QPen(colour(pen.colour, pen.opacity), pen.width * look.size / 13)
    made.setCapStyle(Qt.PenCapStyle.FlatCap)
    made.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    if pen.dash:
        made.setDashPattern(list(pen.dash))
    return made


@lru_cache(maxsize=128)
def icon(name: str, ink: str) -> QIcon:
    drawing = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" fill="none" stroke="INK" stroke-width="1.900" '
        f'stroke-linecap="round" stroke-linejoin="round">{_ICONS[name]}</svg>'
    )
    return QIcon(_rendered(QSvgRenderer(drawing.replace("INK", ink).encode()), 72))


def app_icon() -> QPixmap:
    return _rendered(QSvgRenderer(str(ASSETS / "icon.svg")), 256)


def _rendered(renderer: QSvgRenderer, size: int) -> QPixmap:
    pixmap = QPixmap(size, size)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        renderer.render(painter)
    return pixmap


def palette(look: Look) -> QPalette:
    theme, role = look.theme, QPalette.ColorRole
    made = QPalette(QColor(theme.paper if theme.paper != theme.window else theme.grid), QColor(theme.window))
    for name, roles in {
        theme.paper: (role.Base, role.ToolTipBase),
        theme.window: (role.AlternateBase,),
        theme.text: (role.Text, role.WindowText, role.ButtonText, role.ToolTipText),
        theme.muted: (role.PlaceholderText,),
        theme.accent: (role.Highlight, role.Accent, role.Link),
        theme.on_accent: (role.HighlightedText,),
    }.items():
        for each in roles:
            made.setColor(each, QColor(name))
    for each in (role.Text, role.WindowText, role.ButtonText):
        made.setColor(QPalette.ColorGroup.Disabled, each, colour(theme.muted, 0.65))
    return made


def style_sheet(look: Look) -> str:
    t, px = look.theme, look.px
    tint = colour(t.accent, 0.16).name(QColor.NameFormat.HexArgb)
    wash = colour(t.accent, 0.09).name(QColor.NameFormat.HexArgb)
    faint = colour(t.muted, 0.6).name(QColor.NameFormat.HexArgb)
    tick = ASSETS / ("tick-white.png" if colour(t.on_accent).lightness() > 128 else "tick-black.png")
    return f"""
    * {{ font-size: {look.size}px; }}
    QLabel[role="help"] {{ color: {t.muted}; font-size: {look.small}px; }}
    QLabel[role="muted"] {{ color: {t.muted}; }}
    QLabel[role="heading"] {{ font-weight: 600; }}
    QLabel[role="title"] {{ font-weight: 600; font-size: {look.large}px; }}
    QLabel[role="question"] {{ font-weight: 600; font-size: {px(14)}px; color: {t.accent}; }}
    QLabel[role="slide-title"] {{ font-weight: 600; font-size: {px(23)}px; }}
    QLabel[role="slide-stage"] {{ color: {t.accent}; font-weight: 600; font-size: {px(17)}px; }}
    QLabel[role="slide-question"] {{ font-weight: 600; font-size: {px(18)}px; }}
    QTextBrowser[role="words"] {{ background: transparent; }}
    QTextBrowser[role="slide-notes"] {{ background: transparent; color: {t.muted}; font-size: {px(14)}px; }}
    QTextBrowser[role="slide-answer"] {{ background: transparent; font-size: {px(15)}px; }}
    QTextBrowser[role="sheet"] {{ background: {t.paper}; border: 1px solid {t.edge}; border-radius: 6px;
        font-size: {px(14)}px; }}
    QFrame[role="answer"] {{ background: {wash}; border: none; border-left: {px(3)}px solid {t.accent}; }}
    QFrame[role="inset"] {{ background: {t.window}; border: 1px solid {t.grid}; border-radius: 6px; }}
    QFrame[role="bar"] {{ background: {t.paper}; border: none; border-bottom: 1px solid {t.edge}; }}
    QFrame[role="welcome"] {{ background: {tint}; border: none; border-radius: 6px; }}
    QLabel[role="warning"] {{ color: {t.warning}; }}
    QLabel[role="read-out"] {{ background: {t.paper}; color: {t.text}; font-size: {look.small}px;
        border: 1px solid {t.edge}; border-radius: 4px; padding: {px(3)}px; }}
    QFrame[role="card"] {{ background: {t.paper}; border: 1px solid {t.edge}; border-radius: 6px; }}
    QFrame[role="notice"] {{ background: {t.paper}; border: 2px solid {t.accent}; border-radius: 8px; }}
    QFrame[role="fault"] {{ background: {t.paper}; border: 2px solid {t.warning}; border-radius: 8px; }}
    QScrollArea, QScrollArea > QWidget > QWidget[role="body"] {{ background: transparent; border: none; }}
    QTabBar::tab {{ padding: {px(6)}px {px(11)}px; color: {t.muted}; font-weight: 600; background: transparent;
        border: none; border-bottom: {px(2.5)}px solid transparent; }}
    QTabBar::tab:selected {{ color: {t.accent}; border-bottom-color: {t.accent}; }}
    QTabBar::tab:hover, QTabBar::tab:focus {{ background: {tint}; }}
    QPushButton {{ background: {t.paper}; border: 1px solid {t.edge}; border-radius: 5px;
        padding: {px(4)}px {px(9)}px; }}
    QPushButton[role="flat"] {{ background: transparent; border-color: transparent; padding: {px(4)}px; }}
    QPushButton[role="fold"] {{ background: transparent; border-color: transparent; color: {t.muted};
        font-weight: 600; padding: {px(3)}px {px(4)}px {px(3)}px 0; }}
    QPushButton:hover, QPushButton:checked {{ background: {tint}; }}
    QPushButton:focus, QPushButton:checked {{ border-color: {t.accent}; }}
    QPushButton[role="primary"] {{ background: {t.accent}; border-color: {t.accent}; color: {t.on_accent};
        font-weight: 600; }}
    QPushButton[role="primary"]:focus {{ border-color: {t.text}; }}
    QPushButton[role="arm"] {{ font-size: {look.large}px; font-weight: 600; padding: {px(10)}px 0; }}
    QPushButton:disabled {{ background: transparent; border-color: {t.grid}; color: {faint}; }}
    QPushButton[role="primary"]:disabled {{ background: {faint}; }}
    QPushButton[role="flat"]:disabled {{ border-color: transparent; }}
    QPushButton::menu-indicator {{ width: 0; }}
    QCheckBox::indicator, QListView::indicator {{ width: {px(12)}px; height: {px(12)}px; background: {t.paper};
        border: 1px solid {t.muted}; border-radius: 3px; }}
    QCheckBox::indicator:checked, QListView::indicator:checked {{ background: {t.accent}; border-color: {t.accent};
        image: url("{tick.as_posix()}"); }}
    QLineEdit {{ background: {t.paper}; border: 1px solid {t.edge}; border-radius: 4px; padding: {px(2)}px {px(3)}px; }}
    QLineEdit:focus {{ border-color: {t.accent}; }}
    QSlider {{ min-height: {px(18)}px; }}
    QSlider::groove:horizontal {{ height: {px(4)}px; background: {t.edge}; border-radius: {px(4) // 2}px; }}
    QSlider::sub-page:horizontal {{ background: {t.accent}; border-radius: {px(4) // 2}px; }}
    QSlider::handle:horizontal {{ background: {t.paper}; border: 2px solid {t.accent}; width: {px(4) + 2 * px(5) - 4}px;
        margin: -{px(5)}px 0; border-radius: {px(4) // 2 + px(5)}px; }}
    QSlider::handle:horizontal:focus, QSlider::handle:horizontal:hover {{ background: {t.accent}; }}
    QSlider::sub-page:horizontal:disabled {{ background: {t.edge}; }}
    QSlider::handle:horizontal:disabled {{ border-color: {t.edge}; }}
    QScrollBar {{ background: transparent; border: none; }}
    QScrollBar:vertical {{ width: {px(9)}px; }}
    QScrollBar:horizontal {{ height: {px(9)}px; }}
    QScrollBar::handle {{ background: {faint}; border-radius: 3px; margin: 1px; min-width: 6px; min-height: 6px; }}
    QScrollBar::handle:vertical {{ min-height: 24px; }}
    QScrollBar::handle:horizontal {{ min-width: 24px; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
    QTableView, QListView {{ border: 1px solid {t.edge}; gridline-color: {t.grid}; }}
    QTableView[role="arms"] {{ border: none; background: transparent; }}
    QTableView[role="arms"] QHeaderView, QTableView[role="arms"] QTableCornerButton::section {{ background: {t.paper};
        border: none; }}
    QListView::item:selected {{ background: {tint}; color: {t.text}; }}
    QTableView {{ selection-background-color: {t.accent}; selection-color: {t.on_accent}; }}
    QHeaderView::section {{ background: {t.paper}; color: {t.muted}; border: none; font-weight: 600;
        border-bottom: 1px solid {t.edge}; padding: {px(3)}px; }}
    QProgressBar {{ background: {t.edge}; border: none; border-radius: 3px; max-height: {px(7)}px; }}
    QProgressBar::chunk {{ background: {t.accent}; border-radius: 3px; }}
    QMenu, QPlainTextEdit, QComboBox QListView {{ border: 1px solid {t.edge}; }}
    QMenu {{ background: {t.paper}; padding: 3px; }}
    QMenu::item:selected {{ background: {t.accent}; color: {t.on_accent}; }}
    QSplitter::handle {{ background: transparent; }}
    QToolTip {{ background: {t.paper}; color: {t.text}; border: 1px solid {t.edge}; padding: 4px; }}
    """


def apply_look(window: QWidget, look: Look) -> None:
    QApplication.setFont(font(look.size))
    QApplication.setPalette(palette(look))
    window.setStyleSheet(style_sheet(look))  # several times quicker than setting the application's
