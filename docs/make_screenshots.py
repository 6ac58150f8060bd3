"""Makes the pictures in docs/images from the real window: python -m docs.make_screenshots"""

import tempfile
import time
from pathlib import Path

from banditgui import launch
from banditgui.state.gallery import place_of

_IMAGES = Path(__file__).with_name("images")


def main() -> None:
    app = launch.start_qt(offscreen=True)
    collector = launch.prepare(app)
    from banditgui.window import MainWindow

    with tempfile.TemporaryDirectory() as home:
        window = MainWindow(Path(home))
        session = window.session
        launch.show_first_experiment(window, None, [])
        window.resize(1280, 720)
        window.show()

        def shoot(name: str, step: int) -> None:
            session.playhead.hold_at(step)
            quiet_since = time.monotonic()
            while time.monotonic() - quiet_since < 0.3:
                app.processEvents()
                time.sleep(0.01)
                if any(source.worker.busy for source in session.sources):
                    quiet_since = time.monotonic()
            window.grab().save(str(_IMAGES / f"{name}.png"))

        shoot("compare", 1000)
        window.files.open_lesson(place_of("roll-a-die"))
        shoot("one-run", 10)
        window.files.open_lesson(place_of("parameter-study"))
        shoot("study", 0)
        window.close()
    del collector


if __name__ == "__main__":
    main()
