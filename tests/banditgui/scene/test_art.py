import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from banditgui.scene import art
from banditgui.state.stories import STORIES_FOLDER, story
from banditgui.theme.look import THEMES
from core.spec.experiment import STORIES

MOODS = ("thinking", "glad", "sad")
STAND_INS = ("#3377cc", "#225599", "#88bbee", "#ddeeff", "#fefeff", "#ffdd44", "#222233", "#667788", "#111122")

pytestmark = [
    pytest.mark.usefixtures("qapp"),
    pytest.mark.qt_log_level_fail("WARNING"),  # how Qt reports a faulty drawing
    pytest.mark.parametrize("name", STORIES),
    pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES),
]


def pixels(picture):
    image = picture if isinstance(picture, QImage) else picture.toImage()
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits(), dtype=int).reshape(image.height(), image.width(), 4)


def share_in(ink, image):
    """How much of what is drawn is near that colour."""
    return (np.abs(image[image[..., 3] > 200] - QColor(ink).getRgb()).max(axis=1) < 40).mean()


def stands(image):
    return (image[..., 3] > 200).mean() > 0.15 and (image[-4:, :, 3] > 100).any()


def luminance(rgb):
    share = np.asarray(rgb)[..., :3] / 255
    return np.where(share < 0.04045, share / 12.92, ((share + 0.055) / 1.055) ** 2.4) @ (0.2126, 0.7152, 0.0722)


def test_every_arm_stands_in_its_colour_and_stirs_when_pulled(name, theme):
    arms = [(place, str(place + 1)) for place in range(len(story(name).pictures))] + [(0, "Haggis")]
    for place, arm in arms:
        ink = theme.arms[place % len(theme.arms)]
        idle, pulled = (pixels(art.arm_picture(name, place, arm, ink, theme, 64, on)) for on in (False, True))
        assert idle.shape == (64, 64, 4)
        assert stands(idle) and stands(pulled), arm
        assert share_in(ink, idle) > 0.07, arm
        assert (idle != pulled).any(), arm


def test_the_agent_has_three_moods_and_shows_its_colour_when_tiny(name, theme):
    moods = [pixels(art.agent_picture(name, theme.series[0], theme, 64, mood)) for mood in MOODS]
    assert all(map(stands, moods))
    assert len({mood.tobytes() for mood in moods}) == 3
    for ink in theme.series:
        assert share_in(ink, pixels(art.agent_picture(name, ink, theme, 20 if story(name).flies else 40))) > 0.12


def test_no_reward_is_duller_than_a_reward(name, theme):
    won, lost = (pixels(art.reward_picture(name, theme, 32, success)) for success in (True, False))
    vivid, dull = (np.ptp(image[image[..., 3] > 200][:, :3], axis=1).mean() for image in (won, lost))
    assert vivid > 2 * dull


def test_no_stand_in_colour_is_left(name, theme):
    for path in (STORIES_FOLDER / name).glob("*.svg"):
        for variant in ("idle", "pulled", "success", "failure", *MOODS):
            text = art.drawing(name, path.stem, variant, theme.arms[0], theme)
            assert [colour for colour in STAND_INS if colour in text] == []


@pytest.mark.parametrize(("width", "height"), [(300, 110), (1000, 500)])
def test_text_can_be_read_anywhere_on_the_backdrop(name, theme, width, height):
    image = QImage(width + 20, height + 20, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        art.paint_backdrop(painter, name, theme, QRectF(10, 10, width, height), 0.7 * height)
        assert painter.opacity() == 1 and not painter.hasClipping()
    painted = pixels(image)
    inside = painted[10:-10, 10:-10]
    assert (inside[..., 3] == 255).all() and (painted[..., 3] > 0).sum() == width * height
    ratio = (luminance(inside) + 0.05) / (luminance(QColor(theme.text).getRgb()) + 0.05)
    assert np.maximum(ratio, 1 / ratio).min() > 4.5
