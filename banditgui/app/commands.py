"""Every command of the window, as one table. The menus, the keys and the shortcut sheet all come from it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from PySide6.QtWidgets import QMenu

from banditgui.app.export_menu import ExportMenu
from banditgui.app.file_actions import FileActions
from banditgui.app.preferences import Preferences
from banditgui.pages.page import Page
from banditgui.panels.sidebar import Sidebar
from banditgui.panels.transport import Transport
from banditgui.state.lesson_edits import edited_lesson, reset_lesson
from banditgui.state.session import Session
from banditgui.theme.look import THEMES
from core.spec.view import TABS


@dataclass(frozen=True)
class Command:
    id: str
    text: str
    keys: tuple[str, ...]
    run: Callable[[], object]
    checked: Callable[[], bool] | None = None
    enabled: Callable[[], bool] | None = None
    yielding: bool = False  # a focused control that has a use for the key gets it first


Table = dict[str, list[Command | QMenu | None]]  # by menu; None is a separator


class Parts(Protocol):
    """What the commands act on."""

    session: Session
    files: FileActions
    preferences: Preferences
    sidebar: Sidebar
    transport: Transport
    recent_menu: QMenu
    export_menu: ExportMenu

    @property
    def page(self) -> Page: ...

    def close(self) -> bool: ...

    def turn_page(self, change: int) -> None: ...

    def toggle_presenting(self) -> None: ...

    def show_gallery(self) -> None: ...

    def show_manual(self, page: str) -> None: ...

    def start_tour(self) -> None: ...


def commands(parts: Parts) -> Table:
    session, files, preferences, lesson = parts.session, parts.files, parts.preferences, parts.sidebar.walk
    document, playhead, transport = session.document, session.playhead, parts.transport

    def playback(id: str, text: str, keys: tuple[str, ...], run: Callable[[], object]) -> Command:
        return Command(id, text, keys, run, enabled=lambda: parts.page.uses_playhead, yielding=True)

    def of_a_page(id: str, text: str, key: str) -> Command:
        return Command(
            id, text, (key,), lambda: parts.page.commands[id](), None, lambda: id in parts.page.commands, True
        )

    def tab(number: int, name: str) -> Command:
        show = partial(session.set, "view.tab", name)
        return Command(f"tab-{name}", TABS[name], (f"Ctrl+{number}",), show, lambda: session.view.tab == name)

    def theme(name: str) -> Command:
        choose, text = partial(preferences.set_theme, name), f"{THEMES[name].title} theme"
        return Command(f"theme-{name}", text, (), choose, lambda: session.look.theme == THEMES[name])

    return {
        "&File": [
            Command("new", "&New", ("Ctrl+N",), files.new),
            Command("open", "&Open…", ("Ctrl+O",), files.choose_and_open),
            parts.recent_menu,
            None,
            Command("save", "&Save", ("Ctrl+S",), files.save),
            Command("save-as", "Save &as…", ("Ctrl+Shift+S",), files.save_as),
            parts.export_menu,
            None,
            Command("quit", "&Quit", ("Ctrl+Q",), parts.close),
        ],
        "&Edit": [
            Command("undo", "&Undo", ("Ctrl+Z",), document.undo, enabled=lambda: document.can_undo),
            Command("redo", "&Redo", ("Ctrl+Shift+Z", "Ctrl+Y"), document.redo, enabled=lambda: document.can_redo),
            None,
            Command("paste", "&Paste arms from a spreadsheet", ("Ctrl+V",), parts.sidebar.bandit.paste),
            Command("new-seed", "New &seed", ("D",), transport.new_seed, yielding=True),
            Command("notes", "&Title and notes…", (), parts.sidebar.edit_notes),
        ],
        "&Playback": [
            playback("play", "Play or pause", ("Space", ".", "B"), playhead.toggle),  # a remote's "blank" sends . or B
            playback("forward", "Step forward", ("Right",), partial(playhead.nudge, 1)),
            playback("back", "Step back", ("Left",), partial(playhead.nudge, -1)),
            playback("start", "Go to the start", ("Home",), partial(playhead.hold_at, 0)),
            playback("end", "Go to the end", ("End",), lambda: playhead.hold_at(playhead.steps)),
            playback("restart", "Restart", ("R",), playhead.restart),
            playback("faster", "Faster", ("]",), partial(transport.change_speed, 1)),
            playback("slower", "Slower", ("[",), partial(transport.change_speed, -1)),
            None,
            of_a_page("reveal", "Reveal the game", "V"),
            of_a_page("new-game", "New game", "N"),
        ],
        "&View": [
            *(tab(number, name) for number, name in enumerate(TABS, 1)),
            of_a_page("next-run-view", "Scene, swarm or details", "S"),
            None,
            Command("hide", "Hide true values", ("H",), session.toggle_truth, lambda: session.truth_hidden, None, True),
            Command("pin", "Pin the curves", ("G",), session.toggle_pin, lambda: bool(session.view.pinned), None, True),
            Command(
                "fill", "Fill the window with the next plot", ("F",), lambda: parts.page.fill_next(), yielding=True
            ),
            Command(
                "lock", "Lock the y axis pointed at", ("L",), lambda: parts.page.lock_plot_in_hand(), yielding=True
            ),
            Command("present", "Present", ("F5", "F11"), parts.toggle_presenting, lambda: session.look.presenting),
            None,
            Command("larger", "Larger text", ("Ctrl++", "Ctrl+="), partial(preferences.change_text_size, 1)),
            Command("smaller", "Smaller text", ("Ctrl+-",), partial(preferences.change_text_size, -1)),
            Command("usual-size", "Usual text size", ("Ctrl+0",), partial(preferences.set_text_step, 0)),
            None,
            *map(theme, THEMES),
            Command("next-theme", "Next theme", ("T",), preferences.next_theme, yielding=True),
            None,
            Command("reduce-motion", "Reduce motion", (), preferences.toggle_motion, lambda: session.look.still),
        ],
        "&Lesson": [
            Command("gallery", "&Gallery…", ("Ctrl+L",), parts.show_gallery),
            Command("page-down", "Forward: step, answer, stage, lesson", ("PgDown",), partial(parts.turn_page, 1)),
            Command("page-up", "Back", ("PgUp",), partial(parts.turn_page, -1)),
            Command("answer", "Show or hide the answer", ("A",), lesson.toggle_answer, yielding=True),
            Command("next-lesson", "Next lesson", ("Ctrl+PgDown",), partial(lesson.turn_lesson, 1)),
            Command("previous-lesson", "Previous lesson", ("Ctrl+PgUp",), partial(lesson.turn_lesson, -1)),
            None,
            Command(
                "reset-lesson",
                "Reset lesson",
                (),
                partial(reset_lesson, document),
                None,
                lambda: bool(edited_lesson(document)),
            ),
        ],
        "&Help": [
            Command("tour", "One-minute &tour", (), parts.start_tour),
            Command("manual", "&Manual", (), partial(parts.show_manual, "teachers-guide")),
            Command("glossary", "&Glossary", (), partial(parts.show_manual, "glossary")),
            None,
        ],
    }
