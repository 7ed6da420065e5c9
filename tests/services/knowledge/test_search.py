import asyncio
from dataclasses import replace

import pytest
import sqlalchemy as sa

from llm.embeddings import local
from rules.errors import Refusal
from rules.permissions import Permission
from rules.spec import NamedText
from services.access.callers import found_organisation
from services.knowledge import search as searching
from tests.services.knowledge.library import add, create, embedding, found, search
from tests.support import Api


def prepare(api, *names):
    with api.store.reading(api.caller) as tx:
        return searching.prepare(tx, names)


def ask(api, names, query, **options):
    return asyncio.run(searching.search(api.store, prepare(api, *names), query, **options))


def indexed(api):
    with api.store.reading(None) as tx:
        return tx.db.connection().scalar(sa.text("SELECT count(*) FROM chunk_words"))


def test_a_document_is_found_by_other_forms_of_its_words_at_once(api):
    create(api)
    [hit] = search(api, "When is my REFUND arriving?")["hits"]
    assert (hit["heading"], hit["text"]) == ("Refunds", "Refunds arrive within five days.")
    assert found(api, "parcels") == ["shipping.html"]


def test_a_search_says_when_nothing_is_relevant(api):
    create(api)
    result = search(api, "Which days does the Berlin museum open its sculpture garden?")
    assert result["hits"]
    assert not result["found"]


@pytest.mark.parametrize(
    "query",
    ['card" OR "x', "card* NOT lost", "card:* & !(a | b)'", "NEAR(card\\", "card\x00\ud800"],
)
def test_a_query_stays_text(api, query):
    create(api)
    assert found(api, query) == ["cards.txt"]


@pytest.mark.parametrize("query", ["", "  ", "?!", "the of"])
def test_a_query_without_words_finds_nothing(api, query):
    create(api)
    assert search(api, query)["hits"] == []


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("Le café ouvre", "CAFE"),
        ("Form № 11", "no"),
        ("退款将在五天内到账", "退款"),
        ("Возврат денег", "возврат"),
    ],
)
def test_other_scripts_and_accents_are_found(api, text, query):
    create(api, files={"a.txt": text, "b.txt": "Something else"})
    assert found(api, query) == ["a.txt"]


def test_filters_match_metadata(api):
    base = create(api, files={})
    add(api, base, "de.md", "Fees in Germany", metadata={"country": ["DE", "AT"], "year": 2026})
    add(api, base, "fr.md", "Fees in France", metadata={"country": "FR", "year": 2026})
    assert found(api, "fees", {"country": "at", "year": "2026"}) == ["de.md"]
    assert len(found(api, "fees", {"country": ["DE", "FR"]})) == 2
    assert found(api, "fees", {"team": "x"}) == []
    with pytest.raises(Refusal, match="metadata"):
        found(api, "fees", {"year": {"above": 1}})


def test_a_restricted_document_is_hidden_from_all_but_its_readers_and_the_editors(api):
    base, reader, other = create(api), api.as_role("member"), api.as_role("operator")
    before = search(other, "lost card pin")
    secret = add(api, base, "pins.md", "Every card pin", readerIds=[reader.caller.member_id])
    assert found(api, "pin") == found(reader, "pin") == ["pins.md"]
    assert search(other, "lost card pin") == before
    listed = other.node(base, "KnowledgeBase", "documentCount documents { totalCount }")
    assert listed == {"documentCount": 3, "documents": {"totalCount": 3}}
    with pytest.raises(Refusal, match="not found"):
        other.node(secret, "Document", "text")
    assert other.refusal("documentDelete", id=secret)["code"] == "NOT_FOUND"
    assert reader.refusal("documentUpdate", id=secret, openToAll=True)["code"] == "FORBIDDEN"
    api.do("documentUpdate", id=secret, openToAll=True)
    assert other.node(secret, "Document", "text readers { id }")["readers"] is None
    assert found(other, "pin") == ["pins.md"]


