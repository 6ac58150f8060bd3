"""The Play view: the class pulls the arms itself, in a race with the agents, and only then sees the truth."""

import csv
import secrets
from functools import partial

import numpy as np
from PySide6.QtCore import QVariantAnimation
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QMenu

from banditgui.charts.chart import Chart
from banditgui.figures.race import Racer, race_figure
from banditgui.pages.game_results import GameResults
from banditgui.pages.page import Page
from banditgui.scene.game_tableau import game_tableau
from banditgui.scene.narration import sentence
from banditgui.scene.stage import Stage
from banditgui.state import computing
from banditgui.state.playhead import Beat
from banditgui.state.results import AgentResults
from banditgui.state.roster import Entry
from banditgui.state.session import Session
from banditgui.widgets.basic import Button, column, holder, label, row
from banditgui.widgets.dialogs import ask_where_to_save
from banditgui.widgets.fields import NumberField
from banditgui.widgets.plot_card import PlotCard
from banditgui.worker import Preparer
from core.bandits.bandit import Bandit
from core.engine.loop import Task
from core.errors import ExperimentError
from core.io.writing import replacing
from core.results.game import Game
from core.results.replay import Trace
from core.spec.bandit_edits import as_listed
from core.text import as_cell_text, counted

_PULL_MS = 1000
_WALKED, _PAID = 0.2, 0.65  # of the way through a pull


