"""Answers a question as a candidate would, in isolation. Chats take the same steps, live."""

from rules.conversation import Question
from services.runs.answering import Answering, Isolation
from services.runs.loop import converse
from services.runs.prepared import Prepared
from services.runs.transcript import Answered, Transcript
from services.spending.gateway import Gateway


async def answer(
    prepared: Prepared,
    question: Question,
    gateway: Gateway,
    isolation: Isolation,
    transcript: Transcript,
) -> Answered:
    """Carry the transcript on. A provider's failure is raised: it is not the agent's."""
    await converse(Answering(prepared, question, gateway, isolation, transcript))
    return Answered.of(transcript)
