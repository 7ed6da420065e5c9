import pytest

from rules.redaction import MARKER, redact, redact_json


@pytest.mark.parametrize(
    ("around", "secret"),
    [
        ("Use %s.", "sk-proj-" + "a1B2" * 8),
        ("Use %s now", "rdk_" + "-a_1" * 10),
        ("Authorization: Bearer %s", "abc.def"),
        ("%s", "eyJhbGciOiJI.eyJzdWIi.c2ln"),
        ("a %s b", "-----BEGIN RSA PRIVATE KEY-----\nMIIE\n-----END RSA PRIVATE KEY-----"),
        ("postgres://app:%s@db/main", "p@ss"),
        ("password: %s", "x"),
        ("My password is %s, help", "hunter2"),
        ('{"api_key": "%s"}', "two words"),
    ],
)
def test_a_credential_is_redacted_once(around, secret):
    assert redact(around % secret) == around % MARKER == redact(around % MARKER)


@pytest.mark.parametrize(
    "text",
    ["reset my password", "My password is wrong", "Forgot password: click it", "token: {{token}}"],
)
def test_ordinary_text_is_untouched(text):
    assert redact(text) == text


def test_json_loses_secret_values_and_credentials_in_texts():
    data = {"apiKey": 1234, "max_tokens": 5, "notes": ["pwd=abc"]}
    assert redact_json(data) == {"apiKey": MARKER, "max_tokens": 5, "notes": [f"pwd={MARKER}"]}
