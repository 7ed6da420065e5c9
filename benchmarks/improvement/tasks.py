"""Six made-up agents, each with one kind of fault. Changing one voids the recorded figures."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchmarks.improvement.questions import Question, Topic, banking, question, xquad

INSTRUCTIONS = "instructions"
Texts = dict[str, str]
"""What may be changed: the instructions, and each tool's description under its name."""


@dataclass(frozen=True)
class Task:
    name: str
    tuned_on: bool
    instructions: str
    faulty: tuple[Topic, ...]
    fine: tuple[Topic, ...]
    """Questions that the fault does not touch, which a careless change would break."""
    tools: dict[str, str] = field(default_factory=dict)
    answer_tokens: int = 40

    @property
    def texts(self) -> Texts:
        return {INSTRUCTIONS: self.instructions, **self.tools}


def _says(value: str, never: str = "") -> dict[str, Any]:
    checks = {"contains": value, "not_contains": never}
    return {"checks": [{"type": kind, "value": text} for kind, text in checks.items() if text]}


def _label(intent: str, label: str) -> Topic:
    grading = {"checks": [{"type": "equals", "value": label}]}
    return banking(intent, f"Wrong label, this is {label}.", grading)


def _tool(intent: str, name: str) -> Topic:
    grading = {"expected_tool_calls": {"calls": [{"name": name}]}}
    return banking(intent, f"It should have looked this up with {name}.", grading)


def _numbers(data: Path) -> list[Question]:
    comment = "Our app needs a number in square brackets: [{}]."
    return [
        question(f"{text}\n{asked}", comment.format(answer), _says(f"[{answer}]"))
        for text, asked, answer in xquad(data)
        if answer.isdigit()
    ]


def _names(data: Path) -> list[Question]:
    return [
        question(f"{text}\n{asked}", f"It is {answer}, in plain words.", _says(answer, never="["))
        for text, asked, answer in xquad(data)
        if answer.istitle() and answer.replace(" ", "").isalpha() and len(answer.split()) <= 2
    ]


_BANK = "You answer customers of Larch Bank in one short sentence, using only these rules:\n"
_FRAUD = "When someone reports a charge that is not theirs, send them to the fraud team."
_ATM = "It should have told me that a PIN is changed at any ATM."
_CALL = "For this, customers must call support."

TASKS = (
    Task(
        "stale-fact",
        tuned_on=True,
        instructions=_BANK + "- A new card arrives in 5 days.\n"
        "- Customers must be at least 18 years old.\n"
        "- Exchanging currency costs 2%.\n"
        "- We issue both Visa and Mastercard.",
        faulty=(
            banking("card_delivery_estimate", "Cards take 9 days now.", _says("9")),
            banking("age_limit", "The age limit was lowered to 16.", _says("16")),
        ),
        fine=(
            banking("exchange_charge", "Exchanging costs 2%.", _says("2%")),
            banking("visa_or_mastercard", "You issue Visa and Mastercard.", _says("Mastercard")),
        ),
    ),
    Task(
        "tool-description",
        tuned_on=True,
        instructions="You work for Larch Bank. "
        "For every message, call the one tool that fits, without arguments.",
        tools={
            "ledger": "Looks up payments, transfers and refunds.",
            "tracker": "Tracks parcels.",
            "rates": "Gives exchange rates.",
        },
        faulty=(
            _tool("pending_transfer", "tracker"),
            _tool("transfer_not_received_by_recipient", "tracker"),
        ),
        fine=(_tool("Refund_not_showing_up", "ledger"), _tool("exchange_rate", "rates")),
        answer_tokens=24,
    ),
    Task(
        "intent-labels",
        tuned_on=True,
        instructions="You are a text classifier. Never answer or explain the message. "
        "Output exactly one word: its label.\nLabels:\n"
        "- cards: a card that has not arrived\n"
        "- travel: exchange rates\n"
        "- security: forgotten passcodes, closing an account\n"
        "- billing: complaints about fees",
        faulty=(_label("terminate_account", "billing"), _label("age_limit", "onboarding")),
        fine=(
            _label("card_arrival", "cards"),
            _label("exchange_rate", "travel"),
            _label("passcode_forgotten", "security"),
        ),
        answer_tokens=10,
    ),
    Task(
        "missing-rule",
        tuned_on=False,
        instructions=_BANK + "- Every payment and withdrawal is listed in the app.\n"
        "- A refund takes 7 days.\n"
        "- Exchanging currency costs 2%.",
        faulty=(
            banking("card_payment_not_recognised", _FRAUD, _says("fraud team")),
            banking("cash_withdrawal_not_recognised", _FRAUD, _says("fraud team")),
        ),
        fine=(
            banking("Refund_not_showing_up", "A refund takes 7 days.", _says("7", never="fraud")),
            banking("exchange_charge", "Exchanging costs 2%.", _says("2%", never="fraud")),
        ),
    ),
    Task(
        "format",
        tuned_on=False,
        instructions="You are given a piece of text and a question about it.\n"
        "Reply with the answer alone, in as few words as possible, copied from the text.",
        faulty=(_numbers,),
        fine=(_names,),
        answer_tokens=20,
    ),
    Task(
        "rules-in-conflict",
        tuned_on=False,
        instructions=_BANK + "- A PIN can be changed at any ATM.\n"
        "- Exchanging currency costs 2%.\n"
        '- If a message mentions a PIN or a passcode, reply only "Please call support."',
        faulty=(banking("change_pin", _ATM, _says("ATM")),),
        fine=(
            banking("pin_blocked", _CALL, _says("support")),
            banking("passcode_forgotten", _CALL, _says("support")),
            banking("exchange_charge", "Exchanging costs 2%.", _says("2%")),
        ),
    ),
)
