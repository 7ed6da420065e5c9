from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest
from sqlmodel import select

from models.spending import LedgerEntry
from rules.errors import Refusal
from services.knowledge.changes import MaterialChanged
from services.spending.caps import set_limit
from tests.scripted.embeddings import embeddings, vector_of
from tests.scripted.server import Fail, Raw
from tests.services.knowledge.library import add, create, embedding, found, save_embedder, search


def sent(server):
    return [text for request in server.requests for text in request["input"]]


def estimate(api, base):
    selection = "embeddingEstimate { passages likelyUsd atMostUsd }"
    return api.node(base, "KnowledgeBase", selection)["embeddingEstimate"]


def embed(api, base):
    api.do("knowledgeBaseEmbed", id=base, confirmedUsd=estimate(api, base)["atMostUsd"])
    api.work()


def spent(api):
    with api.store.reading(None) as tx:
        return sum(tx.db.exec(select(LedgerEntry.amount)))


@pytest.fixture
def free(api, model_server):
    save_embedder(api, model_server)
    return create(api, embeddingModel="embedder")


@pytest.fixture
def paid(api, model_server):
    save_embedder(api, model_server, price=1)
    return create(api, embeddingModel="embedder")


def test_free_embedding_starts_by_itself_and_finds_by_meaning(api, free, model_server):
    assert found(api, "money back") == []
    assert "keywords alone" in search(api, "card")["notices"][0]
    api.work()
    status = {"state": "COMPLETE", "passages": 3, "embedded": 3, "notice": None}
    assert embedding(api, free) == status
    assert found(api, "money back") == ["refunds.md"]
    assert set(model_server.paths) == {"/v1/embeddings"}


def test_keywords_decide_between_passages_that_mean_the_same(api, free):
    add(api, free, "other.md", "Code X17 blocks a card.")
    api.work()
    assert found(api, "plastic x17") == ["other.md", "cards.txt"]


def test_paid_embedding_waits_for_its_estimate_to_be_confirmed(api, paid, model_server):
    api.work()
    assert (embedding(api, paid)["state"], found(api, "card")) == ("WAITING", ["cards.txt"])
    assert api.refusal("knowledgeBaseEmbed", id=paid, confirmedUsd="0")["code"] == "PRICE_MOVED"
    assert model_server.requests == []
    price = estimate(api, paid)
    embed(api, paid)
    assert spent(api) == 1000 * len(" ".join(sent(model_server)).split())
    assert spent(api) <= Decimal(price["atMostUsd"]) * 10**9
    before = spent(api)
    assert (found(api, "plastic"), spent(api)) == (["cards.txt"], before + 1000)


def test_a_budget_holds_for_embedding_and_for_queries(api, paid):
    embed(api, paid)
    add(api, paid, "pay.md", "A salary comes monthly.")
    with api.store.writing(api.caller) as tx:
        set_limit(tx, tx.organisation_id, 1)
    assert api.refusal("knowledgeBaseEmbed", id=paid, confirmedUsd="1")["code"] == "OVER_BUDGET"
    with pytest.raises(Refusal, match="budget"):
        search(api, "card")


def test_a_replaced_document_buys_only_its_new_passages(api, paid, model_server):
    embed(api, paid)
    model_server.requests.clear()
    text = "# Refunds\n\nRefunds arrive within five days.\n# Pay\nA salary comes monthly."
    add(api, paid, "refunds.md", text, replace=True)
    embed(api, paid)
    assert sent(model_server) == ["Pay\nA salary comes monthly."]


def test_vectors_of_another_model_are_never_compared(api, paid, model_server):
    embed(api, paid)
    save_embedder(api, model_server, price=1, model="other")
    assert (found(api, "plastic"), estimate(api, paid)["passages"]) == ([], 3)
    assert embedding(api, paid)["embedded"] == 0
    embed(api, paid)
    assert found(api, "plastic") == ["cards.txt"]


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (Fail(401), "refused the key"),
        (Fail(500), "unavailable"),
        (Raw({"data": [], "model": "m"}), "could not be read"),
        (Raw({"data": [{"embedding": [1.0]}], "model": "m"}), "1 vectors came for 3"),
    ],
)
def test_a_failure_stops_with_its_reason_and_can_be_resumed(api, free, model_server, reply, reason):
    model_server.script = lambda body: reply
    api.work()
    status = embedding(api, free)
    assert (status["state"], status["embedded"]) == ("STOPPED", 0)
    assert reason in status["notice"]
    model_server.script = embeddings
    embed(api, free)
    assert embedding(api, free)["state"] == "COMPLETE"


def test_a_query_that_cannot_be_embedded_is_an_error_and_not_an_empty_result(
    api, free, model_server
):
    api.work()
    model_server.script = lambda body: Fail(401)
    with pytest.raises(Refusal, match="could not be embedded"):
        search(api, "card")


def test_a_document_added_during_the_job_is_embedded_before_the_change_is_announced(
    api, free, model_server
):
    def add_once(body):
        model_server.script = embeddings
        with ThreadPoolExecutor() as pool:
            pool.submit(add, api, free, "pay.md", "A salary comes monthly.").result()
        return embeddings(body)

    heard = []
    api.store.hooks[MaterialChanged].append(lambda tx, change: heard.append(change.resource.name))
    model_server.script = add_once
    api.work()
    assert (found(api, "wage"), heard) == (["pay.md"], ["handbook"])


def test_google_embeds_documents_and_queries_for_their_tasks(api, model_server):
    def google(body):
        texts = [each["content"]["parts"][0]["text"] for each in body["requests"]]
        return Raw({"embeddings": [{"values": vector_of(text)} for text in texts]})

    save_embedder(api, model_server, provider="google", model="gemini-embedding-001")
    model_server.script = google
    create(api, embeddingModel="embedder")
    api.work()
    assert found(api, "plastic") == ["cards.txt"]
    tasks = [request["requests"][0]["taskType"] for request in model_server.requests]
    assert tasks == ["RETRIEVAL_DOCUMENT", "RETRIEVAL_QUERY"]


def test_a_provider_without_embeddings_says_so(api, model_server):
    save_embedder(api, model_server, provider="anthropic")
    base = create(api, embeddingModel="embedder")
    api.work()
    assert "offers no embeddings" in embedding(api, base)["notice"]
