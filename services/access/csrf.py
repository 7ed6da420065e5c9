"""The token by which a page shows that it is ours, and not another site's."""

import hmac

from rules.permissions import Caller
from services.work.store import Store


def csrf_token(store: Store, caller: Caller) -> str | None:
    """None without a sign-in. It changes with the organisation, so a stale tab writes nothing."""
    if caller.sign_in_id is None:
        return None
    subject = f"csrf {caller.sign_in_id} {caller.member_id}"
    return hmac.new(store.secret.encode(), subject.encode(), "sha256").hexdigest()


def is_csrf_token(store: Store, caller: Caller, token: str) -> bool:
    expected = csrf_token(store, caller)
    return expected is not None and hmac.compare_digest(expected.encode(), token.encode())
