"""Plots as PNG, SVG and PDF, laid out anew for a slide."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from banditgui.charts.chart import Chart
from banditgui.figures.figure import Figure
from banditgui.theme.look import Look
from banditgui.theme.qt import colour, font_family
from core.io.loading import write_safely

SLIDE = QSize(1280, 720)
_TEXT_SIZE = 21
_DPI = 96
_SHARPNESS = 2


def slide(figure: Figure, look: Look) -> Chart:
    chart = Chart(Look(look.theme, _TEXT_SIZE, presenting=True), for_print=True)
    chart.resize(SLIDE)
    chart.set_figure(figure)
    return chart


def for_slide(shown: Chart, title: str) -> Chart:
    """A chart as it stands on screen: at the same step, and with the same zoom."""
    chart = slide(replace(shown.figure, title=title), shown.look)
    chart.set_head(shown.head)
    chart.set_overlay(shown.overlay)
    if shown.zoomed:
        chart.zoom_to(*shown.box.viewRange())
    return chart


def _paint(chart: Chart, device: QPaintDevice) -> None:
    chart.lay_out()
    area = QRectF(0, 0, SLIDE.width(), SLIDE.height())
    with QPainter(device) as painter:
        painter.fillRect(area, colour(chart.look.theme.paper))
        chart.scene().render(painter, area, area)
        chart.drawForeground(painter, area)
    chart.deleteLater()


def as_image(chart: Chart) -> QImage:
    image = QImage(SLIDE * _SHARPNESS, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_SHARPNESS)
    _paint(chart, image)
    image.setDevicePixelRatio(1)
    return image


def as_bytes(chart: Chart, suffix: str) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if suffix == "png":
        as_image(chart).save(buffer, "PNG")  # type: ignore[call-overload]
    elif suffix == "svg":
        drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # 1.1 has clipping
        drawing.setOutputDevice(buffer)
        drawing.setResolution(_DPI)
        drawing.setSize(SLIDE)
        drawing.setViewBox(QRect(0, 0, SLIDE.width(), SLIDE.height()))
        drawing.setTitle("BanditGUI plot")
        drawing.setDescription(" ")
        _paint(chart, drawing)
    else:
        document = QPdfWriter(buffer)
        document.setResolution(_DPI)
        document.setPageSize(QPageSize(QSizeF(SLIDE) / _DPI, QPageSize.Unit.Inch))
        document.setPageMargins(QMarginsF())
        _paint(chart, document)
    content = bytes(buffer.data().data())
    family = f'font-family="{font_family()}'.encode()
    return content.replace(family, family + b", Helvetica, Arial, sans-serif") if suffix == "svg" else content


def save(chart: Chart, path: Path) -> None:
    write_safely(path, as_bytes(chart, path.suffix[1:].lower()))
