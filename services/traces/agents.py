"""The agent that a traced run belongs to, and what its model calls cost."""

from contextlib import suppress
from decimal import Decimal

from sqlmodel import col, select

from llm import prices
from llm.messages import Usage
from models.agents import Agent
from models.spending import ModelProfile
from rules.errors import Refusal, invalid, not_found
from rules.money import NANOS_PER_USD, parse_usd, to_usd
from rules.permissions import Permission
from rules.project import ModelEntry
from rules.spec import MAX_INSTRUCTIONS, Spec
from rules.traces.runs import Traced
from rules.traces.spans import Span
from services.access.policy import may, permitted
from services.agents.drafts import changed, create_agent, write_draft
from services.spending.profiles import save_profile
from services.work.transaction import Tx

MAX_NEW_AGENTS = 20
_MAX_COST = 100_000 * NANOS_PER_USD
_FROM_TRACES = "Created from its traces."


class Directory:
    """Looks each agent and each price up once in a transaction."""

    def __init__(self, tx: Tx) -> None:
        self._tx = tx
        self._agents: dict[str, Agent | None] = {}
        self._tariffs: dict[tuple[str, str], prices.Tariff | None] = {}
        self._created = 0
        self._profiles = _profiles(tx)

    def agent_of(self, traced: Traced) -> Agent:
        tx, name = self._tx, traced.agent
        if name not in self._agents:
            query = permitted(tx, Agent, Permission.RUNS_RECORD).where(Agent.name == name)
            self._agents[name] = tx.db.exec(query).first()
        agent = self._agents[name] = self._agents[name] or self._create(traced)
        if traced.system and _awaits_instructions(tx, agent):
            instructions = {"instructions": traced.system[:MAX_INSTRUCTIONS]}
            write_draft(tx, agent, changed(agent.draft, instructions))
        return agent

    def cost_of(self, traced: Traced) -> Decimal:
        return to_usd(min(sum(map(self._cost, traced.paid)), _MAX_COST))

    def _create(self, traced: Traced) -> Agent:
        if not traced.agent:
            raise invalid("Name the agent in `gen_ai.agent.name` or `service.name`.")
        if not self._tx.caller.holds(Permission.CREATE):
            raise not_found(f"The agent '{traced.agent}', which this key may not create,")
        if self._created >= MAX_NEW_AGENTS:
            raise invalid(f"One request creates at most {MAX_NEW_AGENTS} agents.")
        spec = Spec(model=self._profile_for(traced.paid[0]), description=_FROM_TRACES)
        agent = create_agent(self._tx, traced.agent, spec)
        self._created += 1
        return agent

    def _profile_for(self, span: Span) -> str:
        provider, model = _model_of(span)
        if profile := self._profile_of(model) or next(iter(self._profiles), None):
            return profile.name
        try:
            entry = ModelEntry.parse({"provider": provider, "model": model})
            save_profile(self._tx, "main", entry)
        except Refusal:
            raise invalid("A new agent needs a model profile. Save one first.") from None
        self._profiles = _profiles(self._tx)
        return "main"

    def _profile_of(self, model: str) -> ModelProfile | None:
        return next((profile for profile in self._profiles if profile.model == model), None)

    def _cost(self, span: Span) -> int:
        if "cost" in span.labels:
            with suppress(Refusal):
                return parse_usd(span.labels["cost"])
        if (key := _model_of(span)) not in self._tariffs:
            self._tariffs[key] = self._tariff(*key)
        tariff = self._tariffs[key]
        return tariff.cost(Usage(*span.tokens)) if tariff else 0

    def _tariff(self, provider: str, model: str) -> prices.Tariff | None:
        if (profile := self._profile_of(model)) is None:
            return prices.tariff(provider, model) if provider and model else None
        given = (p if p is None else to_usd(p) for p in (profile.input_price, profile.output_price))
        return prices.tariff(profile.provider, model, profile.base_url, *given)


def _profiles(tx: Tx) -> list[ModelProfile]:
    own = select(ModelProfile).where(ModelProfile.organisation_id == tx.organisation_id)
    return list(tx.db.exec(own.order_by(col(ModelProfile.id))))


def _model_of(span: Span) -> tuple[str, str]:
    return span.labels.get("provider", "").lower(), span.labels.get("model", "")


def _awaits_instructions(tx: Tx, agent: Agent) -> bool:
    """The span with the system text may come after the one that created the agent."""
    draft = agent.draft
    untouched = draft.description == _FROM_TRACES and not draft.instructions
    return untouched and may(tx, Agent, agent.id, Permission.EDIT)
