"""What all the pages share."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from banditgui.state.session import Session
from banditgui.state.simulations import Needs
from banditgui.widgets.basic import Following
from banditgui.widgets.plot_card import PlotCard
from banditgui.worker import drawing
from core.spec.view import View

KEPT_WHEN_FILLED = "keptWhenFilled"  # a property of widgets that stay beside a plot that fills the page


class Page(Following):
    """`refresh` takes in new results. `show_step` only moves to the playhead, and must be quick."""

    uses_playhead = True

    @staticmethod
    def needs(view: View) -> Needs:
        """The results that it shows."""
        return Needs()

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.redrawn)
        self.filled: PlotCard | None = None
        self.commands: dict[str, Callable[[], object]] = {}  # those that only this page has, by their ids
        self._put_away: list[QWidget] = []
        session.playhead.moved.connect(self._show_step_if_shown)
        session.document.opened.connect(self.unfill)

    @property
    def filling(self) -> bool:
        """Whether the rest is put away for one plot just now. It is not while the page is rebuilt."""
        return bool(self._put_away)

    @drawing()
    def refresh(self) -> None:
        filled = self.filled
        self._restore()
        self.rebuild()
        if filled in self.plots():
            self._fill(filled)
        elif filled:
            self.unfill()
        self.show_step()

    def rebuild(self) -> None:
        raise NotImplementedError

    def show_step(self) -> None:
        pass

    def turn(self, change: int) -> bool:
        """Page Down (1) or Page Up (−1). Returns whether the page had a use for it."""
        return False

    def take_digit(self, digit: int) -> bool:
        """A number key. Returns whether the page had a use for it."""
        return False

    def plots(self) -> list[PlotCard]:
        """Those that are on show, or would be if no one plot filled the page."""
        raise NotImplementedError

    def toggle_fill(self, card: PlotCard) -> None:
        was = self.filled
        self.unfill()
        if card is not was:
            self._fill(card)

    def lock_plot_in_hand(self) -> None:
        """The plot that has the focus, or the pointer, or fills the page."""
        for test in (PlotCard.hasFocus, PlotCard.underMouse, lambda card: card.filling):
            if card := next(filter(test, self.plots()), None):
                card.toggle_lock()
                return

    def fill_next(self) -> None:
        """Each plot in turn, then all of them again."""
        cards = [card for card in self.plots() if not card.chart.figure.message]
        following = cards[cards.index(self.filled) + 1 :] if self.filled in cards else cards
        self.toggle_fill(following[0]) if following else self.unfill()

    def unfill(self) -> None:
        self._restore()
        if self.filled:
            self.filled.set_filling(False)
            self.filled = None

    def _fill(self, card: PlotCard) -> None:
        self.filled = card
        card.set_filling(True)
        kept: QWidget = card
        while kept is not self and (parent := kept.parentWidget()):
            if parent.layout() or parent.inherits("QSplitter"):
                others = [
                    each
                    for each in parent.children()
                    if isinstance(each, QWidget) and each is not kept and not each.property(KEPT_WHEN_FILLED)
                ]
                self._put_away += [
                    each for each in others if not each.isHidden() and not each.inherits("QSplitterHandle")
                ]
            kept = parent
        for widget in self._put_away:
            widget.hide()

    def _restore(self) -> None:
        while self._put_away:
            self._put_away.pop().show()

    def _show_step_if_shown(self) -> None:
        if self.isVisible():
            with drawing():
                self.show_step()
