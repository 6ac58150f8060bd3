"""A chart in a frame, with the means to fill the window with it, zoom it, copy it or save it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QFrame, QMenu, QSizePolicy

from banditgui.charts.chart import Chart
from banditgui.charts.images import FORMATS, Slide
from banditgui.figures.figure import Figure
from banditgui.state.session import Session
from banditgui.widgets.basic import Button, column, explain
from banditgui.widgets.dialogs import ask_where_to_save
from banditgui.worker import Update, on_window_thread
from core.io.writing import write_safely


class PlotCard(QFrame):
    def __init__(
        self,
        session: Session,
        fill: Callable[["PlotCard"], None] | None,
        chart: Chart | None = None,
        *,
        framed: bool = True,
    ) -> None:
        """`fill` makes this card fill its page, or stop doing so."""
        super().__init__()
        self._fill = fill
        self._lock: Callable[[], None] | None = None
        self.session, self.chart = session, chart or Chart(session.look)
        self.filling = False
        self.name = ""  # for a figure that has no title of its own
        self.moment = ""  # for one whose step is named beside it, and so not in an export
        self.setProperty("role", "card" if framed else "")
        self.setLayout(column(self.chart, margin=2 if framed else 0))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleDescription("Enter fills the window with this plot. + and − zoom, and 0 shows it whole.")
        self.chart.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.fill_button = Button(
            action=self.toggle_fill, tip="Fill the window with this plot, or go back", glyph="fill"
        )
        self.unzoom_button = Button(action=self._show_whole, tip="Show the whole plot (double-click)", glyph="restart")
        self.lock_button = Button(action=self.toggle_lock, tip="Lock the y axis", glyph="unlock")
        self._buttons = (self.fill_button, self.lock_button, self.unzoom_button)
        for button in self._buttons:
            button.setParent(self)
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.hide()
        self.chart.laid_out.connect(self._place_buttons)
        session.restyled.connect(self._restyle)
        session.document.opened.connect(self._show_whole)

    def set_figure(self, figure: Figure) -> None:
        self.chart.set_figure(figure)
        self.setAccessibleName(self.title)

    @property
    def title(self) -> str:
        return self.chart.figure.title or self.name or self.chart.figure.y.label

    def toggle_fill(self) -> None:
        if self._fill:
            self._fill(self)

    def set_filling(self, filling: bool) -> None:
        self.filling = filling
        self.fill_button.set_glyph("unfill" if filling else "fill")
        self._place_buttons()

    def _show_whole(self) -> None:
        self.chart.set_zoom(None)

    def toggle_lock(self) -> None:
        if self._lock:
            self._lock()

    def offer_lock(self, toggle: Callable[[], None]) -> None:
        self._lock = toggle

    def slide(self) -> Slide:
        """As it stands on screen: at the same step, and with the same zoom."""
        chart = self.chart
        caption = (
            chart.figure.caption if self.moment in chart.figure.caption else f"{self.moment}   {chart.figure.caption}"
        )
        return Slide(
            replace(chart.figure, title=self.title, caption=caption.strip()),
            chart.look.theme,
            chart.head,
            chart.zoom,
            chart.overlay,
        )

    def copy(self) -> None:
        slide = self.slide()

        def copied() -> Iterator[Update]:
            on_window_thread(partial(QApplication.clipboard().setImage, slide.as_image()))
            yield Update(1, "The plot is on the clipboard.")

        self.session.start_export(copied)

    def save(self) -> None:
        slide = self.slide()
        if path := ask_where_to_save(self, "Save plot", self.title, FORMATS):

            def saved() -> Iterator[Update]:
                write_safely(path, slide.as_bytes(path.suffix[1:].lower()))
                yield Update(1, f"Saved {path.name}.")

            self.session.start_export(saved)

    def fill_menu(self, menu: QMenu) -> None:
        menu.addAction("Copy plot", self.copy)
        menu.addAction("Save plot as PNG, SVG or PDF…", self.save)

    def _restyle(self) -> None:
        self.chart.set_look(self.session.look)
        self._place_buttons()

    def _place_buttons(self) -> None:
        side = self.session.look.px(24)
        figure, near = self.chart.figure, self.underMouse() or self.hasFocus()
        locked = bool(self._lock and figure.y.locked)
        self.fill_button.setVisible(bool(self._fill) and (self.filling or (near and not figure.message)))
        self.lock_button.setVisible(bool(self._lock) and not figure.message and (near or locked))
        self.lock_button.set_glyph("lock" if locked else "unlock")
        explain(
            self.lock_button,
            "Let the y axis follow the curves (L)" if locked else "Lock the y axis, in every stage (L)",
        )
        self.unzoom_button.setVisible(self.chart.zoom is not None)
        shown = [button for button in self._buttons if not button.isHidden()]
        for place, button in enumerate(shown, 1):
            button.setGeometry(self.width() - 2 - place * side, 2, side, side)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_buttons()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Enter, QEvent.Type.Leave):
            self._place_buttons()
        elif event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            ring = f"PlotCard {{ border: 2px solid {self.session.look.theme.accent}; }}"
            self.setStyleSheet(ring if self.hasFocus() else "")
        return super().event(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if not self.chart.figure.message:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            self.fill_menu(menu)
            if self._lock:
                menu.addAction("Unlock the y axis" if self.chart.figure.y.locked else "Lock the y axis", self._lock)
            menu.popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.toggle_fill()
        elif key in (Qt.Key.Key_Plus, Qt.Key.Key_Equal, Qt.Key.Key_Minus):
            self.chart.zoom_by(0.5 if key == Qt.Key.Key_Minus else 2)
        elif key == Qt.Key.Key_0:
            self._show_whole()
        else:
            event.ignore()
