"""Makes the pictures in docs/images, and the gallery's thumbnails, from the real window.

python -m docs.make_screenshots            all of them
python -m docs.make_screenshots NAME...    only the thumbnails of these lessons
"""

import sys
import tempfile
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QCoreApplication, QSize, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from banditgui import launch
from banditgui.state.gallery import gallery, place_of

if TYPE_CHECKING:
    from banditgui.window import MainWindow

_IMAGES = Path(__file__).with_name("images")
_THUMBNAIL = QSize(480, 240)
_FRAME = 3  # cut off, since the gallery draws its own
_COLOURS = 80
# What says most about a lesson, where that is not its first stage at its last step.
# "wide" leaves room for the die or the wheel, and the other keys are the view's.
_TELLING: dict[str, dict[str, Any]] = {
    "restaurant": {"step": 9},
    "roll-a-die": {"step": 10, "wide": True},
    "unlucky-start": {"step": 30},
    "why-average": {"stage": 2},
    "how-much-to-explore": {"plots": ["optimal"]},
    "three-gardens": {"step": 20, "tab": "run"},
    "preferences": {"wide": True},
    "two-hundred-bees": {"wide": True},
}
_PULLS_BY_HAND = (1, 2, 3, 2, 2, 3, 2, 2)


def settle(window: "MainWindow", step: int | None = None) -> None:
    """At this step, or the last, once every job has ended."""
    session = window.session
    session.playhead.hold_at(session.playhead.steps if step is None else step)
    quiet_since = time.monotonic()
    while time.monotonic() - quiet_since < 0.4:
        QCoreApplication.processEvents()
        time.sleep(0.01)
        if any(source.worker.busy for source in session.sources):
            quiet_since = time.monotonic()


def with_few_colours(image: QImage) -> QImage:
    """A quarter of the size on disk. Qt's own conversion has a fixed palette, which spoils flat colours."""
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    found, places, counts = np.unique(np.frombuffer(image.constBits(), np.uint32), False, True, True)
    channels = (found[:, None] >> np.array([16, 8, 0]) & 255).astype(float)
    distances, nearest = np.full(len(found), 1e6), np.zeros(len(found), np.uint8)
    palette: list[int] = []
    while len(palette) < _COLOURS and distances.any():
        worst = np.argmax(counts * distances)  # the colour that those so far serve least well
        to_new = ((channels - channels[worst]) ** 2).sum(axis=1)
        nearest[to_new < distances] = len(palette)
        distances = np.minimum(distances, to_new)
        palette.append(int(found[worst]))
    pixels = nearest[places].tobytes()
    indexed = QImage(pixels, image.width(), image.height(), image.width(), QImage.Format.Format_Indexed8).copy()
    indexed.setColorTable(palette)
    return indexed


def make_pictures(window: "MainWindow") -> None:
    def shoot(name: str, step: int) -> None:
        settle(window, step)
        window.grab().save(str(_IMAGES / f"{name}.png"))

    shoot("compare", 1000)
    window.files.open_lesson(place_of("roll-a-die"))
    shoot("scene", 10)
    window.files.open_lesson(place_of("two-hundred-bees"))
    shoot("swarm", 100)
    window.files.open_lesson(place_of("parameter-study"))
    shoot("study", 0)


def make_thumbnail(window: "MainWindow", name: str) -> None:
    """Of the page's main picture, in a presentation, whose large type can still be made out when it is small."""
    telling, document = dict(_TELLING.get(name, {})), window.session.document
    window.files.open_lesson(place_of(name))
    if stage := telling.pop("stage", 0):
        document.go_to_stage(stage)
    step, wide = telling.pop("step", None), telling.pop("wide", False)
    document.set_view(**telling, side_by_side=document.view.page == "swarm" and document.view.side_by_side)
    page = window.page
    settle(window, step)
    for digit in _PULLS_BY_HAND if document.view.page == "play" else ():
        page.take_digit(digit)
    subject: QWidget = getattr(page, "stage", None) or (page if document.view.page == "swarm" else page.plots()[0])
    limits = subject.minimumSize(), subject.maximumSize()
    for theme in ("light", "dark"):
        window.preferences.set_theme(theme)
        subject.setFixedSize(_THUMBNAIL * (2 if wide else 1.5) + QSize(2 * _FRAME, 2 * _FRAME))
        settle(window, step)
        picture = subject.grab(subject.rect().adjusted(_FRAME, _FRAME, -_FRAME, -_FRAME)).toImage()
        small = picture.scaled(_THUMBNAIL, mode=Qt.TransformationMode.SmoothTransformation)
        with_few_colours(small).save(str(gallery()[place_of(name)].thumbnail(theme == "dark")), quality=0)
    subject.setMinimumSize(limits[0])
    subject.setMaximumSize(limits[1])


def main(lessons: list[str]) -> None:
    collector = launch.prepare(launch.start_qt(offscreen=True))
    from banditgui.window import MainWindow

    with tempfile.TemporaryDirectory() as home:
        window = MainWindow(Path(home))
        launch.show_first_experiment(window, None, [])
        window.resize(1280, 720)
        window.show()
        if not lessons:
            make_pictures(window)
        window.preferences.toggle_motion()
        window.toggle_presenting()
        window.setWindowState(Qt.WindowState.WindowNoState)
        window.resize(1280, 800)
        for name in lessons or [listing.path.stem for listing in gallery()]:
            make_thumbnail(window, name)
        window.close()
    del collector


if __name__ == "__main__":
    main(sys.argv[1:])
