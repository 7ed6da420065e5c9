import pytest

from rules.anchoring import Unusable
from rules.evidence import TextProposal
from rules.proposals import safe_idea, vet

DRAFT = "Greet {{name}}.\r\nEscalate to kim@shop.example.\r\nBe brief."
EVIDENCE = [
    "I am ann@mail.example, +49 171 2345678, DE89 3704 0044 0532 0130 00, 4111 1111 1111 1111.",
    "It is 30 days with Klarna. Ask kim@shop.example or support@shop.example.",
]


def vetted(passage, replacement):
    proposal = TextProposal(passage=passage, replacement=replacement, rationale="")
    return vet(DRAFT, proposal, EVIDENCE, 0)


@pytest.mark.parametrize(
    ("passage", "replacement", "reason"),
    [
        ("Be brief.", "Be brief.", "nothing_changed"),
        ("", "Be brief.", "nothing_changed"),
        ("Greet {{name}}.", "Greet.", "variable_lost"),
        ("", "Write to Ann@mail.example.", "personal_details"),
        ("", "Call 0171-2345678.", "personal_details"),
        ("", "Pay DE89370400440532013000.", "personal_details"),
        ("", "Charge 4111111111111111.", "personal_details"),
        ("", "Use password: hunter2", "credential"),
        ("", "Use [REDACTED].", "credential"),
    ],
)
def test_an_unusable_proposal_is_refused_with_its_reason(passage, replacement, reason):
    with pytest.raises(Unusable) as refused:
        vetted(passage, replacement)
    assert refused.value.reason == reason
    assert not any(sign in refused.value.message for sign in "@0123456789")


def test_an_append_gets_the_drafts_line_breaks_and_may_name_company_contacts():
    result = vetted("", "Ask kim@shop.example\nor support@shop.example.\n")
    assert result.replacement == "\r\nAsk kim@shop.example\r\nor support@shop.example."


def test_facts_from_nowhere_are_flagged():
    new = "1. Allow 30 days with Klarna, 45 with Visa or PayPal. See https://x.example/a."
    assert vetted("", new).unsupported == ["https://x.example/a", "45", "Visa", "PayPal"]


def test_a_listed_idea_holds_no_detail_or_credential():
    assert not any(sign in safe_idea(EVIDENCE[0] + " pwd=abc1") for sign in "@0123456789")
