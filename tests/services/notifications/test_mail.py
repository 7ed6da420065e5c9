import asyncio
from base64 import b64encode

import pytest
from pydantic import SecretStr
from sqlmodel import select

from models.columns import now
from models.notifications import MailState, Notification
from rules.accounts import FirstOwner
from rules.notifications import NotificationKind
from services.access.setup import set_up_owner
from services.notifications.sending import notify
from tests.releases import keep_up, titles
from tests.scripted.mailbox import mailbox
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
        for waiting in tx.db.exec(select(Notification)):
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
