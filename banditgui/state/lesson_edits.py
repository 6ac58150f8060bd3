"""A teacher's edits to the built-in lessons. They are kept unasked, and come back until the lesson is reset."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject

from banditgui.state.document import Document, Origin
from banditgui.state.gallery import gallery
from banditgui.state.keeping import Keeper, read_kept
from core.io.loading import parse, read_text
from core.spec.experiment import Experiment
from core.spec.stages import with_views_of


def edited_lesson(document: Document) -> Experiment | None:
    """The built-in lesson that is open, if it differs from the original in more than how it is viewed."""
    original = document.origin.opened
    if document.origin.lesson is None or original is None:
        return None
    edited = with_views_of(document.whole, original)
    return None if edited == original else edited


def reset_lesson(document: Document) -> None:
    if document.origin.lesson is not None and document.origin.opened:
        document.become(with_views_of(document.origin.opened, document.whole))


class LessonEdits(QObject):
    def __init__(self, document: Document, folder: Path) -> None:
        super().__init__(document)
        self._document, self._folder = document, folder
        self._edited: dict[int, Experiment | None] = {}  # so far in this sitting
        self.keeper = Keeper(self)
        document.changed.connect(self._follow)

    def _file(self, place: int) -> Path:
        return self._folder / f"{gallery()[place].path.stem}.json"

    def read(self, place: int) -> tuple[Experiment, Origin]:
        """The lesson as it was left. It may be called on another thread."""
        text = read_text(gallery()[place].path)
        original = parse(text)
        if place not in self._edited:
            with suppress(OSError, ValueError, TypeError):  # most lessons have no such file
                self._edited[place] = with_views_of(Experiment.from_data(read_kept(self._file(place))), original)
        return self._edited.get(place) or original, Origin(None, text, place, original)

    def _follow(self) -> None:
        place, edited = self._document.origin.lesson, edited_lesson(self._document)
        if place is not None and edited != self._edited.get(place):
            self._edited[place] = edited
            self.keeper.keep(self._file(place), edited.as_data) if edited else self.keeper.drop(self._file(place))
