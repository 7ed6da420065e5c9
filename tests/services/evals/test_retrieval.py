import pytest

from rules.errors import Refusal
from tests import shop
from tests.services.evals.running import evaluate
from tests.services.knowledge.library import add, create

FOUND = "results { nodes { tries { documents } } }"


def found_in(api, run):
    return api.node(run["id"], "EvalRun", FOUND)["results"]["nodes"][0]["tries"][0]["documents"]


def test_results_do_not_name_a_restricted_document_to_those_who_may_not_read_it(api):
    base, reader, other = create(api), api.as_role("member"), api.as_role("operator")
    add(api, base, "pins.md", "Every card pin", readerIds=[reader.caller.member_id])
    dataset = api.do("datasetCreate", "dataset { id }", name="finding", knowledgeBase=base)["id"]
    cases = shop.jsonl([{"input": "card pin", "expected_documents": ["refunds.md"]}])
    api.do("datasetImport", id=dataset, file={"name": "cases.jsonl", "text": cases})

    run = evaluate(api, dataset)
    item = api.do("reviewSend", "item { id }", evalRun=run["id"], position=0)["id"]

    assert found_in(reader, run) == ["pins.md", "cards.txt"]
    assert reader.node(item, "ReviewItem", "id") == {"id": item}
    assert found_in(other, evaluate(other, dataset)) == ["cards.txt"]
    assert other.node(run["id"], "EvalRun", FOUND)["results"]["nodes"] == []
    with pytest.raises(Refusal, match="not found"):
        other.node(item, "ReviewItem", "id")
