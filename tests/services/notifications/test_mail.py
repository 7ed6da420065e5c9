import asyncio
from base64 import b64encode
from datetime import timedelta

import pytest
from pydantic import SecretStr
from sqlmodel import select

from models.access import Invitation
from models.columns import now
from models.notifications import MailState, Notification
from rules.accounts import FirstOwner
from rules.notifications import NotificationKind
from services.access.setup import set_up_owner
from services.notifications import inbox
from services.notifications.sending import notify
from tests.releases import keep_up, titles
from tests.scripted.mailbox import encrypt, mailbox
from tests.subscriptions.watching import new_agent


@pytest.fixture
def server(api):
    owner = {"email": "ann@example.com", "name": "Ann", "password": "a made-up passphrase"}
    asyncio.run(set_up_owner(api.store, api.caller, FirstOwner.parse(owner)))
    with mailbox() as server:
        settings = api.store.settings
        settings.smtp_url = SecretStr(f"smtp://ann:p%40ss@127.0.0.1:{server.server_address[1]}")
        settings.mail_from = "Redraft <redraft@example.com>"
        yield server


@pytest.fixture
def tell(api):
    agent = new_agent(api)

    def tell(title="It failed."):
        with api.store.writing(api.caller.organisation_id) as tx:
            kind = NotificationKind.SUITE_NOT_PASSED
            notify(tx, api.caller.member_id, kind, agent, agent, title, "key")

    return tell


def let_time_pass(api):
    with api.store.writing(api.caller) as tx:
        for waiting in [*tx.db.exec(select(Notification)), *tx.db.exec(select(Invitation))]:
            waiting.retry_at = waiting.retry_at and now()
    keep_up(api, workers=2)
    api.work()


def test_a_notification_is_mailed_once_with_users_text_in_the_body_alone(api, server, tell):
    for _ in range(2):
        tell("Grüße\nBcc: eve@example.com")
        api.work()

    (mail,) = server.mails
    assert (mail["To"], mail["Bcc"]) == ("ann@example.com", None)
    assert mail["Subject"] == "Redraft: A suite did not pass"
    assert mail.get_content().splitlines()[:2] == ["Grüße", "Bcc: eve@example.com"]
    assert "AUTH PLAIN " + b64encode(b"\0ann\0p@ss").decode() in server.commands


@pytest.mark.parametrize(("reply", "mails"), [("451 later", 1), ("550 unknown", 0)])
def test_only_a_temporary_refusal_is_tried_again(api, server, tell, reply, mails):
    server.replies = {"RCPT": reply}
    tell()
    api.work()
    server.replies = {}

    let_time_pass(api)
    let_time_pass(api)

    assert len(server.mails) == mails


def test_a_mail_that_was_not_acknowledged_is_not_sent_again(api, server, tell):
    server.hangs_up = True
    tell()
    api.work()

    let_time_pass(api)

    assert len(server.mails) == 1


def test_a_job_whose_process_died_while_sending_sends_nothing(api, server, tell):
    tell()
    with api.store.writing(api.caller) as tx:
        tx.db.exec(select(Notification)).one().mail = MailState.SENDING

    api.work()

    assert server.commands == []


@pytest.mark.parametrize(("off", "mails", "listed"), [("EMAIL", 0, 1), ("IN_APP", 1, 0)])
def test_each_channel_is_chosen_apart(api, server, tell, off, mails, listed):
    api.do("notificationPreferenceSet", kind="SUITE_NOT_PASSED", channel=off, enabled=False)

    tell()
    api.work()

    assert (len(server.mails), len(titles(api))) == (mails, listed)


@pytest.mark.parametrize("scheme", ["smtp", "smtps"])
@pytest.mark.parametrize("trusted", [True, False])
def test_password_and_mail_go_encrypted_and_only_to_a_trusted_server(
    api, server, tell, tmp_path, monkeypatch, scheme, trusted
):
    encrypt(server, scheme, tmp_path / "mail.pem")
    port = server.server_address[1]
    api.store.settings.smtp_url = SecretStr(f"{scheme}://ann:secret@127.0.0.1:{port}")
    if trusted:
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "mail.pem"))

    tell()
    api.work()

    assert len(server.mails) == sum(line.startswith("AUTH") for line in server.commands) == trusted
    assert set(server.in_the_clear) <= {"EHLO", "STAR"}


def invite(api, email):
    return api.do("invitationCreate", "link invitation { id mail }", email=email, role="VIEWER")


def test_an_invitation_is_mailed_with_its_link_unless_it_was_revoked(api, server):
    api.store.settings.public_url = "https://redraft.example"
    server.replies = {"RCPT": "451 later"}
    link = invite(api, "bob@example.com")["link"]
    api.do("invitationRevoke", id=invite(api, "eve@example.com")["invitation"]["id"])
    api.work()
    server.replies = {}

    let_time_pass(api)

    (mail,) = server.mails
    assert (mail["To"], link in mail.get_content().splitlines()) == ("bob@example.com", True)
    with api.store.reading(None) as tx:
        stored = tx.db.exec(select(Invitation)).one()
    assert (stored.mail, stored.sealed_link) == (MailState.SENT, None)


def test_a_link_that_names_no_server_is_not_mailed(api, server):
    assert invite(api, "bob@example.com")["invitation"]["mail"] is None


def test_a_notification_is_deleted_after_its_time(api, tell, monkeypatch):
    tell()
    keep_up(api)
    assert len(titles(api)) == 1

    monkeypatch.setattr(inbox, "now", lambda: now() + inbox.KEPT_FOR + timedelta(minutes=1))
    keep_up(api)

    assert titles(api) == []
