"""Colours and sizes, as plain data."""

from dataclasses import dataclass

# Lengths of dash and gap, in line widths. Five patterns against eight colours give forty distinct lines.
DASHES: tuple[tuple[float, ...], ...] = ((), (7, 1.6), (2.2, 1.4), (7, 1.4, 1.4, 1.4), (4, 2.6))


@dataclass(frozen=True)
class Theme:
    title: str
    window: str
    paper: str
    text: str
    muted: str
    grid: str
    edge: str
    accent: str
    on_accent: str
    best: str
    warning: str
    series: tuple[str, ...]  # after Okabe & Ito's palette, which colour-blind viewers can tell apart
    arms: tuple[str, ...]


_DEEP = ("#0072b2", "#d55e00", "#009e73", "#b4508c", "#b98200", "#3a9bd5", "#6a4c9c", "#5f6670")
_BRIGHT = ("#56b4e9", "#ff8f4a", "#3fcf9f", "#e796c6", "#f0d442", "#a5f0f0", "#a98bf5", "#c2c8d0")
_DEEP_ARMS = (
    "#332288", "#c0506a", "#117733", "#b08d1a", "#3f9fcf", "#882255", "#35988a", "#d9662b", "#aa4499", "#6b7280",
)  # fmt: skip
_BRIGHT_ARMS = (
    "#9d92f0", "#ff9aa8", "#6fd08c", "#eedd88", "#99ddff", "#d9719f", "#44bb99", "#ee8866", "#e3a3f0", "#bbbbbb",
)  # fmt: skip

THEMES = {
    "light": Theme(
        "Light", "#f2f4f7", "#ffffff", "#1b2430", "#596474", "#e9ecf1", "#d3d9e2", "#1765ad", "#ffffff",
        "#946500", "#b3261e", _DEEP, _DEEP_ARMS,
    ),
    "dark": Theme(
        "Dark", "#14181f", "#1e242e", "#e9edf3", "#a3adbb", "#2b333f", "#3a4453", "#5aaef5", "#0d1620",
        "#f0c24b", "#ff8a80", _BRIGHT, _BRIGHT_ARMS,
    ),
    "contrast": Theme(
        "High contrast", "#000000", "#000000", "#ffffff", "#ffffff", "#3a3a3a", "#ffffff", "#ffe600", "#000000",
        "#ffe600", "#ff9d94", _BRIGHT, _BRIGHT_ARMS,
    ),
}  # fmt: skip


@dataclass(frozen=True)
class Pen:
    colour: str
    width: float = 1.0  # in pixels at the normal text size
    dash: tuple[float, ...] = ()
    opacity: float = 1.0


@dataclass(frozen=True)
class Look:
    theme: Theme = THEMES["light"]
    size: int = 13  # of body text, in pixels
    presenting: bool = False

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
        return Pen(series[style % len(series)], 2.4 if self.presenting else 2.0, DASHES[style % len(DASHES)])

    def arm_colour(self, arm: int) -> str:
        return self.theme.arms[arm % len(self.theme.arms)]
