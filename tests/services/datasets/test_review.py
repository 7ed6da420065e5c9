import pytest
from sqlmodel import select

from models.access import AuditEntry
from models.datasets import Case
from models.work import Event
from services.evals.review_queries import review_notes
from tests import shop

JUDGED = [
    {"id": good, "input": f"How long to return a {good}?", "reference_answer": "14 days"}
    for good in shop.GOODS[:4]
]
PLAIN = {"id": "ship", "input": "Where will a parcel go?", "contains": "Canada"}
VERDICT = "evalRun { comparison { verdict confirmedRegressions } }"
QUEUE = "reviewQueue { nodes { id reason result { case { key } } } }"


def compare(api, dataset):
    run = api.do("evalRunStart", "evalRun { id }", dataset=dataset, confirmedUsd="9", compare=True)
    api.work()
    return run["id"]


@pytest.fixture
def broken(api, model_server):
    """A dataset, and its run in which the draft breaks the four judged cases."""
    opened = shop.open_shop(api, model_server, cases=[*JUDGED, PLAIN])
    shop.write_instructions(api, opened.agent, shop.INSTRUCTIONS.replace("14", "30"))
    return opened.dataset, compare(api, opened.dataset)


def at(run, position=0, side=1):
    return {"evalRun": run, "position": position, "side": side}


def queue(api, dataset):
    return api.node(dataset, "Dataset", QUEUE)["reviewQueue"]["nodes"]


def queued(api, dataset):
    return [item["result"]["case"]["key"] for item in queue(api, dataset)]


def test_overturning_and_withdrawing_move_the_verdict_without_a_call(api, model_server, broken):
    _, run = broken
    calls = len(model_server.requests)

    after = api.do("gradeOverturn", VERDICT, of=at(run), passed=True, note="30 is right now.")
    back = api.do("gradeWithdraw", VERDICT, of=at(run))

    assert after["comparison"] == {"verdict": "NO_DIFFERENCE", "confirmedRegressions": 3}
    assert back["comparison"] == {"verdict": "WORSE", "confirmedRegressions": 4}
    assert len(model_server.requests) == calls
    assert api.refusal("gradeWithdraw", of=at(run))["code"] == "CONFLICT"


def test_overturning_needs_a_note_a_try_and_another_grade(api, broken):
    _, run = broken
    assert api.refusal("gradeOverturn", of=at(run), passed=True, note=" ")["field"] == ["note"]
    assert api.refusal("gradeOverturn", of=at(run), passed=False, note="x")["code"] == "CONFLICT"
    assert api.refusal("gradeConfirm", of=at(run, 99))["code"] == "NOT_FOUND"


def test_agreement_counts_only_grades_that_the_judge_decided(api, broken):
    dataset, run = broken
    api.do("gradeOverturn", of=at(run), passed=True, note="Fine.")
    for position in (1, 1, 2, 4):
        api.do("gradeConfirm", of=at(run, position))

    found = api.node(dataset, "Dataset", "judgeAgreement { compared tooStrict tooLenient text }")

    assert found["judgeAgreement"] == {
        "compared": 3,
        "tooStrict": 1,
        "tooLenient": 0,
        "text": "Judge and people agreed on 2 of 3 answers.",
    }


def test_confirmed_regressions_wait_once_and_follow_changed_grades(api, broken):
    dataset, run = broken
    compare(api, dataset)
    assert queued(api, dataset) == shop.GOODS[:4]

    api.do("gradeOverturn", of=at(run), passed=True, note="Fine.")
    assert queued(api, dataset) == shop.GOODS[1:4]

    api.do("gradeWithdraw", of=at(run))
    assert queued(api, dataset) == shop.GOODS[:4]


def test_a_check_of_suggestions_sends_nothing_to_review(api, model_server):
    cases = [case | {"contains": "14 days"} for case in shop.CASES[:-1]]
    opened = shop.open_shop(api, model_server, cases=cases)
    assert shop.improve(api, opened.agent)["check"]["comparison"]["confirmedRegressions"] == 7
    assert queue(api, opened.dataset) == []


def test_a_failed_case_is_sent_by_hand_and_settled_once(api, model_server):
    dataset = shop.open_shop(api, model_server, cases=[shop.CASES[0], PLAIN]).dataset
    run = api.do("evalRunStart", "evalRun { id }", dataset=dataset, confirmedUsd="9")["id"]
    api.work()

    item = api.do("reviewSend", "item { id }", evalRun=run, position=0)["id"]
    assert api.do("reviewSend", "item { id }", evalRun=run, position=0)["id"] == item
    assert api.refusal("reviewSend", evalRun=run, position=1)["code"] == "INVALID"
    assert [each["reason"] for each in queue(api, dataset)] == ["SENT"]

    api.do("reviewSettle", id=item, note="The period is stale.")
    assert queue(api, dataset) == []
    assert api.refusal("reviewSettle", id=item, note="No.")["code"] == "CONFLICT"


def test_notes_are_kept_by_case_without_credentials_and_audited(api, broken):
    dataset, run = broken
    api.do("reviewSettle", id=queue(api, dataset)[0]["id"], note="Intended.")
    api.do("gradeOverturn", of=at(run), passed=True, note="Tried with sk-" + "a1B2" * 10)
    api.do("gradeConfirm", of=at(run, 1), note="About another case.")

    with api.store.reading(api.caller) as tx:
        case = tx.db.exec(select(Case.id).where(Case.key == "lamp")).one()
        ((settled, overturned),) = review_notes(tx, [case]).values()
        audited = set(tx.db.exec(select(AuditEntry.action)))
        announced = set(tx.db.exec(select(Event.kind).where(Event.topic == dataset)))

    assert settled == "Intended."
    assert overturned.startswith("Tried with") and "a1B2" not in overturned
    assert {"review.settled", "grade.overturned", "grade.confirmed"} <= audited & announced


def test_grading_needs_the_right_to_edit_and_the_queue_that_to_read_answers(api, broken):
    dataset, run = broken
    item = queue(api, dataset)[0]["id"]
    operator, viewer = api.as_role("operator"), api.as_role("viewer")

    assert len(queue(operator, dataset)) == 4
    assert operator.refusal("gradeConfirm", of=at(run))["code"] == "FORBIDDEN"
    assert operator.refusal("reviewSettle", id=item, note="x")["code"] == "FORBIDDEN"
    assert queue(viewer, dataset) == []
    assert viewer.refusal("reviewSettle", id=item, note="x")["code"] == "NOT_FOUND"


def test_a_grade_holds_in_every_run_that_reuses_the_answer(api, broken):
    dataset, run = broken
    later = compare(api, dataset)

    api.do("gradeOverturn", of=at(later, position=4, side=0), passed=False, note="Too curt.")

    selection = "results { nodes { outcome tries { humanGrade { note } } } }"
    for each in (run, later):
        result = api.node(each, "EvalRun", selection)["results"]["nodes"][4]
        assert result["outcome"] == "UNDECIDED"  # the sides now differ, and were asked only once
        assert [t["humanGrade"] for t in result["tries"]] == [{"note": "Too curt."}, None]
