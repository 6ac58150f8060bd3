"""The stories' pictures, in the colours of an arm, an agent and a theme.

Each is an SVG file of 100 by 100. A top-level group with a `class` is drawn only in the variants that it lists, and the
colours in `_palette` are stand-ins, chosen so that a file also looks right in an editor.
"""

import re
from functools import cache, lru_cache
from xml.etree import ElementTree

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from banditgui.state import stories
from banditgui.theme.look import Theme

_COLOUR = re.compile(r"#[0-9a-f]{6}\b")
_TALLEST_PROP = 190


@lru_cache(maxsize=96)  # a picture may take a megabyte
def arm_picture(story: str, place: int, name: str, ink: str, theme: Theme, size: int, pulled: bool = False) -> QPixmap:
    """A square of `size` pixels. The thing stands on its bottom edge."""
    picture = stories.story(story).picture(place, name)
    return _square(drawing(story, picture, "pulled" if pulled else "idle", ink, theme), size)


@lru_cache(maxsize=32)
def agent_picture(story: str, ink: str, theme: Theme, size: int, mood: str = "thinking") -> QPixmap:
    """It stands on the bottom edge, in the middle, and faces left. `mood` is "thinking", "glad" or "sad"."""
    return _square(drawing(story, "agent", mood, ink, theme), size)


@lru_cache(maxsize=64)
def reward_picture(story: str, theme: Theme, size: int, success: bool = True) -> QPixmap:
    return _square(drawing(story, "reward", "success" if success else "failure", theme.best, theme), size)


def paint_backdrop(painter: QPainter, story: str, theme: Theme, rect: QRectF, floor: float) -> None:
    """The setting. Things stand on the line y = `floor`."""
    hues = stories.story(story).backdrop
    wall = QRectF(rect.left(), rect.top(), rect.width(), floor - rect.top())
    ground = QRectF(rect.left(), floor, rect.width(), rect.bottom() - floor)
    painter.save()
    painter.setClipRect(rect, Qt.ClipOperation.IntersectClip)
    if theme.edge == theme.text:  # high contrast: nothing may come between the text and its paper
        painter.fillRect(rect, QColor(theme.paper))
        painter.fillRect(QRectF(rect.left(), floor, rect.width(), 2), QColor(theme.faint))
    else:
        for part, hue, top, bottom in (wall, hues["wall"], 0.02, 0.1), (ground, hues["floor"], 0.2, 0.09):
            fade = QLinearGradient(part.topLeft(), part.bottomLeft())
            fade.setColorAt(0, QColor(_mixed(theme.paper, hue, top)))
            fade.setColorAt(1, QColor(_mixed(theme.paper, hue, bottom)))
            painter.fillRect(part, fade)
        painter.fillRect(QRectF(rect.left(), floor, rect.width(), 2), QColor(_mixed(theme.paper, hues["floor"], 0.36)))
        _paint_props(painter, story, theme, wall)
    painter.restore()


def drawing(story: str, picture: str, variant: str, ink: str, theme: Theme) -> str:
    """The SVG text of one variant, in its final colours."""
    palette = _palette(ink, theme)
    return _COLOUR.sub(lambda found: palette.get(found[0], found[0]), _source(story, picture, variant))


def _palette(ink: str, theme: Theme) -> dict[str, str]:
    on_dark = QColor(theme.paper).lightness() < 128
    owner = QColor(ink)
    # More saturated as well as darker, or a pastel would turn to mud.
    shade = QColor.fromHsvF(owner.hsvHueF(), min(1.45 * owner.hsvSaturationF(), 1), 0.72 * owner.valueF())
    is_pale = 0.3 * owner.redF() + 0.59 * owner.greenF() + 0.11 * owner.blueF() > 0.6
    return {
        "#3377cc": ink,
        "#225599": shade.name(),
        "#88bbee": _mixed(ink, "#ffffff", 0.42),  # its tint
        "#ddeeff": _mixed(ink, "#ffffff", 0.82),  # its palest tint
        "#fefeff": "#1b2430" if is_pale else "#ffffff",  # a mark on it
        "#ffdd44": "#2a3140" if on_dark else "#ffd23f",  # stripes on it: a dark theme's colours are all bright
        "#222233": "#12161d" if on_dark else "#2a3140",  # outlines
        "#667788": theme.muted,  # lines with only the paper behind them, such as steam
        "#111122": "#000000" if on_dark else theme.text,  # the shadow on the ground
    }


def _mixed(base: str, other: str, share: float) -> str:
    pairs = zip(QColor(base).rgb().to_bytes(4)[1:], QColor(other).rgb().to_bytes(4)[1:], strict=True)
    return "#" + bytes(round(start + (end - start) * share) for start, end in pairs).hex()


@cache
def _source(story: str, picture: str, variant: str) -> str:
    root = ElementTree.parse(stories.STORIES_FOLDER / story / f"{picture}.svg").getroot()
    root[:] = [part for part in root if variant in part.get("class", variant).split()]
    for part in root.iter():
        part.tag = part.tag.rpartition("}")[2]  # or each would be written with a prefix
    return ElementTree.tostring(root, encoding="unicode")


def _square(svg: str, size: int) -> QPixmap:
    pixmap = QPixmap(max(size, 1), max(size, 1))
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(svg.encode()).render(painter)
    return pixmap


def _paint_props(painter: QPainter, story: str, theme: Theme, wall: QRectF) -> None:
    side = min(wall.height() * 0.6, wall.width() * 0.11, _TALLEST_PROP)
    if side < 48:  # they would be specks
        return
    # Faded as a whole, so that their parts do not show through each other.
    painter.setOpacity(0.2 * painter.opacity())
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    pixels = round(side * painter.device().devicePixelRatioF())
    for picture, left in ("left", wall.left()), ("right", wall.right() - side):
        prop = _square(drawing(story, picture, "idle", theme.accent, theme), pixels)
        painter.drawPixmap(QRectF(left, wall.bottom() - side, side, side), prop, QRectF(prop.rect()))
