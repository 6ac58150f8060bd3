"""One setting of an experiment, by its address: reading it, and changing it as a form would."""

from typing import Any

from core.agents.labels import palette_places
from core.bandits.bandit import ARM_COUNT
from core.spec import bandit_edits
from core.spec.address import Address
from core.spec.experiment import Experiment
from core.spec.settings import Setting, Settings


def value_at(experiment: Experiment, address: Address) -> Any:
    payouts = experiment.bandit.phases[0].payouts
    if address.parts == ("bandit", "law"):
        laws = {payout.law.name for payout in payouts}
        return laws.pop() if len(laws) == 1 else None
    if address.parts == ("bandit", "sd"):
        return max(payout.sd for payout in payouts)
    return experiment.value_at(address)


def fields_under(experiment: Experiment, table: Address) -> dict[Address, Setting]:
    """The rows of the form of an agent, or of the bandit."""
    settings: Settings = experiment.value_at(table)
    return {table / address: setting for address, setting in settings.form_fields()}


def setting_at(experiment: Experiment, address: Address) -> Setting | None:
    """None if the experiment has no such setting."""
    if address.parts == ("bandit", "arms"):
        return None if experiment.bandit.listed else ARM_COUNT
    if address.agent is not None:
        known = 0 <= address.agent < len(experiment.agents)
        return fields_under(experiment, Address(address.parts[:2])).get(address) if known else None
    if address.head in ("bandit", "view"):
        return fields_under(experiment, Address(address.parts[:1])).get(address)
    return dict(experiment.form_fields()).get(address)


def changes_for(experiment: Experiment, address: Address, value: Any) -> dict[str, Any]:
    """The top-level keys that change when one setting does."""
    key = str(address.head)
    if key == "bandit":
        return {key: bandit_edits.with_setting(experiment, address.rest, value)}
    return {key: getattr(experiment.changed_at(address, value), key)}


def without_agent(experiment: Experiment, place: int) -> dict[str, Any]:
    """The others keep their colours."""
    styled = list(zip(experiment.agents, palette_places(experiment.agents), strict=True))
    _, freed = styled.pop(place)
    return {"agents": [agent.changed(colour=style + 1) if style > freed else agent for agent, style in styled]}
