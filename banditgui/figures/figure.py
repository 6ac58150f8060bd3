"""What a plot shows, as plain data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from banditgui.theme.look import Pen
from core.arrays import Floats, Ints

Span = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Line:
    x: Floats
    y: Floats
    pen: Pen
    label: str = ""  # in the read-out under the cursor
    end: str = ""  # at the end of the line
    exact: Callable[[float], tuple[float, float] | None] | None = None  # the value and margin at an x
    level: Callable[[float], float] | None = None  # for its end label, when it has got as far as an x


@dataclass(frozen=True, eq=False)
class Curve:
    """A value at each of many steps. It becomes a Line once it is known how many pixels there are."""

    count: int
    values: Callable[[], Floats]  # not worked out until it is drawn
    pen: Pen
    label: str = ""
    end: str = ""
    margins: Callable[[Ints], Floats] | None = None  # of the 95% interval, at some indices
    steps: Ints | None = None  # if they are not 1 to `count`
    noise_lasts: int = 0  # for how many steps a value's noise lasts; 0 for a curve with none to average away


@dataclass(frozen=True, eq=False)
class Area:
    """One outline, or several with NaN between them."""

    x: Floats
    y: Floats
    colour: str
    opacity: float = 1.0
    outline: Pen | None = None


@dataclass(frozen=True, eq=False)
class Bars:
    x0: Floats
    x1: Floats
    y0: Floats
    y1: Floats
    colours: Sequence[str]  # one for all, or one each
    opacity: float = 1.0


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
    shape: str = "o"  # one of MARKERS, or "ring"
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Note:
    x: float
    y: float
    text: str
    colour: str
    side: str = "on"  # of the point: or "left", "right", "above"


@dataclass(frozen=True, eq=False)
class Strip:
    """A band along the foot of a plot over time, that shows the arm pulled at each step."""

    arms: Ints
    names: Sequence[str]
    marked_steps: Ints


Mark = Line | Area | Bars | Segments | Dots | Note


@dataclass(frozen=True, eq=False)
class Axis:
    label: str = ""
    span: Span | None = None  # None fits the marks
    locked: bool = False  # the span holds even when zoomed in
    reach: Sequence[float] = ()  # values that a fitted span has room for
    log: bool = False
    percent: bool = False
    whole: bool = False  # ticks at whole numbers only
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
    calm: bool = False  # its curves are averaged until single runs can be followed
    always_labelled: bool = False  # its lines have their end labels however small it is
    legend: Sequence[tuple[str, str]] = ()  # colours and names, for when it is shown alone
    hint: str = ""  # follows the caption on screen, but not in exports
    message: str = ""  # in place of a plot

    @property
    def cells(self) -> int:
        """Roughly the work of drawing it."""
        return sum(mark.count + 20_000 for mark in self.marks if isinstance(mark, Curve))
