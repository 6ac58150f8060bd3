"""Colours and sizes, as plain data."""

from dataclasses import dataclass

# pyqtgraph's names for the markers that tell lines apart without their colours. Seven, against twelve colours.
MARKERS = ("o", "s", "t1", "d", "t", "star", "+")
MARKER_SCALES = {"t1": 1.25, "t": 1.25, "d": 1.3, "star": 1.5, "+": 1.35}  # so that they all look as large
DOTTED, DASHED = (1.5, 2.0), (5.0, 2.5)  # lengths of dash and gap, in line widths; only smooth lines have them


@dataclass(frozen=True)
class Theme:
    title: str
    window: str
    paper: str
    text: str
    muted: str
    faint: str
    grid: str
    edge: str
    accent: str
    on_accent: str
    best: str
    warning: str
    series: tuple[str, ...]  # the first five follow Okabe & Ito, so that colour-blind viewers can tell them apart
    arms: tuple[str, ...]


_DEEP = (
    "#0072b2", "#d55e00", "#009e73", "#b4508c", "#b98200", "#6a3d9a",
    "#7a4a21", "#c1121f", "#00a0b5", "#6b7280", "#6b8e00", "#1b2430",
)  # fmt: skip
_BRIGHT = (
    "#56b4e9", "#ff8f4a", "#3fcf9f", "#e796c6", "#f0d442", "#a98bf5",
    "#cfa37a", "#ff6470", "#8ff0f0", "#a9b1bd", "#b5d95a", "#ffffff",
)  # fmt: skip
_DEEP_ARMS = (
    "#332288", "#c0506a", "#117733", "#b08d1a", "#3f9fcf", "#882255", "#35988a", "#d9662b", "#aa4499", "#6b7280",
)  # fmt: skip
_BRIGHT_ARMS = (
    "#9d92f0", "#ff9aa8", "#6fd08c", "#eedd88", "#99ddff", "#d9719f", "#44bb99", "#ee8866", "#e3a3f0", "#bbbbbb",
)  # fmt: skip

THEMES = {
    "light": Theme(
        "Light", "#f2f4f7", "#ffffff", "#1b2430", "#596474", "#b9c2cf", "#e9ecf1", "#d3d9e2",
        "#1765ad", "#ffffff", "#946500", "#b3261e", _DEEP, _DEEP_ARMS,
    ),
    "dark": Theme(
        "Dark", "#14181f", "#1e242e", "#e9edf3", "#a3adbb", "#566173", "#2b333f", "#3a4453",
        "#5aaef5", "#0d1620", "#f0c24b", "#ff8a80", _BRIGHT, _BRIGHT_ARMS,
    ),
    "contrast": Theme(
        "High contrast", "#000000", "#000000", "#ffffff", "#ffffff", "#5c5c5c", "#3a3a3a", "#ffffff",
        "#ffe600", "#000000", "#ffe600", "#ff9d94", _BRIGHT, _BRIGHT_ARMS,
    ),
}  # fmt: skip


@dataclass(frozen=True)
class Pen:
    colour: str
    width: float = 1.0  # in pixels at the normal text size
    dash: tuple[float, ...] = ()
    opacity: float = 1.0
    marker: str = ""


@dataclass(frozen=True)
class Look:
    theme: Theme = THEMES["light"]
    size: int = 13  # of body text, in pixels
    presenting: bool = False
    still: bool = False  # reduced motion

    @property
    def small(self) -> int:
        return round(self.size * 0.91)

    @property
    def large(self) -> int:
        return round(self.size * 1.2)

    def px(self, length: float) -> int:
        """A length that grows with the text."""
        return round(length * self.size / 13)

    def agent_pen(self, style: int) -> Pen:
        series = self.theme.series
        return Pen(series[style % len(series)], 2.4 if self.presenting else 2.0, marker=MARKERS[style % len(MARKERS)])

    def arm_colour(self, arm: int) -> str:
        return self.theme.arms[arm % len(self.theme.arms)]
