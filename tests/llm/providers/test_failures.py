import json
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from llm.messages import Failure, Usage
from tests.llm.calling import KEY, connection, failure
from tests.scripted.server import Drop, Fail, ModelServer, Raw, Say

PROVIDERS = ["openai", "openai-responses", "anthropic", "google"]


def openai_error(status, code, message="No."):
    return Fail(status, {"error": {"message": message, "type": code, "param": None, "code": code}})


def anthropic_error(status, kind, message="No."):
    return Fail(status, {"type": "error", "error": {"type": kind, "message": message}})


def google_error(status, name, *details, message="No."):
    error = {"code": status, "message": message, "status": name, "details": details}
    return Fail(status, {"error": error})


def google_quota(period):
    violation = {"quotaId": f"GenerateRequestsPer{period}PerProjectPerModel-FreeTier"}
    return google_error(
        429,
        "RESOURCE_EXHAUSTED",
        {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [violation]},
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "37s"},
        message="You exceeded your current quota, please check your plan and billing details.",
    )


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize(
    ("action", "expected"),
    [
        (Fail(400), Failure.REJECTED),
        (Fail(401), Failure.FATAL),
        (Fail(402), Failure.FATAL),
        (Fail(403), Failure.FATAL),
        (Fail(404), Failure.FATAL),
        (Fail(429), Failure.THROTTLED),
        (Fail(502, "<html>Bad gateway</html>"), Failure.UNAVAILABLE),
        (Drop(), Failure.UNKNOWN_OUTCOME),
        (Raw(), Failure.UNKNOWN_OUTCOME),
        (Raw("<p>Sign in</p>", "text/html"), Failure.UNKNOWN_OUTCOME),
        (Raw({}), Failure.UNKNOWN_OUTCOME),
        (Raw([1]), Failure.UNKNOWN_OUTCOME),
    ],
    ids=repr,
)
def test_a_failure_is_classified_after_exactly_one_attempt(
    model_server, provider, action, expected
):
    model_server.script = lambda body: action
    assert failure(connection(model_server, provider)).failure == expected
    assert len(model_server.requests) == 1


@pytest.mark.parametrize(
    ("provider", "action"),
    [
        ("openai", openai_error(429, "insufficient_quota")),
        ("openai", Fail(429, {"error": {"message": "You exceeded your current quota."}})),
        ("openai-responses", openai_error(429, "insufficient_quota")),
        ("anthropic", anthropic_error(402, "billing_error")),
        ("anthropic", anthropic_error(400, "invalid_request_error", "Your credit balance is low")),
        ("google", google_quota("Day")),
    ],
)
def test_an_exhausted_quota_is_fatal_and_says_so(model_server, provider, action):
    model_server.script = lambda body: action
    error = failure(connection(model_server, provider))
    assert error.failure == Failure.FATAL
    assert "quota or credit is used up" in error.message


@pytest.mark.parametrize(
    ("provider", "action", "expected"),
    [
        ("openai", openai_error(429, "rate_limit_exceeded"), Failure.THROTTLED),
        ("openai", openai_error(400, "context_length_exceeded"), Failure.REJECTED),
        ("anthropic", anthropic_error(429, "rate_limit_error"), Failure.THROTTLED),
        ("anthropic", anthropic_error(529, "overloaded_error"), Failure.UNAVAILABLE),
        ("google", google_error(400, "INVALID_ARGUMENT", {"reason": "API_KEY_INVALID"}), "fatal"),
    ],
)
def test_each_provider_is_understood_in_its_own_words(model_server, provider, action, expected):
    model_server.script = lambda body: action
    assert failure(connection(model_server, provider)).failure == expected


def test_googles_quota_per_minute_is_a_rate_limit_with_a_delay(model_server):
    model_server.script = lambda body: google_quota("Minute")
    error = failure(connection(model_server, "google"))
    assert (error.failure, error.retry_after) == (Failure.THROTTLED, 37)


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize(("header", "seconds"), [("7", 7), ("0.5", 0.5), ("soon", None)])
def test_retry_after_in_seconds(model_server, provider, header, seconds):
    model_server.script = lambda body: Fail(429, headers={"Retry-After": header})
    assert failure(connection(model_server, provider)).retry_after == seconds


def test_retry_after_as_a_date(model_server):
    date = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    model_server.script = lambda body: Fail(503, headers={"Retry-After": date})
    assert 3000 < failure(connection(model_server)).retry_after <= 3600


@pytest.mark.parametrize("provider", PROVIDERS)
def test_an_echoed_key_is_not_in_the_error(model_server, provider):
    model_server.script = lambda body: openai_error(401, "bad", f"Wrong key {KEY} " * 500)
    error = failure(connection(model_server, provider))
    assert "Wrong key" in error.message
    assert KEY[:8] not in error.message
    assert len(error.message) < 1000


def test_a_key_with_a_line_break_is_fatal_and_not_shown(model_server):
    error = failure(connection(model_server, key="top\nsecret"))
    assert (error.failure, model_server.requests) == (Failure.FATAL, [])
    assert "secret" not in error.message


@pytest.mark.parametrize("provider", PROVIDERS)
def test_the_key_does_not_follow_a_redirect(model_server, provider):
    model_server.script = lambda body: Fail(307, headers={"Location": f"{model_server.url}/moved"})
    assert failure(connection(model_server, provider)).failure == Failure.FATAL
    assert len(model_server.requests) == 1


def test_a_server_that_is_down_is_unavailable():
    with ModelServer() as server:
        gone = connection(server)
    assert failure(gone).failure == Failure.UNAVAILABLE


def test_a_stream_that_breaks_off_is_no_answer(model_server):
    model_server.script = lambda body: Drop(after="Half an ")
    assert failure(connection(model_server), on_text=len).failure == Failure.UNKNOWN_OUTCOME


def test_a_stream_that_ends_before_its_last_event_is_no_answer(model_server):
    choice = {"index": 0, "delta": {"content": "Half an "}, "finish_reason": None}
    event = json.dumps({"id": "1", "model": "small", "created": 1, "choices": [choice]})
    model_server.script = lambda body: Raw(f"data: {event}\n\n", "text/event-stream")
    assert failure(connection(model_server), on_text=len).failure == Failure.UNKNOWN_OUTCOME


def test_an_error_inside_a_stream_may_have_been_billed(model_server):
    event = json.dumps({"error": {"message": "Overloaded", "code": 503}})
    model_server.script = lambda body: Raw(f"data: {event}\n\n", "text/event-stream")
    assert failure(connection(model_server), on_text=len).failure == Failure.UNKNOWN_OUTCOME


@pytest.mark.parametrize(
    ("finish_reason", "expected"),
    [("content_filter", Failure.REJECTED), ("stop", Failure.UNKNOWN_OUTCOME)],
)
def test_filtered_and_empty_replies_fail_with_their_usage(model_server, finish_reason, expected):
    model_server.script = lambda body: Say("", finish_reason=finish_reason, usage=(9, 0))
    error = failure(connection(model_server))
    assert (error.failure, error.usage) == (expected, Usage(9, 0))
