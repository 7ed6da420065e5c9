"""Knowledge topics and their drafts."""

from collections.abc import Sequence
from typing import Any

from cli.output import Terminal, count, json_usd, out
from models.gaps import KnowledgeDraft, Topic
from rules.gaps import placeholders
from services.gaps import drafts, topics
from services.knowledge.documents import visible_documents
from services.spending.caps import spent_on
from services.work.transaction import Tx


def describe_topics(tx: Tx, listed: Sequence[Topic]) -> list[dict[str, Any]]:
    """Those that are still open first, and of them the most asked."""
    ids = [topic.id for topic in listed]
    facts, drafted = topics.facts_of(tx, ids), drafts.drafts_by_topic(tx, ids)
    documents = visible_documents(tx, [topic.document_id or "" for topic in listed])
    names = {key: document.name for key, document in documents.items()}
    ordered = sorted(listed, key=lambda t: (bool(t.document_id), -facts[t.id].gap_count))
    return [
        {
            "id": topic.id,
            "title": facts[topic.id].title,
            "gaps": facts[topic.id].gap_count,
            "covered": topic.document_id is not None,
            "covered_by": names.get(topic.document_id or ""),
            "draft": drafted[topic.id].id if topic.id in drafted else None,
        }
        for topic in ordered
    ]


def show_topics(described: Sequence[dict[str, Any]], to: Terminal = out) -> None:
    for topic in described:
        to.say((f"  {topic['title']}", "bold"), f"  ({count(topic['gaps'], 'conversation')})")
        if topic["covered"]:
            to.say(f"    Covered by {topic['covered_by'] or 'a document'}")
        elif topic["draft"]:
            to.say(f"    redraft gaps show {topic['draft']}")
        else:
            to.say(f"    redraft gaps draft {topic['id']}")


def describe_draft(tx: Tx, draft: KnowledgeDraft) -> dict[str, Any]:
    standing = drafts.standing_of(tx, [draft.id])[draft.id]
    return {
        "id": draft.id,
        "topic": draft.topic_id,
        "status": draft.status,
        "reason": draft.reason,
        "name": drafts.name_of(draft),
        "text": draft.body,
        "placeholders": placeholders(draft.body),
        "stale": standing.stale,
        "unsupported": not standing.sources,
        "added": draft.document_id is not None,
        "cost_usd": json_usd(spent_on(tx, [draft.id])[draft.id]),
    }


def show_draft(draft: dict[str, Any]) -> None:
    out.say(draft["text"])
    notes = {
        f"Its writing stopped. {draft['reason']}": draft["reason"],
        f"It lacks {count(len(draft['placeholders']), 'fact')}.": draft["placeholders"],
        "Unsupported: it rests on no document. Check its facts.": draft["unsupported"],
        "Stale: a document was added after it was written.": draft["stale"],
    }
    for note in (note for note, applies in notes.items() if applies):
        out.say((note, "yellow"))
    if draft["added"]:
        out.say("It has been added to the knowledge base.")
        return
    for command in ("edit {} FILE", "check {}", "add {}"):
        out.say((f"  redraft gaps {command.format(draft['id'])}", "bold"))
