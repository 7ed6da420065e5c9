"""Credentials at rest, each tied to the address that it was set for."""

import base64
import hashlib
import json
from typing import TYPE_CHECKING

from rules.errors import Refusal, invalid
from services.work.store import Store

if TYPE_CHECKING:
    from cryptography.fernet import Fernet


def seal(store: Store, credential: str, address: str) -> str:
    return _cipher(store, address).encrypt(credential.encode()).decode()


def unseal(store: Store, sealed: str, address: str) -> str:
    from cryptography.fernet import InvalidToken

    try:
        return _cipher(store, address).decrypt(sealed).decode()
    except InvalidToken:
        raise invalid(
            "A stored credential was encrypted with another secret key. "
            "Restore that secret key, or enter the credential again."
        ) from None


def holds(store: Store, sealed: str | None, credential: str, address: str) -> bool:
    try:
        return sealed is not None and unseal(store, sealed, address) == credential
    except Refusal:
        return False


def _cipher(store: Store, address: str) -> "Fernet":
    from cryptography.fernet import Fernet

    key = hashlib.sha256(json.dumps(["credentials", store.secret, address]).encode()).digest()
    return Fernet(base64.urlsafe_b64encode(key))
