"""The window's Export menu."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from banditgui.api import Results
from banditgui.export import tables
from banditgui.state.roster import only
from banditgui.state.session import Session
from banditgui.widgets.basic import literal
from banditgui.widgets.dialogs import ask_where_to_save
from banditgui.widgets.plot_card import PlotCard
from banditgui.worker import Update
from core.engine.loop import CheckStop
from core.errors import ExperimentError
from core.results.study import StudyCurve


def _write_csv(rows: Callable[[], Iterable[tables.Row]], path: Path, news: str, stop: CheckStop) -> Iterator[Update]:
    def checked() -> Iterator[tables.Row]:
        for row in rows():
            stop()
            yield row

    tables.save(checked(), path)
    yield Update(1, news)


class ExportMenu(QMenu):
    def __init__(self, session: Session, plots: Callable[[], list[PlotCard]], parent: QWidget) -> None:
        super().__init__("&Export", parent)
        self.session, self._plots, self._window = session, plots, parent
        self.aboutToShow.connect(self.fill)
        session.export.changed.connect(self._report_end)

    def fill(self) -> None:
        self.clear()
        for old in self.findChildren(QMenu):
            old.deleteLater()
        for card in self._plots()[:12]:
            if not card.chart.figure.message:
                card.fill_menu(self.addMenu(literal(f"Plot: {card.title[:50]}")))
        self.addSeparator()
        for what in (*tables.OF_RESULTS, "study"):
            self.addAction(f"{what.title()} as CSV…", partial(self.export, what))
        self.addSeparator()
        self.addAction("Report as HTML…", partial(self.export, "report"))

    def export(self, what: str) -> None:
        session = self.session
        name = f"{session.experiment.title} {what}"
        try:
            if session.export.worker.busy:
                raise ExperimentError("The last export is still being written. Try again when it is saved.")
            if what == "report":
                from banditgui.export import report

                results = self._results()
                if path := ask_where_to_save(self._window, "Save report", name, {"html": "Web page"}):
                    means = None if session.course.worker.busy or session.course.stopped else session.course.value
                    report.save(results, self._study(), path, means, session.left_out())
                    session.noticed.emit(self._news(path), bool(session.left_out()))
                return
            if what != "study":
                rows = partial(tables.OF_RESULTS[what], self._results())
            elif curves := self._study():
                rows = partial(tables.study_rows, curves)
            else:
                session.noticed.emit("There is no finished study to export. Run one in the Study view.", False)
                return
            if path := ask_where_to_save(self._window, f"Export {what}", name, {"csv": "CSV table"}):
                session.export.request(object(), partial(_write_csv, rows, path, self._news(path)))
        except ExperimentError as fault:
            session.noticed.emit(str(fault), True)

    def _results(self) -> Results:
        """Of the agents on show, which keep their colours."""
        session = self.session
        entries = session.playing
        outcomes = {
            entry.label: each
            for entry in entries
            if session.averages.finished(entry.agent) and (each := session.averages.get(entry.agent))
        }
        if not entries or len(outcomes) < len(entries):
            if session.view.tab == "study":
                raise ExperimentError("This needs the curves of the Compare view. Open it first, then export.")
            raise ExperimentError("The runs have not finished yet." if entries else "There are no agents to export.")
        return Results(only(session.experiment, entries), outcomes)

    def _study(self) -> dict[str, StudyCurve] | None:
        session = self.session
        entries = session.playing
        whole = all(session.study.finished(entry.agent) for entry in entries)
        return {curve.name: curve for entry, curve in session.study_curves() if entry in entries} if whole else None

    def _news(self, path: Path) -> str:
        return f"Saved {path.name}. {self.session.left_out()}".strip()

    def _report_end(self) -> None:
        export = self.session.export
        if export.problem or export.value:
            self.session.noticed.emit(export.problem or export.value, bool(export.problem))
