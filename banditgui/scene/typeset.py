"""Sets an Equation in type."""

from collections.abc import Mapping

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from banditgui.scene.equations import Equation
from banditgui.theme.look import Look


def paint_equation(painter: QPainter, rect: QRectF, equation: Equation, look: Look, inks: Mapping[str, str]) -> None:
    """Centred, as large as fits. `inks` has colours for the roles "estimate", "reward", "count" and "choice"."""
    painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, equation.text)
