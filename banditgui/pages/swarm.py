"""The swarm, beside the % optimal curve of those very runs."""

from functools import partial

import numpy as np

from banditgui.figures.averages import NO_AGENTS, time_axis
from banditgui.figures.figure import Axis, Curve, Figure
from banditgui.figures.one_agent import rank_name
from banditgui.figures.scales import ALL_SHARES
from banditgui.pages.run_page import RunPage
from banditgui.scene.swarm_view import Flock, SwarmView
from banditgui.state.exhibit import Crowd
from banditgui.state.session import Session
from banditgui.state.simulations import Need, Needs
from banditgui.widgets.basic import STRETCH, column, holder, row
from banditgui.widgets.painted import Caption
from banditgui.widgets.plot_card import PlotCard
from core.spec.view import View
from core.text import counted


class SwarmPage(RunPage):
    most_shown = 6

    @staticmethod
    def needs(view: View) -> Needs:
        return Needs(Need.AVERAGES | Need.SWARMS, paced_by=Need.SWARMS)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.swarm, self.curve, self.caption = SwarmView(session), PlotCard(session, self.toggle_fill), Caption(session)
        self.swarm.picked.connect(
            lambda place, run: session.document.set_view(run_as="scene", agent=place + 1, run=run)
        )
        self._crowds: list[Crowd] = []
        self._names: list[str] = []
        self._head = holder(row(self.views, self.agent_combo, self.side_box, self.runs, STRETCH, spacing=10))
        body = holder(row((holder(column((self.swarm, 1), self.caption, spacing=2)), 13), (self.curve, 7)))
        self.setLayout(column(self._head, self.left_out, (body, 1), spacing=5))

    def plots(self) -> list[PlotCard]:
        return [self.curve] if any(crowd.optimal is not None for crowd in self._crowds) else []

    def rebuild(self) -> None:
        session, exhibit = self.session, self.session.exhibit
        self.show_controls()
        self._head.setVisible(not session.look.presenting)
        self._crowds = [crowd for crowd in exhibit.crowds if crowd.entry in self.entries]
        by_rank = any(crowd.by_rank for crowd in self._crowds)
        self._names = [rank_name(rank + 1) for rank in range(len(exhibit.arm_names))] if by_rank else exhibit.arm_names
        self.swarm.message = "Working…" if exhibit.entries else NO_AGENTS
        self.curve.setVisible("optimal" in exhibit.scores)
        self.curve.set_figure(self._figure())

    def _figure(self) -> Figure:
        exhibit, look = self.session.exhibit, self.session.look
        curves = [
            Curve(
                crowd.rows,
                partial(np.array, crowd.optimal[: crowd.rows]),
                look.agent_pen(crowd.entry.style),
                crowd.entry.short,
                crowd.entry.short,
                steps=crowd.steps[: crowd.rows],
            )
            for crowd in self._crowds
            if crowd.optimal is not None
        ]
        if not curves:
            return Figure("% optimal action", message=" ")
        caption = f"The crowd on the best {exhibit.story.arm}, of {counted(self._crowds[0].places.shape[1], 'run')}"
        y = Axis(f"Best {exhibit.story.arm} chosen", ALL_SHARES, percent=True)
        return Figure(
            "% optimal action",
            caption,
            time_axis(exhibit),
            y,
            curves,
            True,
            exhibit.change_points,
            always_labelled=True,
        )

    def show_step(self) -> None:
        exhibit, step = self.exhibit, self.session.playhead.step
        flocks, shown = [], 0
        for crowd in self._crowds:
            at = crowd.row_at(step)
            shown = int(crowd.steps[at]) if at >= 0 else 0
            arms = None if crowd.by_rank else exhibit.true_arms(shown)
            best = np.arange(len(self._names)) == 0 if crowd.by_rank else arms.gaps == 0 if arms else None
            places = crowd.places[at] if at >= 0 else None
            flocks.append(Flock(crowd.entry, self._names, best, crowd.places.shape[1], places, crowd.by_rank))
        self.swarm.show_flocks(flocks)
        self.curve.chart.set_head(shown)
        story, one = exhibit.story, exhibit.story.agent if exhibit.story.flies else "dot"
        where = f"{story.step.capitalize()} {shown:,}" if shown else "Before any choice"
        ranked = " The true values differ by run, so they go by rank." if self._names is not exhibit.arm_names else ""
        self.caption.set_text(f"{where}. Each {one} is one run; click it to open that.{ranked}")
