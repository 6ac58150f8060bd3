"""What a plot shows, as plain data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from banditgui.theme.look import Pen
from core.arrays import Floats, Ints
from core.text import show_fixed


@dataclass(frozen=True, eq=False)
class Line:
    x: Floats
    y: Floats
    pen: Pen
    label: str = ""  # in the read-out under the cursor
    end: str = ""  # at the end of the line
    margin: Floats | None = None  # of a band on each side
    exact: Callable[[float], tuple[float, float] | None] | None = None  # the value and margin at an x


@dataclass(frozen=True, eq=False)
class Curve:
    """A line with a value at steps 1 to `count`, asked only for those that are drawn (as indices from 0)."""

    count: int
    values: Callable[[Ints], Floats]
    pen: Pen
    label: str = ""
    end: str = ""
    margins: Callable[[Ints], Floats] | None = None


@dataclass(frozen=True, eq=False)
class Area:
    x: Floats
    y: Floats
    colour: str
    opacity: float = 1.0
    outline: Pen | None = None


@dataclass(frozen=True, eq=False)
class Segments:
    x0: Floats
    y0: Floats
    x1: Floats
    y1: Floats
    pen: Pen


@dataclass(frozen=True, eq=False)
class Dots:
    x: Floats
    y: Floats
    colour: str
    size: float = 5.0
    shape: str = "dot"  # or "ring", "diamond", "square", "triangle", "star"
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Note:
    x: float
    y: float
    text: str
    colour: str
    side: str  # "left" or "right"


@dataclass(frozen=True, eq=False)
class Strip:
    """A band under a plot over time, that shows the arm pulled at each step."""

    arms: Ints
    names: Sequence[str]
    marked_steps: Ints


Mark = Line | Area | Segments | Dots | Note


@dataclass(frozen=True, eq=False)
class Axis:
    label: str = ""
    span: tuple[float, float] | None = None  # None fits the marks
    log: bool = False
    percent: bool = False
    whole: bool = False  # ticks at whole numbers only
    zero: bool = False  # a fitted span reaches 0
    names: Sequence[str] | None = None  # of the places 1, 2, ...


@dataclass(frozen=True, eq=False)
class Figure:
    title: str = ""
    caption: str = ""
    x: Axis = field(default_factory=Axis)
    y: Axis = field(default_factory=Axis)
    marks: Sequence[Mark | Curve] = ()
    timed: bool = False  # x is the step, and nothing past the playhead is drawn
    changes: Sequence[int] = ()  # steps after which the bandit changes
    strip: Strip | None = None
    footer_rows: int = 0
    always_labelled: bool = False  # lines have their end labels even outside a presentation
    end_values: bool = False  # end labels give the value too
    hint: str = ""  # follows the caption on screen, but not in exports
    message: str = ""  # in place of a plot


@dataclass(frozen=True, eq=False)
class Footer:
    """A row of numbers under the places of the x axis."""

    label: str
    values: Floats
    decimals: int = 2  # fewer are used where they do not fit
    least: int | None = None  # the fewest that still say something

    def cell(self, place: int, decimals: int) -> str:
        value = float(self.values[place])
        return show_fixed(value, decimals) if value else "0"


@dataclass(frozen=True, eq=False)
class Overlay:
    """What changes at every step, over a Figure that does not."""

    marks: Sequence[Mark] = ()
    footers: Sequence[Footer] = ()
    highlight: int | None = None  # a place of the x axis, from 0
