"""Makes the pictures in docs/images, and the gallery's thumbnails, from the real window.

python -m docs.make_screenshots            all of them
python -m docs.make_screenshots NAME...    only the thumbnails of these lessons
"""

import sys
import tempfile
import time
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtGui import QImage

from banditgui import launch
from banditgui.state.gallery import gallery, place_of

if TYPE_CHECKING:
    from banditgui.window import MainWindow

_IMAGES = Path(__file__).with_name("images")
_THUMBNAIL = (480, 240)
_COLOURS = 64
# The stage and the step that say most about a lesson, where those are not its first stage and its last step.
_TELLING: dict[str, tuple[int, int | None]] = {
    "restaurant": (0, 8),
    "roll-a-die": (0, 10),
    "why-average": (2, None),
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
    shoot("one-run", 10)
    window.files.open_lesson(place_of("parameter-study"))
    shoot("study", 0)


def make_thumbnail(window: "MainWindow", name: str) -> None:
    """Of the page alone, in a presentation, whose large type can still be made out when it is small."""
    stage, step = _TELLING.get(name, (0, None))
    window.files.open_lesson(place_of(name))
    if stage:
        window.session.document.go_to_stage(stage)
    view, page = window.session.view, window.page
    settle(window, step)
    for digit in _PULLS_BY_HAND if view.page == "play" else ():
        page.take_digit(digit)
    # Several plots would be a blur, so one of them stands for the lesson.
    shown = page.plots()[0] if view.page == "compare" else None
    if shown:
        page.toggle_fill(shown)
    subject = shown or page
    subject.setFixedSize(*(round(side * (1.5 if shown else 2)) for side in _THUMBNAIL))
    settle(window, step)
    small = subject.grab().toImage().scaled(*_THUMBNAIL, mode=Qt.TransformationMode.SmoothTransformation)
    subject.setMinimumSize(0, 0)
    subject.setMaximumSize(2**24 - 1, 2**24 - 1)
    path = gallery()[place_of(name)].thumbnail
    path.parent.mkdir(exist_ok=True)
    with_few_colours(small).save(str(path), quality=0)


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
        window.toggle_presenting()
        window.setWindowState(Qt.WindowState.WindowNoState)
        window.resize(1280, 800)
        for name in lessons or [listing.path.stem for listing in gallery()]:
            make_thumbnail(window, name)
        window.close()
    del collector


if __name__ == "__main__":
    main(sys.argv[1:])
