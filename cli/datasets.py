"""Writing a first dataset, and looking through its cases, from the terminal."""

from collections.abc import Callable, Sequence
from typing import Any

from cli import session
from cli.local_models import announce_downloads, fetch
from cli.output import confirm, count, err, finish, json_usd, out
from cli.working import Step, work_off
from models.agents import Agent
from models.case_drafts import CaseWriting
from models.datasets import Case, CaseRevision, Dataset
from rules.errors import conflict, not_found
from rules.money import dollars
from rules.progress import WorkStatus
from services.access.policy import named
from services.datasets import writing
from services.datasets.queries import each_case
from services.datasets.writing_plan import Wish, WritingPlan, plan_first_set
from services.spending.caps import limits, spent_on
from services.work.transaction import Tx, chunks


def generate(agent_name: str, name: str | None, wish: Wish, yes: bool) -> dict[str, Any]:
    """Write the dataset, or go on with it if it is unfinished."""
    with session.reading() as tx:
        agent = named(tx, Agent, agent_name)
        name = name or writing.first_set_name(agent)
        dataset = writing.empty_dataset(tx, name, agent.id)
        unfinished = writing.unfinished_writing(tx, dataset.id) if dataset else None
    writing_id = _resume(unfinished, yes) if unfinished else _start(agent, name, wish, yes)
    work_off(lambda tx: Step("Writing cases", 0, 0, _cost(tx, writing_id)))
    with session.reading() as tx:
        ended, cost = writing.controlled(tx, writing_id), _cost(tx, writing_id)
    if ended.status is not WorkStatus.COMPLETED:
        raise conflict(
            f"{ended.reason or f'The writing is {ended.status}.'} It has cost {dollars(cost)}. "
            "The same command goes on from here, and buys nothing again."
        )
    result = {"dataset": name, "cases": ended.written, "summary": ended.summary}
    return result | {"cost_usd": json_usd(cost)}


def decide(
    use_case: Callable[[Tx, str, list[str]], object],
    done: str,
    name: str,
    keys: Sequence[str],
    as_json: bool,
) -> None:
    with session.writing() as tx:
        dataset = named(tx, Dataset, name)
        use_case(tx, dataset.id, _wordings(tx, dataset, keys))
    number = len(set(keys))
    document = {"dataset": name, "version": dataset.version, done: number}
    said = f"{name} v{dataset.version}, {count(number, 'case')} {done}"
    finish(as_json, document, lambda: out.say(said))


def _wordings(tx: Tx, dataset: Dataset, keys: Sequence[str]) -> list[str]:
    found = (pair for piece in chunks(keys) for pair in each_case(tx, dataset, keys=piece))
    current = {case.key: revision.id for case, revision in found}
    if unknown := [key for key in keys if key not in current]:
        raise not_found(f"The case '{unknown[0]}'")
    return [current[key] for key in keys]


def describe_case(case: Case, revision: CaseRevision) -> dict[str, Any]:
    standing = {"split": case.split, "keep_working": case.keep_working, "reviewed": case.reviewed}
    return {"id": case.key, **revision.content.stored(), **standing}


def show_cases(cases: Sequence[dict[str, Any]]) -> None:
    for case in cases:
        marks = [
            case["split"],
            *case.get("tags", ()),
            *(() if case["reviewed"] else ["unreviewed"]),
        ]
        out.say((case["id"], "bold"), (f"  {', '.join(marks)}", "dim"))
        for label, text in _lines(case):
            out.say((f"  {label}: ", "dim"), " ".join(text.split()))
    out.say(count(len(cases), "case"))


def _lines(case: dict[str, Any]) -> list[tuple[str, str]]:
    texts = {"Question": "input", "Right": "reference_answer", "Wrong": "counter_example"}
    lines = [(label, case[name]) for label, name in texts.items() if name in case]
    for check in case.get("checks", ()):
        settings = (f"{name} {value}" for name, value in check.items() if name != "type")
        lines.append((check["type"].capitalize(), check.get("description", ", ".join(settings))))
    return lines + ([("Note", case["note"])] if "note" in case else [])


def _start(agent: Agent, name: str, wish: Wish, yes: bool) -> str:
    with session.reading() as tx:
        plan = plan_first_set(tx, agent.id, wish)
        downloads = announce_downloads(tx, [plan.model.name])
    _show_plan(name, plan)
    confirm("Start?", yes)
    fetch(downloads)
    with session.writing() as tx:
        return writing.start_first_set(tx, agent.id, plan.price.at_most, name, wish).id


def _resume(unfinished: CaseWriting, yes: bool) -> str:
    with session.reading() as tx:
        spent, limit = _cost(tx, unfinished.id), limits(tx, [unfinished.id])[unfinished.id]
    rest = dollars(max(0, limit - spent))
    err.say(f"Resuming: {dollars(spent)} is spent, and the rest can cost at most {rest}.")
    confirm("Go on?", yes)
    with session.writing() as tx:
        return writing.resume_writing(tx, unfinished.id).id


def _show_plan(name: str, plan: WritingPlan) -> None:
    found, price = plan.found, plan.price
    sources = [
        count(found.rated_down, "rated-down answer"),
        count(found.keep_working, "ordinary run"),
        *([count(len(found.topics), "topic")] if found.topics else []),
    ]
    err.say(f"'{name}' gets up to {count(plan.cases, 'case')} from {', '.join(sources)}.")
    err.say(
        f"With the model '{plan.model.name}' that will likely cost {dollars(price.likely)}, "
        f"and at most {dollars(price.at_most)}."
    )


def _cost(tx: Tx, writing_id: str) -> int:
    return spent_on(tx, [writing_id])[writing_id]
