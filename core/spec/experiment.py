"""The experiment: an immutable value that holds all that a file holds."""

from typing import Annotated, Any, Self

from pydantic import model_validator

from core.agents.agent import Agent, Sweep
from core.bandits.bandit import Bandit
from core.errors import ExperimentError
from core.spec.script import SCRIPT, Script, check_script
from core.spec.settings import (
    LARGEST,
    STEP,
    Choice,
    ListOf,
    Number,
    Settings,
    Table,
    Text,
    fold_key,
)
from core.spec.setup import AGENT_LIST, RUNS, SEED, STEPS
from core.spec.view import View

FORMAT = 1
STORIES = {
    "casino": "Slot machines",
    "restaurant": "Restaurant",
    "gardens": "Gardens",
    "clinic": "Clinic",
    "website": "Website",
}

_HIGHLIGHTS = ListOf(each=Text(), least=0, most=8)


class Study(Settings):
    from_step: Annotated[int, STEP] = 1
    sweep: Annotated[Sweep | None, Table(of=Sweep)] = None  # of a setting of the bandit


class Stage(Settings):
    """A variation of a lesson. Whatever it gives takes the place of the experiment's own."""

    label: Annotated[str, Text()] = ""
    question: Annotated[str | None, Text()] = None
    answer: Annotated[str | None, Text()] = None
    highlight: Annotated[tuple[str, ...] | None, _HIGHLIGHTS] = None
    story: Annotated[str | None, Choice(options=STORIES)] = None
    runs: Annotated[int | None, RUNS] = None
    steps: Annotated[int | None, STEPS] = None
    seed: Annotated[int | None, SEED] = None
    bandit: Annotated[Bandit | None, Table(of=Bandit)] = None
    agents: Annotated[tuple[Agent, ...] | None, AGENT_LIST] = None
    script: Annotated[Script | None, SCRIPT] = None
    study: Annotated[Study | None, Table(of=Study)] = None
    view: Annotated[View | None, Table(of=View)] = None

    def given(self, keys: tuple[str, ...]) -> dict[str, Any]:
        return {key: value for key in keys if (value := getattr(self, key)) is not None}


class Lesson(Settings):
    question: Annotated[str, Text()] = ""
    answer: Annotated[str, Text()] = ""
    highlight: Annotated[tuple[str, ...], _HIGHLIGHTS] = ()  # such as "agents.2.epsilon" or "bandit.shift"
    stages: Annotated[tuple[Stage, ...], ListOf(each=Table(of=Stage), least=0, most=50)] = ()


STAGED = ("story", "runs", "steps", "seed", "bandit", "agents", "script", "study", "view")
LESSON_TEXTS = ("question", "answer", "highlight")


class Experiment(Settings):
    format: Annotated[int, Number(low=1, high=FORMAT, whole=True)] = FORMAT
    title: Annotated[str, Text()] = ""
    notes: Annotated[str, Text()] = ""
    story: Annotated[str, Choice("Story", "The pictures and words. It changes no number.", options=STORIES)] = "casino"
    runs: Annotated[int, RUNS] = 2000
    steps: Annotated[int, STEPS] = 1000
    seed: Annotated[int, SEED] = 0
    bandit: Annotated[Bandit, Table(of=Bandit)] = Bandit()
    agents: Annotated[tuple[Agent, ...], AGENT_LIST] = ()
    script: Annotated[Script, SCRIPT] = ()
    study: Annotated[Study, Table(of=Study)] = Study()
    view: Annotated[View, Table(of=View)] = View()
    lesson: Annotated[Lesson, Table(of=Lesson)] = Lesson()

    @model_validator(mode="before")
    @classmethod
    def _known_format(cls, value: Any) -> Any:
        # Checked first: a newer file's unknown keys are not the cause to report.
        keys = value if isinstance(value, dict) else {}
        version = next((keys[key] for key in keys if fold_key(str(key)) == "format"), None)
        if isinstance(version, int | float) and FORMAT + 1 <= version <= LARGEST:
            raise ExperimentError(
                f"{version} is newer than this BanditGUI reads (format {FORMAT}); please upgrade", "format"
            )
        return value

    @model_validator(mode="after")
    def _script_fits(self) -> Self:
        self._check_scripts()
        return self

    def _check_scripts(self) -> None:
        check_script(self.script, self.bandit.arm_count)
        if pinned := self.view.pinned:
            check_script(pinned.script, pinned.bandit.arm_count, "view", "pinned")

    def with_stages_checked(self) -> Self:
        """Only for a whole lesson: once one stage is applied, the others no longer see the keys that they share."""
        for index, stage in enumerate(self.lesson.stages):
            try:
                self.at_stage(index)._check_scripts()
            except ExperimentError as fault:
                if fault.address.head == "script" and stage.script is None:
                    reason = f"{fault}, so this stage needs a script of its own"
                    raise ExperimentError(reason, "lesson", "stages", index) from None
                raise fault.inside("lesson", "stages", index) from None
        return self

    @property
    def shown_run(self) -> int:
        """The run, from 1, that views of a single run show."""
        return min(self.view.run, self.runs)

    @property
    def has_sweep(self) -> bool:
        return bool(self.study.sweep or any(agent.sweep for agent in self.agents))

    def at_stage(self, index: int) -> Self:
        """The experiment as a stage of its lesson has it."""
        if not self.lesson.stages:
            return self
        try:
            stage = self.lesson.stages[index]
        except IndexError:
            raise ExperimentError(f"must be from 0 to {len(self.lesson.stages) - 1}, not {index}", "stage") from None
        lesson = self.lesson.model_copy(update=stage.given(LESSON_TEXTS))
        return self.model_copy(update=stage.given(STAGED) | {"lesson": lesson})

    def as_data(self) -> dict[str, Any]:
        data = super().as_data()
        head = {key: data.pop(key) for key in ("title", "notes", "story") if key in data}
        sizes = {"runs": self.runs, "steps": self.steps, "seed": self.seed, "bandit": self.bandit.as_data()}
        return {"format": FORMAT} | head | sizes | data


def testbed() -> Experiment:
    """Sutton & Barto's figure 2.2."""
    agents = [
        {"kind": "greedy"},
        *({"kind": "epsilon-greedy", "epsilon": epsilon} for epsilon in (0.01, 0.1)),
    ]
    return Experiment.from_data({"title": "The ten-armed testbed", "agents": agents, "view": {"agent": 3}})
