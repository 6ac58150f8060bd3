"""A chart in a frame, with the means to fill the window with it, zoom it, copy it or save it."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QFrame, QMenu, QSizePolicy

from banditgui.charts import images
from banditgui.charts.chart import Chart
from banditgui.figures.figure import Figure
from banditgui.state.session import Session
from banditgui.widgets.basic import Button, column
from banditgui.widgets.dialogs import ask_where_to_save
from core.errors import ExperimentError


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
        self.session, self.chart = session, chart or Chart(session.look)
        self.filling = False
        self.name = ""  # for a figure that has no title of its own
        self.setProperty("role", "card" if framed else "")
        self.setLayout(column(self.chart, margin=2 if framed else 0))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleDescription("Enter fills the window with this plot. + and − zoom, and 0 shows it whole.")
        self.chart.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.fill_button = Button(
            action=self.toggle_fill, tip="Fill the window with this plot, or go back", glyph="fill"
        )
        self.unzoom_button = Button(
            action=self.chart.reset_zoom, tip="Show the whole plot (double-click)", glyph="restart"
        )
        self._buttons = (self.fill_button, self.unzoom_button)
        for button in self._buttons:
            button.setParent(self)
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.chart.zoom_changed.connect(self._place_buttons)
        session.restyled.connect(self._restyle)

    def set_figure(self, figure: Figure) -> None:
        self.chart.set_figure(figure)
        self.setAccessibleName(self.title)
        self._place_buttons()

    @property
    def title(self) -> str:
        return self.chart.figure.title or self.name or self.chart.figure.y.label

    def toggle_fill(self) -> None:
        if self._fill:
            self._fill(self)

    def set_filling(self, filling: bool) -> None:
        self.filling = self.chart.labelled = filling
        self.fill_button.set_glyph("unfill" if filling else "fill")
        self.chart.set_look(self.session.look)

    def copy(self) -> None:
        QApplication.clipboard().setImage(images.as_image(images.for_slide(self.chart, self.title)))
        self.session.noticed.emit("The plot is on the clipboard.", False)

    def save(self) -> None:
        formats = {"png": "PNG image", "svg": "SVG drawing", "pdf": "PDF document"}
        if path := ask_where_to_save(self, "Save plot", self.title, formats):
            try:
                images.save(images.for_slide(self.chart, self.title), path)
            except ExperimentError as fault:
                self.session.noticed.emit(str(fault), True)
            else:
                self.session.noticed.emit(f"Saved {path.name}.", False)

    def fill_menu(self, menu: QMenu) -> None:
        menu.addAction("Copy plot", self.copy)
        menu.addAction("Save plot as PNG, SVG or PDF…", self.save)

    def _restyle(self) -> None:
        self.chart.set_look(self.session.look)
        self._place_buttons()

    def _place_buttons(self) -> None:
        side = self.session.look.px(24)
        titled = bool(self.chart.figure.title) and not self.chart.figure.message
        self.fill_button.setVisible(bool(self._fill) and (titled or self.filling or self.underMouse()))
        self.unzoom_button.setVisible(self.chart.zoomed)
        shown = [button for button in self._buttons if not button.isHidden()]
        for place, button in enumerate(shown, 1):
            button.setGeometry(self.width() - 2 - place * side, 2, side, side)
        self.chart.corner = max(0, len(shown) * side - 6)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_buttons()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Enter, QEvent.Type.Leave):
            self._place_buttons()
        elif event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self.setStyleSheet(f"PlotCard {{ border: 2px solid {self.session.look.theme.accent}; }}" * self.hasFocus())
        return super().event(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if not self.chart.figure.message:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            self.fill_menu(menu)
            menu.popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.toggle_fill()
        elif key in (Qt.Key.Key_Plus, Qt.Key.Key_Equal, Qt.Key.Key_Minus):
            self.chart.zoom(0.5 if key == Qt.Key.Key_Minus else 2)
        elif key == Qt.Key.Key_0:
            self.chart.reset_zoom()
        else:
            event.ignore()
