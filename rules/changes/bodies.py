"""A whole new body for a skill or a context file, from the edits to it that hold up."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from rules import quotes
from rules.anchoring import Unusable, apply_all
from rules.evidence import AnyProposal, Evidence, RefusedIdea, TextProposal
from rules.proposals import Vetted, refused_as, vet, vet_together


@dataclass(frozen=True, slots=True)
class NewBody:
    body: str
    rationale: str
    expected_effect: str
    quotes: quotes.Verified
    unsupported: list[str]


def new_body(
    body: str, proposals: Sequence[AnyProposal], evidence: Sequence[Evidence]
) -> tuple[NewBody | None, list[RefusedIdea]]:
    """None if nothing is left that changes it. The edits do not overlap."""
    texts = [text for each in evidence for text in each.texts]
    kept: list[tuple[TextProposal, Vetted]] = []
    refused = []
    for order, proposal in enumerate(each for each in proposals if isinstance(each, TextProposal)):
        try:
            vetted = vet(body, proposal, texts, order)
            edits = (*(each for _, each in kept), vetted)
            vet_together(body, [(each.anchor, each.replacement) for each in edits])
            kept.append((proposal, vetted))
        except Unusable as problem:
            refused.append(refused_as(problem, proposal))
    changed = apply_all(body, [(vetted.anchor, vetted.replacement) for _, vetted in kept])
    if changed == body:
        return None, refused
    in_turns = (c for turn in zip_longest(*(each.citations for each, _ in kept)) for c in turn if c)
    return NewBody(
        changed,
        "\n".join(each.rationale for each, _ in kept),
        "\n".join(each.expected_effect for each, _ in kept),
        quotes.verify(
            list(dict.fromkeys(in_turns)), {each.label: each.quotable for each in evidence}
        ),
        [word for _, vetted in kept for word in vetted.unsupported],
    ), refused
