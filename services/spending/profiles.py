"""Model profiles: a provider's model with its key and price, under a name that specs use."""

from dataclasses import dataclass

from sqlmodel import false, select

from llm import local, prices
from llm.call import known_provider
from llm.messages import Connection
from models.spending import ModelProfile
from rules.addresses import why_url_barred
from rules.errors import invalid, not_found
from rules.money import nanos_or_none, to_usd
from rules.permissions import Permission
from rules.project import ModelEntry
from rules.values import digest
from services.access import vault
from services.access.audit import record_change
from services.access.policy import did_you_mean, require_permission
from services.access.resources import Named
from services.access.usage import ConnectionDeleting
from services.work.paging import Listing
from services.work.transaction import Tx

ASSUMED_CONTEXT_TOKENS = 8192
_NO_TARIFF = prices.Tariff((prices.Rates(0, 0, 0, 0),))


@dataclass(frozen=True, slots=True)
class Model:
    """A profile that is ready to be called."""

    name: str
    connection: Connection
    tariff: prices.Tariff
    stated_context: int | None
    fingerprint: str
    """Which model answers. It leaves out the key and the price."""
    priced: bool = True
    """If not, its tariff is zero, and it is called only where no cap applies."""

    @property
    def context_tokens(self) -> int:
        """Looked up on use, since the list of models is slow to load."""
        provider, model = self.connection.provider, self.connection.model
        if provider == "local":
            return local.CONTEXT_TOKENS
        known = self.stated_context or prices.context_tokens(provider, model)
        return known or ASSUMED_CONTEXT_TOKENS


def save_profile(tx: Tx, name: str, entry: ModelEntry) -> bool:
    """Create or update a profile, and say whether anything changed.

    Without a key the stored one stays, and an empty key removes it.
    """
    require_permission(tx, Permission.CONNECTIONS_MANAGE)
    _check(tx, name, entry)
    profile = _find(tx, name) or ModelProfile(organisation_id=tx.organisation_id, name=name)
    before = profile.model_dump()
    _set_address(tx, profile, entry)
    profile.model, profile.context_tokens = entry.model, entry.context_tokens
    profile.input_price = nanos_or_none(entry.input_price)
    profile.output_price = nanos_or_none(entry.output_price)
    if profile.model_dump() == before:
        return False
    tx.add(profile)
    record_change(tx, "model.saved", profile.id, name)
    return True


def delete_profile(tx: Tx, name: str) -> None:
    """With its key. The ledger keeps what it cost."""
    require_permission(tx, Permission.CONNECTIONS_MANAGE)
    profile = _find(tx, name)
    if profile is None:
        raise not_found(f"The model profile '{name}'")
    tx.announce(ConnectionDeleting("model", name))
    tx.db.delete(profile)
    record_change(tx, "model.deleted", profile.id, name)


def list_profiles(tx: Tx) -> Listing[ModelProfile]:
    query = select(ModelProfile).where(ModelProfile.organisation_id == tx.organisation_id)
    if tx.caller.only_resource or not tx.caller.within_key(Permission.VIEW):
        query = query.where(false())
    return Listing(query, ModelProfile.name, newest_first=False)


def profile_named(tx: Tx, name: str) -> ModelProfile:
    if profile := _find(tx, name):
        return profile
    hint = did_you_mean(name, (each.name for each in list_profiles(tx).all(tx)))
    raise invalid(f"There is no model profile named '{name}'.{hint}", "model")


def fingerprint_of(profile: ModelProfile) -> str:
    return digest(profile.provider, profile.model, profile.base_url)


def load_model(tx: Tx, name: str) -> Model:
    profile = profile_named(tx, name)
    given = [None if p is None else to_usd(p) for p in (profile.input_price, profile.output_price)]
    tariff = prices.tariff(profile.provider, profile.model, profile.base_url, *given)
    connection = Connection(
        profile.provider,
        profile.model,
        profile.base_url,
        _stored_key(tx, profile),
        profile.private_network,
    )
    context, fingerprint = profile.context_tokens, fingerprint_of(profile)
    return Model(name, connection, tariff or _NO_TARIFF, context, fingerprint, tariff is not None)


def _check(tx: Tx, name: str, entry: ModelEntry) -> None:
    Named.parse({"name": name})
    if not known_provider(entry.provider):
        raise invalid(
            f"The model '{name}' has an unknown provider, '{entry.provider}'.", "provider"
        )
    if (entry.input_price is None) != (entry.output_price is None):
        raise invalid(f"The model '{name}' needs both input_price and output_price, or neither.")
    if entry.provider == "local" and not tx.caller.is_admin:
        raise invalid("Only an admin can run a model on the server itself.", "provider")
    if entry.base_url and (why := why_url_barred(entry.base_url, tx.caller.is_admin)):
        raise invalid(f"The base URL of the model '{name}' cannot be used. {why}", "baseUrl")


def _set_address(tx: Tx, profile: ModelProfile, entry: ModelEntry) -> None:
    key = None if entry.api_key is None else entry.api_key.get_secret_value()
    if (profile.provider, profile.base_url) != (entry.provider, entry.base_url):
        if profile.sealed_key and key is None:
            how = f"Set {entry.api_key_env}." if entry.api_key_env else "An empty key removes it."
            message = (
                f"The address of the model '{profile.name}' changed, so it needs its key again."
            )
            raise invalid(f"{message} {how}", "api_key")
        profile.provider, profile.base_url = entry.provider, entry.base_url
        profile.private_network = False
    profile.private_network |= tx.caller.is_admin
    if key is not None and not vault.holds(tx.store, profile.sealed_key, key, _address(profile)):
        profile.sealed_key = vault.seal(tx.store, key, _address(profile)) if key else None


def _stored_key(tx: Tx, profile: ModelProfile) -> str | None:
    return profile.sealed_key and vault.unseal(tx.store, profile.sealed_key, _address(profile))


def _address(profile: ModelProfile) -> str:
    return f"{profile.provider} {profile.base_url}"


def _find(tx: Tx, name: str) -> ModelProfile | None:
    here = ModelProfile.organisation_id == tx.organisation_id
    return tx.db.exec(select(ModelProfile).where(here, ModelProfile.name == name)).first()
