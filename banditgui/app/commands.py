"""Every command of the window, as one table. The menus, the keys and the shortcut sheet all come from it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from banditgui.theme.look import THEMES
from core.spec.view import TABS

if TYPE_CHECKING:
    from banditgui.window import MainWindow


@dataclass(frozen=True)
class Command:
    text: str
    keys: tuple[str, ...]
    run: Callable[[], object]
    checked: Callable[[], bool] | None = None
    enabled: Callable[[], bool] | None = None
    yielding: bool = False  # a focused control that has a use for the key gets it first


def commands(window: "MainWindow") -> dict[str, list[Command | str | None]]:
    """By menu. None is a separator, and a name stands for a submenu that the window builds."""
    session, files, lesson = window.session, window.files, window.sidebar.lesson
    document, playhead = session.document, session.playhead

    def playback(text: str, key: str, run: Callable[[], object], *more_keys: str) -> Command:
        return Command(text, (key, *more_keys), run, enabled=lambda: window.page.uses_playhead, yielding=True)

    def in_game(text: str, key: str, run: Callable[[], object]) -> Command:
        return Command(text, (key,), run, enabled=lambda: session.view.tab == "play", yielding=True)

    def jump(step: int) -> None:
        playhead.nudge(step - playhead.step)

    def is_tab(tab: str) -> bool:
        return session.view.tab == tab

    def is_theme(name: str) -> bool:
        return session.look.theme == THEMES[name]

    return {
        "&File": [
            Command("&New", ("Ctrl+N",), files.new),
            Command("&Open…", ("Ctrl+O",), files.choose_and_open),
            "recent",
            None,
            Command("&Save", ("Ctrl+S",), files.save),
            Command("Save &as…", ("Ctrl+Shift+S",), files.save_as),
            "export",
            None,
            Command("&Quit", ("Ctrl+Q",), window.close),
        ],
        "&Edit": [
            Command("&Undo", ("Ctrl+Z",), document.undo, enabled=lambda: document.can_undo),
            Command("&Redo", ("Ctrl+Shift+Z", "Ctrl+Y"), document.redo, enabled=lambda: document.can_redo),
            None,
            Command("&Paste arms from a spreadsheet", ("Ctrl+V",), window.sidebar.bandit.paste),
            Command("New &seed", ("D",), window.transport.new_seed, yielding=True),
            Command("&Title and notes…", (), window.sidebar.edit_notes),
        ],
        "&Playback": [
            playback("Play or pause", "Space", playhead.toggle, ".", "B"),  # a remote's "blank" button sends these
            playback("Step forward", "Right", partial(playhead.nudge, 1)),
            playback("Step back", "Left", partial(playhead.nudge, -1)),
            playback("Go to the start", "Home", partial(jump, 0)),
            playback("Go to the end", "End", lambda: jump(playhead.steps)),
            playback("Restart", "R", playhead.restart),
            playback("Faster", "]", partial(window.transport.change_speed, 1)),
            playback("Slower", "[", partial(window.transport.change_speed, -1)),
            None,
            in_game("Reveal the game", "V", lambda: window.game.reveal()),
            in_game("New game", "N", lambda: window.game.new_game()),
        ],
        "&View": [
            *(
                Command(title, (f"Ctrl+{number}",), partial(session.set, "view.tab", tab), partial(is_tab, tab))
                for number, (tab, title) in enumerate(TABS.items(), 1)
            ),
            None,
            Command("Hide true values", ("H",), session.toggle_truth, lambda: session.view.hide_truth, yielding=True),
            Command("Pin the curves", ("G",), session.toggle_pin, lambda: bool(session.ghosts), yielding=True),
            Command("Fill the window with the next plot", ("F",), lambda: window.page.fill_next(), yielding=True),
            Command("Present", ("F5", "F11"), window.toggle_presenting, lambda: session.look.presenting),
            None,
            Command("Larger text", ("Ctrl++", "Ctrl+="), partial(window.preferences.change_text_size, 1)),
            Command("Smaller text", ("Ctrl+-",), partial(window.preferences.change_text_size, -1)),
            Command("Usual text size", ("Ctrl+0",), partial(window.preferences.set_text_step, 0)),
            None,
            *(
                Command(
                    f"{theme.title} theme", (), partial(window.preferences.set_theme, name), partial(is_theme, name)
                )
                for name, theme in THEMES.items()
            ),
            Command("Next theme", ("T",), window.preferences.next_theme, yielding=True),
        ],
        "&Lesson": [
            "lessons",
            Command("Forward: step, answer, stage, lesson", ("PgDown",), partial(window.turn_page, 1)),
            Command("Back", ("PgUp",), partial(window.turn_page, -1)),
            Command("Show or hide the answer", ("A",), lesson.toggle_answer, yielding=True),
            Command("Next lesson", ("Ctrl+PgDown",), partial(lesson.turn_lesson, 1)),
            Command("Previous lesson", ("Ctrl+PgUp",), partial(lesson.turn_lesson, -1)),
        ],
        "&Help": [
            Command("Keyboard shortcuts", ("F1",), window.menus.show_shortcuts),
            Command("About BanditGUI", (), window.menus.show_about),
        ],
    }
