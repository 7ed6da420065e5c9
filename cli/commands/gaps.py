"""Commands on knowledge gaps and their drafts."""

from pathlib import Path
from typing import Annotated

import typer

from cli.options import AgentName, Json, Yes, group

app = typer.Typer()
gaps = group(app, "gaps", "See what an agent did not know, and draft the missing documents.")

DraftId = Annotated[str, typer.Argument(metavar="DRAFT", help="The draft's id.")]


@gaps.command("list")
def list_topics(name: AgentName, as_json: Json = False) -> None:
    """List the topics that the agent lacked knowledge about."""
    import asyncio

    from cli import session
    from cli.output import finish, out
    from cli.views.gaps import describe_topics, show_topics
    from models.agents import Agent
    from services.access.policy import named
    from services.gaps import grouping, topics

    asyncio.run(grouping.group_searches(session.store()))
    with session.reading() as tx:
        found = describe_topics(tx, topics.list_topics(tx, named(tx, Agent, name).id).all(tx))
    finish(as_json, {"topics": found}, lambda: show_topics(found) if found else out.say("No gaps."))


@gaps.command()
def draft(
    topic: Annotated[str, typer.Argument(metavar="TOPIC", help="The topic's id.")],
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Draft a document for a topic, or draft it anew."""
    from cli.drafting import write_draft

    show(write_draft(topic, yes), as_json)


@gaps.command()
def show(draft_id: DraftId, as_json: Json = False) -> None:
    """Show a draft."""
    from cli import session
    from cli.output import finish
    from cli.views.gaps import describe_draft, show_draft
    from services.gaps.drafts import require_draft

    with session.reading() as tx:
        described = describe_draft(tx, require_draft(tx, draft_id))
    finish(as_json, described, lambda: show_draft(described))


@gaps.command()
def edit(
    draft_id: DraftId,
    file: Annotated[Path, typer.Argument(help="A Markdown file with the new text.")],
    as_json: Json = False,
) -> None:
    """Replace a draft's text. Its checks become void."""
    from cli import session
    from rules.documents.upload import read_upload
    from services.gaps import drafts

    text = read_upload(f"{file.stem}.md", file.read_bytes()).text
    with session.writing() as tx:
        drafts.edit_draft(tx, draft_id, drafts.require_draft(tx, draft_id).revision, text)
    show(draft_id, as_json)


@gaps.command()
def check(
    draft_id: DraftId,
    search: Annotated[bool, typer.Option("--search", help="Go through the real search.")] = False,
    budget: Annotated[str | None, typer.Option(metavar="USD", help="A new session limit.")] = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Measure whether a draft helps, from the result of the agent's open session."""
    from cli.drafting import check_draft
    from cli.output import finish, out
    from models.gaps import CheckLevel
    from rules.errors import conflict
    from rules.money import parse_usd
    from services.sessions.draft_results import summary_of

    level = CheckLevel.SEARCH if search else CheckLevel.CONTEXT
    done = check_draft(draft_id, level, None if budget is None else parse_usd(budget), yes)
    if done.comparison is None:
        raise conflict(summary_of(done))
    document = done.model_dump(include={"id", "level", "comparison", "fixes_without_draft"})
    finish(as_json, document | {"summary": summary_of(done)}, lambda: out.say(summary_of(done)))


@gaps.command()
def add(
    draft_id: DraftId,
    name: Annotated[str | None, typer.Option(help="The document's name, such as fees.md.")] = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Add a draft to its knowledge base. The agent can find it at once."""
    from cli import session
    from cli.embedding import finish_embedding
    from cli.output import show_notes
    from models.knowledge import KnowledgeBase
    from services.access.policy import require
    from services.gaps import drafts

    with session.writing() as tx:
        added = drafts.add_draft(tx, draft_id, drafts.require_draft(tx, draft_id).revision, name)
        base = require(tx, KnowledgeBase, added.base_id)
    show_notes(finish_embedding([base.name], yes))
    show(draft_id, as_json)
