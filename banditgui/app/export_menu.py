"""The window's Export menu."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from banditgui.export.jobs import REPORT, Export
from banditgui.export.tables import TABLES
from banditgui.state.session import Session
from banditgui.widgets.basic import literal
from banditgui.widgets.dialogs import ask_where_to_save
from banditgui.widgets.plot_card import PlotCard
from banditgui.worker import Update


class ExportMenu(QMenu):
    def __init__(self, session: Session, plots: Callable[[], list[PlotCard]], parent: QWidget) -> None:
        super().__init__("&Export", parent)
        self.session, self._plots, self._window = session, plots, parent
        self.aboutToShow.connect(self.fill)

    def fill(self) -> None:
        self.clear()
        for old in self.findChildren(QMenu):
            old.deleteLater()
        for card in self._plots()[:12]:
            if not card.chart.figure.message:
                card.fill_menu(self.addMenu(literal(f"Plot: {card.title[:50]}")))
        self.addSeparator()
        for what in TABLES:
            self.addAction(f"{what.title()} as CSV…", partial(self.export, what, {"csv": "CSV table"}))
        self.addSeparator()
        self.addAction("Report as HTML…", partial(self.export, REPORT, {"html": "Web page"}))

    def export(self, what: str, formats: dict[str, str]) -> None:
        session = self.session
        if what == "study" and not session.simulations.sweeping:
            session.noticed.emit("There is no study to export. Set one up in the Study view.", False)
        elif path := ask_where_to_save(self._window, f"Export {what}", f"{session.experiment.title} {what}", formats):
            in_hand, left_out = session.simulations.computed(finished=True), session.left_out()
            export = Export(what, path, session.experiment, session.playing, in_hand, left_out)
            hidden = "" if session.exhibit.bandit else ", without the hidden true values"

            def exported() -> Iterator[Update]:
                yield from (Update(share, "") for share in export.run())
                yield Update(1, f"Saved {path.name}{hidden}. {left_out}".strip())

            session.start_export(exported)
