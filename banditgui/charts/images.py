"""Plots as PNG, SVG and PDF, laid out anew for a slide. Only the painting needs the window's thread."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from banditgui.charts.chart import Chart, plotting_size
from banditgui.figures.figure import Figure, Mark, Span
from banditgui.figures.thinning import Drawing, fitted
from banditgui.theme.look import Look, Theme
from banditgui.theme.qt import colour, font_family
from banditgui.worker import on_window_thread

FORMATS = {"png": "PNG image", "svg": "SVG drawing", "pdf": "PDF document"}
_SIZE = QSize(1280, 720)
_TEXT_SIZE = 21
_DPI = 96
_SHARPNESS = 2


@dataclass(frozen=True)
class Slide:
    figure: Figure
    theme: Theme = Look().theme
    head: float = math.inf
    zoom: Span | None = None
    overlay: Sequence[Mark] = ()

    def as_image(self) -> QImage:
        image = QImage(_SIZE * _SHARPNESS, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(_SHARPNESS)
        on_window_thread(partial(self._paint, self._drawing(), image))
        image.setDevicePixelRatio(1)
        return image

    def as_bytes(self, suffix: str) -> bytes:
        if suffix != "png":
            return on_window_thread(partial(self._as_vectors, self._drawing(), suffix))
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        self.as_image().save(buffer, "PNG", 70)  # type: ignore[call-overload]
        return bytes(buffer.data().data())

    @property
    def _look(self) -> Look:
        return Look(self.theme, _TEXT_SIZE, presenting=True)

    def _drawing(self) -> Drawing:
        width, height = plotting_size(_SIZE.width(), _SIZE.height(), self._look)
        return fitted(self.figure, self._look, width, height, self.zoom)

    def _paint(self, drawing: Drawing, device: QPaintDevice) -> None:
        chart = Chart(self._look, for_print=True)
        chart.resize(_SIZE)
        chart.figure, chart.overlay = self.figure, self.overlay
        chart.set_head(self.head)
        chart.show_drawing(drawing)
        area = QRectF(0, 0, _SIZE.width(), _SIZE.height())
        with QPainter(device) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(area, colour(self.theme.paper))
            chart.scene().prepareForPaint()
            chart.scene().render(painter, area, area)
        chart.deleteLater()

    def _as_vectors(self, drawing: Drawing, suffix: str) -> bytes:
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        if suffix == "pdf":
            document = QPdfWriter(buffer)
            document.setResolution(_DPI)
            document.setPageSize(QPageSize(QSizeF(_SIZE) / _DPI, QPageSize.Unit.Inch))
            document.setPageMargins(QMarginsF())
            self._paint(drawing, document)
            return bytes(buffer.data().data())
        picture = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # 1.1 has clipping
        picture.setOutputDevice(buffer)
        picture.setResolution(_DPI)
        picture.setSize(_SIZE)
        picture.setViewBox(QRect(0, 0, _SIZE.width(), _SIZE.height()))
        picture.setTitle("BanditGUI plot")
        picture.setDescription(" ")
        self._paint(drawing, picture)
        family = f'font-family="{font_family()}'.encode()
        return bytes(buffer.data().data()).replace(family, family + b", Helvetica, Arial, sans-serif")
