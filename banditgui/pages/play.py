"""The Play view: the class pulls the arms itself, and only then sees the truth and how the agents did."""

import secrets
from functools import partial

import numpy as np
from PySide6.QtGui import QHideEvent

from banditgui.charts.chart import Chart
from banditgui.figures.arm_rows import ArmRow, ArmRows
from banditgui.figures.arms import arm_axis, violins
from banditgui.figures.decision import highlight, reward_dots
from banditgui.figures.figure import Axis, Dots, Figure, Mark
from banditgui.pages.page import Page
from banditgui.state import computing
from banditgui.state.results import AgentResults
from banditgui.state.session import Session
from banditgui.widgets.arm_table import ArmTable
from banditgui.widgets.basic import STRETCH, Button, column, explain, holder, keep_count, label, row
from banditgui.widgets.fields import NumberField
from banditgui.widgets.plot_card import PlotCard
from banditgui.widgets.score_table import ScoreTable
from banditgui.worker import Preparer
from core.engine.loop import Task
from core.results.game import Game
from core.results.replay import Trace
from core.results.true_values import TrueArms
from core.text import counted, decimals_apart, show, show_fixed

_MOST_BUTTONS = 20


class PlayPage(Page):
    uses_playhead = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.buttons: list[Button] = []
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
            tip="Type an arm's number and press Enter",
        )
        self.reveal_button = Button("Reveal", self.reveal, tip="End the game, and show the truth (V)", role="primary")
        self.new_button = Button("New game", self.new_game, tip="Draw or shuffle the arms again (N)")
        self.picture = PlotCard(session, self.toggle_fill, Chart(session.look, zoomable=False), framed=False)
        self.picture.chart.clicked.connect(lambda place, _: self.pull(round(place) - 1))
        self.table, self.scores = ArmTable(session), ScoreTable(session, "Everyone's score")
        self._button_row = row()
        self._by_number = holder(row(label("Pull arm"), self.arm_field, STRETCH))
        self._rivals = label(role="muted", wrap=True)
        self.table.stand_under(self.picture.chart)
        board = holder(column((self.picture, 1), self.table, margin=4, spacing=0), "card")
        head = holder(
            row((self.headline, 1), label("Pulls", "muted"), self.budget_field, self.new_button, self.reveal_button)
        )
        self._buttons = holder(self._button_row)
        self.setLayout(column(head, (board, 1), self._buttons, self._by_number, self._rivals, self.scores))
        self.revealed = False
        self._dealt: object = None
        self._dealer = Preparer(self, self._take_game)  # a long schedule is slow to shuffle
        self._dealer.updated.connect(self._refresh_if_shown)

    def plots(self) -> list[PlotCard]:
        return [self.picture]

    def new_game(self) -> None:
        self._dealt = None
        self.refresh()

    def pull(self, arm: int) -> None:
        if not (self.revealed or self._dealer.busy) and self.game.left and 0 <= arm < self.game.bandit.arm_count:
            self.game.pull(arm)
            self.refresh()
            self.table.scroll_to(arm)

    def reveal(self) -> None:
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
        self.rivals.clear()

    @property
    def _truth(self) -> TrueArms | None:
        return self.game.true_arms if self.revealed else None

    def _take_game(self, game: Game) -> None:
        self.game = game

    def _deal_if_needed(self) -> None:
        session = self.session
        bandit, budget = session.experiment.bandit, session.view.budget
        work = 20 * bandit.arm_count * len(bandit.phases)
        if self._dealt != (bandit, session.document.openings):
            self._dealt, self.revealed = (bandit, session.document.openings), False
            self._dealer.prepare(partial(Game, bandit, secrets.randbelow(10**12), budget), work)
        elif not (self.revealed or self._dealer.busy) and self.game.budget != max(budget, len(self.game.arms)):
            self._dealer.prepare(partial(self.game.with_budget, budget), work)

    def rebuild(self) -> None:
        session = self.session
        self._deal_if_needed()
        self.table.setVisible(not self._dealer.busy)
        if self._dealer.busy:
            self.scores.hide()
            self.picture.set_figure(Figure(message="Shuffling the arms…"))
            return
        game, count = self.game, self.game.bandit.arm_count
        run = Task(game.bandit, (), range(1), game.budget, game.seed)
        self.rivals.request(run, [entry.agent for entry in session.playable], partial(computing.one_run, run, 0))
        # A name such as "Roses" would give away where the shuffle put an arm.
        names = [str(number) for number in range(1, count + 1)]
        if self.revealed:
            names = [
                number if name == number else f"{number} {name}"
                for number, name in zip(names, game.bandit.arm_names, strict=True)
            ]
        self._show_controls(count)
        self._show_picture(names)
        self._show_table(names)
        self._show_scores()

    def _show_controls(self, count: int) -> None:
        game, playing = self.game, bool(self.game.left and not self.revealed)
        keep_count(self.buttons, count if count <= _MOST_BUTTONS else 0, self._button_row, self._new_button)
        for button in self.buttons:
            button.setEnabled(playing)
        self._buttons.setVisible(not self.revealed)
        self._by_number.setVisible(count > _MOST_BUTTONS and playing)
        self.reveal_button.setEnabled(not self.revealed)
        self.budget_field.show_value(self.session.view.budget)
        so_far = "Which arm pays best? "
        if game.arms:
            paid, total = (show(amount, game.bandit.decimals) for amount in (game.rewards[-1], sum(game.rewards)))
            so_far = f"Arm {game.arms[-1] + 1} paid {paid}. Total {total}. "
        if self.revealed:
            self.headline.setText(f"The truth, after {counted(len(game.arms), 'pull')}")
        else:
            self.headline.setText(so_far + (f"{counted(game.left, 'pull')} left." if game.left else "Now reveal!"))

    def _new_button(self) -> Button:
        arm = len(self.buttons)
        button = Button(str(arm + 1), partial(self.pull, arm), role="arm")
        explain(button, f"Pull arm {arm + 1}", f"Pull arm {arm + 1} (key {(arm + 1) % 10})" if arm < 10 else "")
        return button

    def _show_picture(self, names: list[str]) -> None:
        game, look = self.game, self.session.look
        marks: list[Mark] = []
        if truth := self._truth:
            marks += violins(truth, look, look.theme.muted)
        if game.arms:
            dots = reward_dots(np.array(game.arms), np.array(game.rewards), look.theme.text)
            marks.append(Dots(dots.x, dots.y, dots.colour, 7, opacity=0.55))
            marks.append(Dots(np.arange(1.0, len(names) + 1), game.estimates, look.theme.accent, 13, "d"))
            marks.append(Dots(dots.x[-1:], dots.y[-1:], look.theme.text, 16, "ring"))
        key = "• reward   ◆ Q, the average so far" + ("   — q*, the true value" if self.revealed else "")
        caption = key if game.arms or self.revealed else "Click an arm, or press its number. The rewards appear here."
        y = Axis("Reward", reach=(-0.04 * max(game.rewards, default=0),) if min(game.rewards, default=1) == 0 else ())
        self.picture.set_figure(Figure("Your pulls", caption, arm_axis(names, ""), y, marks))  # a dot at 0 stays whole
        self.picture.chart.set_overlay(
            [highlight(game.arms[-1], (-1e300, 1e300), look)] if game.arms and not self.revealed else []
        )

    def _show_table(self, names: list[str]) -> None:
        game, truth, last = self.game, self._truth, self.game.arms[-1] if self.game.arms else None
        decimals = max(2, game.bandit.decimals)
        decimals = decimals_apart(np.sort(truth.values)[-2:].tolist(), decimals) if truth else decimals
        rows = [ArmRow("q*", truth.values, decimals, marked=last)] if truth else []
        rows += [ArmRow("Q", game.estimates, decimals, marked=last), ArmRow("N", game.counts.copy(), 0, marked=last)]
        self.table.forget_widths()
        self.table.show_rows(ArmRows("Arm", names, rows, truth.gaps == 0 if truth else None))

    def _show_scores(self) -> None:
        session, game = self.session, self.game
        pulls = len(game.arms)
        rivals = counted(len(session.playable), "agent")
        self._rivals.setText(f"Playing the same bandit, with the same luck: {rivals}.")
        self._rivals.setVisible(bool(session.playable) and not self.revealed)
        self.scores.setVisible(self.revealed and pulls > 0)
        if not self.revealed or not pulls:
            return
        players: list[tuple[int | None, str, np.ndarray, np.ndarray]] = [
            (None, "You", np.array(game.rewards), np.array(game.gaps))
        ]
        for entry in session.playable:
            if (trace := self.rivals.get(entry.agent)) and trace.ready >= pulls:
                players.append((entry.style, entry.label, trace.rewards[:pulls], trace.gaps[:pulls]))
        decimals = max(2, game.bandit.decimals)
        players.sort(key=lambda player: -player[2].sum())
        rows = [
            [
                name,
                show_fixed(rewards.sum(), decimals),
                show_fixed(gaps.sum(), decimals),
                f"{np.count_nonzero(gaps == 0)} of {pulls}",
            ]
            for _, name, rewards, gaps in players
        ]
        header, most = (
            ["Player", "Total reward", "Regret", "Best-arm pulls"],
            max(5, self.height() // session.look.px(60)),
        )
        self.scores.show_rows([header, *rows], [player[0] for player in players], most)
