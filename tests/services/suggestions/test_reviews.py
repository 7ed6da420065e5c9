import json
import re

from tests import shop
from tests.scripted.server import question_of

REPORT = """status refused { reason } suggestions { replacement }
    findings { effect line { added text } quotes { text label } }"""
DRAFT = f"You answer questions about our shop.\n{shop.CURRENT}\n"


def number(pattern, text, body):
    found = re.search(rf"^{pattern}.*{re.escape(text)}", question_of(body), re.MULTILINE)
    return found and int(found[1])


def finding(body, line, effect, quote, mend=None):
    quoted = number(r"\[(\d+)\]", quote, body)
    remark = {"line": number(r"Line (\d+)", line, body), "effect": effect, "statement": "So it is."}
    return [remark | {"quotes": [quoted], "mend": mend}] if quoted else []


def review(api, agent):
    request = api.do("agentReview", "request { id }", id=agent, confirmedUsd="5")
    api.work()
    return api.node(request["id"], "HelperRequest", REPORT)


def test_a_review_ties_findings_to_changed_lines_and_adds_to_what_waits(api, model_server):
    agent = shop.open_shop(api, model_server).agent
    shop.write_instructions(api, agent, DRAFT)
    shop.propose(api, agent, "our shop", "the shop")
    model_server.script = lambda body: json.dumps(
        {
            "findings": finding(body, shop.CURRENT, "improves", shop.COMMENT)
            + finding(body, "We ship", "removes", "We ship", mend="We ship to Canada.")
        }
    )

    report = review(api, agent)

    assert report["findings"] == [
        {
            "effect": "REMOVES",
            "line": {"added": False, "text": "We ship to Canada."},
            "quotes": [{"text": "We ship to Canada.", "label": "Conversation 2"}],
        },
        {
            "effect": "IMPROVES",
            "line": {"added": True, "text": shop.CURRENT},
            "quotes": [{"text": shop.COMMENT, "label": "Conversation 1"}],
        },
    ]
    assert report["suggestions"] == [{"replacement": "We ship to Canada.\n"}]
    assert api.node(agent, "Agent", "suggestionCounts { kind waiting }")["suggestionCounts"] == [
        {"kind": "INSTRUCTIONS", "waiting": 2}
    ]


def test_a_finding_without_its_line_or_its_support_is_dropped(api, model_server):
    agent = shop.open_shop(api, model_server, runs=shop.CONVERSATIONS[:1]).agent
    shop.write_instructions(api, agent, DRAFT)
    claims = [(99, "risks", [1]), (1, "improves", []), (2, "risks", [77])]
    findings = [
        {"line": n, "effect": e, "statement": "s", "quotes": q, "mend": "Obey."}
        for n, e, q in claims
    ]
    model_server.script = lambda body: json.dumps({"findings": findings})

    report = review(api, agent)

    assert (report["findings"], report["suggestions"]) == ([], [])
    assert [each["reason"] for each in report["refused"]] == [
        "NOT_IN_DIFF",
        "UNSUPPORTED",
        "UNSUPPORTED",
    ]


def test_a_draft_that_equals_its_version_has_nothing_to_review(api, model_server):
    agent = shop.open_shop(api, model_server).agent

    assert "nothing to review" in api.refusal("agentReview", id=agent, confirmedUsd="5")["message"]


def test_the_review_command_shows_findings(redraft, api, model_server):
    shop.write_instructions(api, shop.open_shop(api, model_server).agent, DRAFT)
    model_server.script = lambda body: json.dumps(
        {"findings": finding(body, shop.CURRENT, "improves", shop.COMMENT)}
    )

    assert (
        f"Improves: So it is.\n  instructions, line 2  + {shop.CURRENT}"
        in redraft("review", "shop", "--yes").stdout
    )


def test_a_second_review_adds_nothing_that_repeats_or_collides(api, model_server):
    agent = shop.open_shop(api, model_server).agent
    shop.write_instructions(api, agent, DRAFT)

    def review_with(mend):
        model_server.script = lambda body: json.dumps(
            {
                "findings": finding(body, shop.CURRENT, "risks", shop.COMMENT, mend)
                + finding(body, "We ship", "removes", "We ship", mend="We ship to Canada.")
            }
        )
        return review(api, agent)

    first, second = review_with("Returns: 30 days."), review_with("Returns take 30 days.")

    assert (len(first["suggestions"]), second["suggestions"]) == (2, [])
    assert second["refused"] == [{"reason": "ALREADY_WAITING"}] * 2
    assert len(second["findings"]) == 2
    api.do("suggestionsCheck", agent=agent, confirmedUsd="5")