def test_another_organisation_sees_and_changes_nothing(api):
    base = create(api)
    with api.store.writing(None) as tx:
        stranger = Api(api.store, found_organisation(tx, "Other"))
    file = {"name": "a.md", "text": "x"}
    assert stranger.refusal("documentAdd", knowledgeBase=base, file=file)["code"] == "NOT_FOUND"
    assert prepare(stranger, "handbook").sources == ()
    create(stranger, files={"theirs.md": "A lost card costs a fee."})
    assert (found(api, "card"), found(stranger, "card")) == (["cards.txt"], ["theirs.md"])
    readers = [stranger.caller.member_id]
    refusal = api.refusal("documentAdd", knowledgeBase=base, file=file, readerIds=readers)
    assert refusal["field"] == ["readerIds"]


def test_a_private_base_is_left_out_of_the_searches_of_others(api):
    base, member = create(api), api.as_role("member")
    assert ask(member, ["handbook"], "card").passages
    api.do("resourceVisibilitySet", id=base, visibility="PRIVATE")
    assert ask(member, ["handbook"], "card").hits == []


def test_a_key_for_one_agent_searches_through_that_agent_only(api):
    create(api)
    only = {"only_resource": "agt_1", "only_permissions": frozenset([Permission.RUN])}
    narrowed = Api(api.store, replace(api.caller, **only))
    assert ask(narrowed, ["handbook"], "card").passages
    with pytest.raises(Refusal, match="not found"):
        search(narrowed, "card")


def test_replacing_and_deleting_leave_no_old_words(api):
    base = create(api)
    before = prepare(api, "handbook").fingerprint
    file = {"name": "cards.txt", "text": "Freeze a stolen card."}
    assert api.refusal("documentAdd", knowledgeBase=base, file=file)["code"] == "CONFLICT"
    assert (found(api, "lost"), prepare(api, "handbook").fingerprint) == (["cards.txt"], before)
    document = add(api, base, *file.values(), replace=True)
    assert (found(api, "lost"), found(api, "stolen")) == ([], ["cards.txt"])
    assert prepare(api, "handbook").fingerprint != before
    api.do("documentDelete", id=document)
    assert (found(api, "stolen"), indexed(api)) == ([], 2)
    api.do("knowledgeBaseDelete", id=base)
    assert indexed(api) == 0


def test_a_temporary_document_ranks_as_it_would_if_it_were_stored(api):
    base = create(api)
    draft = NamedText(name="new.md", body="# Lost cards\nA new card arrives in two days.")
    query = "when does a new card arrive"
    tried = ask(api, ["handbook"], query, extra_documents=[draft]).hits
    assert (tried[0].document, tried[0].document_id, indexed(api)) == ("new.md", None, 3)
    add(api, base, draft.name, draft.body)
    stored = ask(api, ["handbook"], query).hits
    assert [(h.document, h.score) for h in tried] == [(h.document, h.score) for h in stored]


def test_several_bases_are_ranked_together(api):
    create(api)
    create(api, "fees", {"fees.md": "A lost card costs a replacement fee."})
    hits = ask(api, ["handbook", "fees"], "replacement for a lost card", limit=2).hits
    assert [(h.base, h.document) for h in hits] == [("fees", "fees.md"), ("handbook", "cards.txt")]


def test_a_smaller_passage_size_cuts_the_documents_again(api):
    base = create(api, files={"long.txt": "Cards are blue. " * 40})
    api.do("knowledgeBaseUpdate", id=base, settings={"passageCharacters": 200})
    assert embedding(api, base)["passages"] == indexed(api) == 4


def test_without_the_extra_keywords_work_and_it_says_so(api, monkeypatch):
    monkeypatch.delenv(local.SWITCH, raising=False)
    monkeypatch.setattr(local, "_installed", lambda: False)
    base = create(api, keywordsOnly=False)
    result, status = search(api, "lost card"), embedding(api, base)
    assert result["found"]
    assert "`embeddings` extra" in result["notices"][0]
    assert (status["state"], status["notice"]) == ("KEYWORDS_ONLY", result["notices"][0])


@pytest.mark.local_model
def test_the_local_model_finds_by_meaning(api, monkeypatch):
    monkeypatch.delenv(local.SWITCH, raising=False)
    base = create(api, keywordsOnly=False)
    api.work()
    assert embedding(api, base)["state"] == "COMPLETE"
    assert found(api, "How long until I am reimbursed?")[0] == "refunds.md"
    assert found(api, "Who painted the Mona Lisa?") == []
