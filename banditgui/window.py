"""The main window: it lays out the parts, and switches between pages and modes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QSettings, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QMainWindow, QSizePolicy, QSplitter, QStackedWidget

from banditgui.app.commands import commands
from banditgui.app.export_menu import ExportMenu
from banditgui.app.faults import shield_overrides
from banditgui.app.file_actions import FileActions
from banditgui.app.menus import Menus, recent_menu
from banditgui.app.preferences import Preferences
from banditgui.app.tour import tour
from banditgui.pages.compare import ComparePage
from banditgui.pages.details import DetailsPage
from banditgui.pages.page import Page
from banditgui.pages.play import PlayPage
from banditgui.pages.ranking import RankingPage
from banditgui.pages.scene import ScenePage
from banditgui.pages.study import StudyPage
from banditgui.pages.swarm import SwarmPage
from banditgui.panels.agents import add_own_agent
from banditgui.panels.gallery import Gallery
from banditgui.panels.manual import Manual
from banditgui.panels.sidebar import Sidebar
from banditgui.panels.slide import SlideButtons, SlideFoot, SlideHead
from banditgui.panels.status import JobStatus
from banditgui.panels.transport import Transport
from banditgui.panels.welcome import Welcome
from banditgui.state.gallery import place_of
from banditgui.state.session import Session
from banditgui.theme.qt import app_icon
from banditgui.widgets.basic import STRETCH, check_box, column, holder, row, tab_bar
from banditgui.widgets.call_outs import CallOuts
from banditgui.widgets.floating_bar import FloatingBar
from banditgui.widgets.notice import Notice
from banditgui.widgets.waiting import see_out, wait_for
from banditgui.worker import Worker, drawing
from core.spec.experiment import Experiment
from core.spec.view import TABS

_PAGES: dict[str, type[Page]] = {
    "compare": ComparePage,
    "scene": ScenePage,
    "swarm": SwarmPage,
    "details": DetailsPage,
    "play": PlayPage,
    "study": StudyPage,
    "ranking": RankingPage,
}
_SIDEBAR_WIDTH = 300
_MARGIN = 7


class MainWindow(QMainWindow):
    def __init__(self, home: Path) -> None:
        """`home` is the folder for preferences and drafts."""
        shield_overrides()
        super().__init__()
        self.session = session = Session(self, lambda view: _PAGES[view.page].needs(view), self._wait_for_edit)
        self.settings = QSettings(str(home / "preferences.ini"), QSettings.Format.IniFormat, self)
        self.preferences = Preferences(session, self, self.settings)
        self.preferences.restore_place()
        self.preferences.update()
        self.files = FileActions(session, self, self.settings, home)
        self.recent_menu = recent_menu(self.files, self)
        self.export_menu = ExportMenu(session, lambda: self.page.plots(), self)
        self.transport = Transport(session, self.show_gallery, self.toggle_presenting)
        self.sidebar = Sidebar(session, self.files.open_lesson)
        self.status = JobStatus(session, self._room_for_status)
        self.tabs = tab_bar("Views", TABS.values())
        self.tabs.currentChanged.connect(lambda index: session.set("view.tab", list(TABS)[index]))
        self.truth_box = check_box(
            "Hide true values", lambda _: session.toggle_truth(), "Predict first, then reveal (H)"
        )
        self.pages: dict[str, Page] = {}
        self._stack = QStackedWidget()
        self.slide_buttons = SlideButtons(session, self.sidebar.walk, self.turn_page)
        self._view_bar = holder(
            row(self.tabs, STRETCH, (self.status, 6), self.truth_box, self.slide_buttons, spacing=12)
        )
        self._views = column(self._view_bar, (self._stack, 1), spacing=4)
        views = holder(self._views)
        views.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.splitter = QSplitter(childrenCollapsible=False, handleWidth=8)
        self.splitter.addWidget(self.sidebar)
        self.splitter.addWidget(views)
        self.splitter.setStretchFactor(1, 1)
        self.splitter.splitterMoved.connect(self._remember_sidebar)
        self.notice = Notice()
        self.welcome = Welcome(self.settings, self._play_a_round, self.start_tour, self.show_gallery)
        self.slide_head, self.slide_foot = SlideHead(session, self.sidebar.walk), SlideFoot(session, self.sidebar.walk)
        self._column = column(
            self.welcome,
            self.transport,
            self.slide_head,
            (self.splitter, 1),
            self.slide_foot,
            self.notice,
            margin=_MARGIN,
        )
        centre = holder(self._column)
        self.setCentralWidget(centre)
        self.controls = FloatingBar(centre)
        self.menus = Menus(self, commands(self))
        self.setWindowIcon(app_icon())
        self.setAcceptDrops(True)
        self.setMinimumSize(980, 600)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFocus()
        self._state_before_presenting = Qt.WindowState.WindowNoState
        self._resized = QTimer(self, singleShot=True, interval=30)
        self._resized.timeout.connect(self._fit)
        session.changed.connect(self._follow_session)
        session.restyled.connect(self._arrange)
        session.restyled.connect(self._follow_session)
        session.restyled.connect(self._size_sidebar)
        session.noticed.connect(self.notice.tell)
        session.document.undone.connect(self.notice.hide)
        session.edited.connect(self.notice.dismiss_fault)
        session.document.opened.connect(self.notice.dismiss_fault)
        session.document.opened.connect(self.welcome.hide)
        session.document.opened.connect(self._offer_own_files)
        session.document.opened.connect(self._follow_playback)
        if isinstance(app := QGuiApplication.instance(), QGuiApplication):
            app.screenRemoved.connect(self._screen_removed)

    @property
    def page(self) -> Page:
        """The page on show. Each is built when it is first wanted, to keep the launch quick."""
        tab = self.session.view.page
        if tab not in self.pages:
            self.pages[tab] = _PAGES[tab](self.session)
            self._stack.addWidget(self.pages[tab])
        return self.pages[tab]

    def turn_page(self, change: int) -> None:
        """A remote's two buttons do the next thing, or take the last one back."""
        walk = self.sidebar.walk
        if call_outs := self._call_outs():
            call_outs.turn(change)
        elif not ((change < 0 and walk.hide_answer()) or self.page.turn(change) or walk.turn(change)):
            self.session.playhead.nudge(change)

    def show_gallery(self) -> None:
        self._end_tour()
        (self.findChild(Gallery) or Gallery(self.session, self.files.open_lesson, self)).open()

    def show_manual(self, page: str) -> None:
        manual = self.findChild(Manual) or Manual(self.session, self)
        manual.show()
        manual.turn_to(page)
        manual.activateWindow()

    def start_tour(self) -> None:
        self._end_tour()
        CallOuts(self.session, self, tour(self.page, self.sidebar, self.tabs, self.transport.lessons_button))

    def _call_outs(self) -> CallOuts | None:
        return next((each for each in self.findChildren(CallOuts) if each.isVisible()), None)

    def _end_tour(self) -> None:
        if call_outs := self._call_outs():
            call_outs.close()

    def _play_a_round(self) -> None:
        self.files.open_lesson(place_of("you-play-first"))

    def toggle_presenting(self) -> None:
        self.preferences.presenting = presenting = not self.preferences.presenting
        self._end_tour()
        if presenting:
            self.welcome.hide()
            self.preferences.save_place()
            self._state_before_presenting = self.windowState() & ~Qt.WindowState.WindowFullScreen
        self.menuBar().setVisible(not presenting)
        self.setWindowState(Qt.WindowState.WindowFullScreen if presenting else self._state_before_presenting)
        self.setFocus()
        self._resized.start()

    def _wait_for_edit(self, edit: Callable[[], Experiment]) -> Experiment:
        return wait_for(self, "Making the change…", lambda _: edit())

    def _arrange(self) -> None:
        """In a presentation the bars leave the layout to float over the slide, and the sidebar goes."""
        look = self.session.look
        across, down = (look.px(20), look.px(11)) if look.presenting else (_MARGIN, _MARGIN)
        self._column.setContentsMargins(across, down, across, down)
        self._column.setSpacing(look.px(8) if look.presenting else 6)
        if look.presenting == self.sidebar.isHidden():
            return
        self.controls.watch(look.presenting)
        if look.presenting:
            self.controls.rows.addWidget(self.transport)
            self.controls.rows.addWidget(self._view_bar)
        else:
            self._column.insertWidget(self._column.indexOf(self.slide_head), self.transport)
            self._views.insertWidget(0, self._view_bar)
        for bar in (self.transport, self._view_bar):
            bar.show()
        self.sidebar.setVisible(not look.presenting)
        for part in (self.slide_head, self.slide_foot, self.slide_buttons):
            part.setVisible(look.presenting)

    def _follow_session(self) -> None:
        session, page = self.session, self.page
        self.setWindowTitle(f"{self.files.name.replace('[*]', '[ * ]')}[*] – BanditGUI")
        self.setWindowModified(session.document.unsaved)
        self.tabs.blockSignals(True)
        self.tabs.setCurrentIndex(list(TABS).index(session.view.tab))
        self.tabs.blockSignals(False)
        if page is not self._stack.currentWidget():
            self._end_tour()  # it points at the last page
        self._stack.setCurrentWidget(page)
        self._follow_playback()
        self.transport.playback.setEnabled(page.uses_playhead)
        self.truth_box.setChecked(session.truth_hidden)
        self.truth_box.setVisible(session.view.tab != "play")
        self.slide_head.counter.setVisible(page.uses_playhead)

    def _room_for_status(self) -> int:
        beside = (each for each in (self.tabs, self.truth_box, self.slide_buttons) if not each.isHidden())
        return self._stack.width() - sum(each.sizeHint().width() for each in beside) - 30

    def _follow_playback(self) -> None:
        playhead = self.session.playhead
        if playhead.playing and not self.page.uses_playhead:
            playhead.finish()

    def _offer_own_files(self) -> None:
        for entry in self.session.entries:
            if entry.agent.missing_file and not entry.agent.hidden:
                news = (
                    f"{entry.agent.missing_file} does not run until you choose it. Choose only a file that you trust."
                )
                self.notice.tell(news, True, ("Choose…", partial(self.sidebar.agents.choose_file_of, entry.place)))
                return

    def _fit(self) -> None:
        self.preferences.update()
        self._size_sidebar()
        self.controls.place()

    def _size_sidebar(self) -> None:
        look, chosen = self.session.look, str(self.settings.value("sidebar"))
        usual = int(chosen) if chosen.isdecimal() else _SIDEBAR_WIDTH
        self.sidebar.setMinimumWidth(look.px(270))
        width = min(look.px(usual), self.width() // 2)
        self.splitter.setSizes([width, self.splitter.width() - self.splitter.handleWidth() - width])

    def _remember_sidebar(self, width: int) -> None:
        self.settings.setValue("sidebar", round(width * 13 / self.session.look.size))

    def _screen_removed(self) -> None:
        QTimer.singleShot(200, self, self.preferences.keep_on_screen)

    def event(self, event: QEvent) -> bool:
        if event.type() != QEvent.Type.UpdateRequest:
            return super().event(event)
        with drawing():
            return super().event(event)

    def showEvent(self, event: object) -> None:
        self._size_sidebar()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._resized.start()

    def focusNextPrevChild(self, forward: bool) -> bool:
        self.controls.reveal()
        if self.controls.isVisible() and self.focusWidget() in (self, None):
            self.transport.lessons_button.setFocus(Qt.FocusReason.TabFocusReason)
            return True
        return super().focusNextPrevChild(forward)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        digit = event.key() - Qt.Key.Key_0
        # A table passes on the key that starts an edit, though its editor has taken it.
        if isinstance(self.focusWidget(), QLineEdit):
            event.ignore()
        elif 0 <= digit <= 9:
            event.setAccepted(self.page.take_digit(digit))
        elif event.key() != Qt.Key.Key_Escape:
            event.setAccepted(self.menus.press(event))
        elif self.notice.isVisible():
            self.notice.hide()
        elif self.controls.holds_focus:
            self.controls.put_away()
        elif self.page.filled:
            self.page.unfill()
        elif self.preferences.presenting:
            self.toggle_presenting()
        else:
            self.setFocus()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_file(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _dropped_file(event.mimeData()):
            event.acceptProposedAction()
            # Later, so that the file manager is not held while a question is on screen.
            QTimer.singleShot(0, self, lambda: self.open_any(path))

    def open_any(self, path: Path) -> None:
        add_own_agent(self.session, path) if path.suffix.lower() == ".py" else self.files.open(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.files.waiting:
            see_out(self, "Finishing the export…", self.session.export.worker)
        if not self.files.may_close():
            event.ignore()
            return
        self._resized.stop()
        self.session.close()
        for worker in self.findChildren(Worker):
            worker.cancel()
            worker.join()
        if not self.preferences.presenting:
            self.preferences.save_place()
        self.settings.sync()


def _dropped_file(data: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), None)