class PlayPage(Page):
    uses_playhead = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.rivals: AgentResults[Trace] = AgentResults(self)
        session.follow(self.rivals)
        self.commands = {"reveal": self.reveal, "new-game": self.new_game}
        self.headline = label(role="title", wrap=True)
        self.budget_field = NumberField(
            session, "Pulls", partial(session.set, "view.budget"), whole=True, digits=3, tip="Pulls in a game"
        )
        self.arm_field = NumberField(
            session,
            "Pull arm",
            lambda arm: self.pull(int(arm) - 1),
            whole=True,
            digits=3,
            tip="Type an arm's number and press Enter",
        )
        self.reveal_button = Button("Reveal", self.reveal, tip="End the game, and show the truth (V)", role="primary")
        self.new_button = Button("New game", self.new_game, tip="Draw or shuffle the arms again (N)")
        self.pulls_button, menu = Button("Your pulls…", tip="Save them, or give them to the agents"), QMenu(self)
        menu.addAction("Save as CSV…", self._save_pulls)
        menu.addAction("Open as a script: what would each agent do next?", self._open_as_script)
        self.pulls_button.drop_down(menu)
        self.stage, self.results = Stage(session, thinks=False), GameResults(session)
        self.stage.clicked.connect(lambda _, arm: self.pull(arm))
        self.race = PlotCard(session, self.toggle_fill, Chart(session.look, zoomable=False))
        self._by_number = holder(row(label("Pull arm", "muted"), self.arm_field))
        self._budget = holder(row(label("Pulls", "muted"), self.budget_field))
        head = holder(
            row(
                (self.headline, 1),
                self._by_number,
                self._budget,
                self.pulls_button,
                self.new_button,
                self.reveal_button,
            )
        )
        head.setMinimumHeight(session.look.px(42))
        self.setLayout(column(head, (holder(row((self.stage, 10), (self.race, 3))), 3), (self.results, 2)))
        self.revealed = False
        self._dealt: object = None
        self._dealer = Preparer(self, self._take_game)  # a long schedule is slow to shuffle
        self._dealer.updated.connect(self._refresh_if_shown)
        self._pulling = QVariantAnimation(self)
        self._pulling.setStartValue(0.0)
        self._pulling.setEndValue(1.0)
        self._pulling.setDuration(_PULL_MS)
        self._pulling.valueChanged.connect(self._show_step_if_shown)
        self._raced: object = None

    def plots(self) -> list[PlotCard]:
        return [self.results.hills] if self.revealed else [self.race]

    def new_game(self) -> None:
        self._dealt = None
        self.refresh()

    def pull(self, arm: int) -> None:
        if not (self.revealed or self._dealer.busy) and self.game.left and 0 <= arm < self.game.bandit.arm_count:
            self._pulling.stop()
            self.game.pull(arm)
            if not self.session.look.still:
                self._pulling.start()
            self.refresh()

    def reveal(self) -> None:
        self._pulling.stop()
        self.revealed = not self._dealer.busy
        self.refresh()

    def turn(self, change: int) -> bool:
        if turned := change > 0 and not self.revealed:
            self.reveal()
        return turned

    def take_digit(self, digit: int) -> bool:
        self.pull((digit - 1) % 10)
        return True

    def hideEvent(self, event: QHideEvent) -> None:
        self._pulling.stop()
        self.rivals.clear()
        self.results.many_runs.clear()

    def _take_game(self, game: Game) -> None:
        self.game = game

    def _deal_if_needed(self) -> None:
        session = self.session
        bandit, budget = session.experiment.bandit, session.view.budget
        work = 20 * bandit.arm_count * len(bandit.phases)
        if self._dealt != (bandit, session.document.openings):
            self._pulling.stop()
            self._dealt, self.revealed = (bandit, session.document.openings), False
            self._dealer.prepare(partial(Game, bandit, secrets.randbelow(10**12), budget), work)
        elif not (self.revealed or self._dealer.busy) and self.game.budget != max(budget, len(self.game.arms)):
            self._dealer.prepare(partial(self.game.with_budget, budget), work)

    @property
    def _names(self) -> list[str]:
        """Until the reveal, a name such as "Roses" would give away where the shuffle put an arm."""
        names = self.game.bandit.arm_names
        return names if self.revealed else [str(number) for number in range(1, len(names) + 1)]

    @property
    def _fixed_arms(self) -> Bandit:
        return as_listed(self.game.bandit, self.game.seed, 1)

    def _rivals(self) -> list[tuple[Entry, Trace]]:
        """The oracle's total would give the best arm away, so it joins only at the reveal."""
        entries = self.session.playing if self.revealed else self.session.exhibit.entries
        found = ((entry, self.rivals.get(entry.agent)) for entry in entries)
        return [(entry, trace) for entry, trace in found if trace and trace.ready >= len(self.game.arms)]

    def rebuild(self) -> None:
        session = self.session
        self._deal_if_needed()
        self._raced = None
        self.race.setVisible(not (self.revealed or self._dealer.busy))
        self.results.setVisible(self.revealed and bool(self.game.arms))
        if self._dealer.busy:
            self.stage.message = "Shuffling the arms…"
            self.stage.show_lanes([])
            return
        game = self.game
        run = Task(game.bandit, (), range(1), game.budget, game.seed)
        self.rivals.request(run, [entry.agent for entry in session.playable], partial(computing.one_run, run, 0))
        self.stage.arms_clickable = playing = bool(game.left and not self.revealed)
        self._by_number.setVisible(game.bandit.arm_count > 10 and playing)
        self._budget.setVisible(not (self.revealed or session.look.presenting))
        self.budget_field.show_value(session.view.budget)
        self.reveal_button.setVisible(not self.revealed)
        self.pulls_button.setVisible(self.revealed and bool(game.arms))
        if self.revealed and game.arms:
            self.results.show_game(game, self._fixed_arms, self._rivals(), max(3, self.height() // session.look.px(70)))

    def show_step(self) -> None:
        if self._dealer.busy or self._dealt is None:
            return
        session, game, exhibit = self.session, self.game, self.session.exhibit
        beat, progress = self._beat()
        tableau = game_tableau(game, self._names, beat, game.true_arms if self.revealed else None, coins=exhibit.coins)
        self.stage.show_lanes([tableau], progress)
        left = f"{counted(game.left, 'pull')} left." if game.left else "Now reveal!"
        if self.revealed:
            self.headline.setText(f"The truth, after {counted(len(game.arms), 'pull')}. The line on each gauge is q*.")
        elif game.arms:
            self.headline.setText(f"{sentence(tableau, exhibit.story)} {left}")
        else:
            arm = exhibit.story.arm
            self.headline.setText(f"The {arm}s are shuffled. Which is best? Click one, or press its number. {left}")
        self.stage.setAccessibleName(self.headline.text())
        if self._raced != (pulls := len(game.arms) - 1 if beat == Beat.CHOOSE else len(game.arms)):
            self._raced = pulls
            racers = [Racer(entry.short, entry.style, trace.rewards[:pulls]) for entry, trace in self._rivals()]
            you = Racer("You", None, np.array(game.rewards[:pulls]))
            self.race.set_figure(race_figure([you, *racers], exhibit.story.reward, game.bandit.decimals, session.look))

    def _beat(self) -> tuple[Beat, float]:
        """A pull is quick to walk over, since the choice is already made."""
        done = self._pulling.currentValue() if self._pulling.state() == QVariantAnimation.State.Running else 1.0
        if done < _WALKED:
            return Beat.CHOOSE, 0.55 + 0.45 * done / _WALKED
        if done < _PAID:
            return Beat.REWARD, (done - _WALKED) / (_PAID - _WALKED)
        return Beat.LEARN, (done - _PAID) / (1 - _PAID)

    def _save_pulls(self) -> None:
        if not (path := ask_where_to_save(self, "Save your pulls", "my pulls", {"csv": "CSV table"})):
            return
        pulls = zip(self.game.arms, self.game.rewards, strict=True)
        rows = [(step, as_cell_text(self._names[arm]), reward) for step, (arm, reward) in enumerate(pulls, 1)]
        try:
            with replacing(path, "utf-8-sig") as file:
                csv.writer(file).writerows([("step", "arm", "reward"), *rows])
        except ExperimentError as fault:
            self.session.refuse(fault)
        else:
            self.session.noticed.emit(f"Saved {path.name}.", False)

    def _open_as_script(self) -> None:
        session, game, arms = self.session, self.game, self._fixed_arms
        script = [{"arm": arm + 1, "reward": reward} for arm, reward in zip(game.arms, game.rewards, strict=True)]
        view = session.view.changed(tab="run", run_as="scene")
        changes = {
            "bandit": arms,
            "script": script,
            "steps": max(session.experiment.steps, len(script) + 1),
            "view": view,
        }
        if session.edit(lambda _: changes):
            session.playhead.pause()
            session.playhead.seek(len(script) + 1, Beat.CHOOSE)
            session.noticed.emit(
                "Every agent has now had your pulls, and makes its next choice. Undo takes this back.", False
            )
