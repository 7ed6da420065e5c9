"""What seeds and browser tests build on: an organisation, its owner and a scripted model."""

import asyncio
import contextlib
from datetime import datetime, timedelta
from unittest import mock

from rules.accounts import FirstOwner, Newcomer
from services.access.invitations import accept_invitation
from services.access.setup import set_up_owner
from tests.scripted.improver import improver_replies
from tests.scripted.judge import judge_replies
from tests.scripted.server import Raw
from tests.support import Api

EMAIL, PASSWORD = "ann@example.com", "a made-up password"


class World:
    """Add to `fixes` what the improver finds, and to `scripts` what agents say. Later ones win."""

    def __init__(self, api, server):
        self.api, self.server, self.fixes, self.scripts = api, server, [], []
        self.ids = {}
        """The ids of what was seeded, by name."""
        owner = {"email": EMAIL, "password": PASSWORD, "name": "Ann Okafor"}
        given = FirstOwner.parse(owner | {"organisation": "Fernway Cycles"})
        asyncio.run(set_up_owner(api.store, api.caller, given))
        self.add_model("main", "3", "15")
        self.add_model("small", "0.4", "1.6")
        judge = judge_replies(lambda name, question, answer, reference: (reference or "") in answer)
        self._helpers = [improver_replies(self.fixes), judge]
        server.script = self.reply

    def reply(self, body):
        if "timestamp" in body:  # The same server receives webhooks.
            return Raw({})
        replies = (script(body) for script in [*self._helpers, *reversed(self.scripts)])
        return next((reply for reply in replies if reply is not None), None)

    def add_model(self, name, input_price, output_price):
        profile = {"provider": "openai", "model": f"scripted-{name}", "baseUrl": self.server.url}
        prices = {"inputPrice": input_price, "outputPrice": output_price, "contextTokens": 100_000}
        self.api.do("modelProfileSave", name=name, profile=profile | prices)

    def join(self, name, role):
        """The API as a new member, whose address is their first name at example.com."""
        email = f"{name.split()[0].lower()}@example.com"
        link = self.api.do("invitationCreate", "link", email=email, role=role)
        given = Newcomer.parse({"name": name, "password": PASSWORD})
        joining = accept_invitation(self.api.store, link.partition("#token=")[2], given, "seed")
        return Api(self.api.store, asyncio.run(joining).caller)


@contextlib.contextmanager
def days_ago(days):
    """Whatever this process stores meanwhile is dated in the past."""

    class Earlier(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) - timedelta(days=days)

    with mock.patch("models.columns.datetime", Earlier):
        yield
