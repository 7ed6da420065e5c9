"""Says what a local model will download, and fetches it once the person has agreed."""

from collections.abc import Iterable

from cli.output import err
from llm import local
from services.spending.profiles import profile_named
from services.work.transaction import Tx


def announce_downloads(tx: Tx, profile_names: Iterable[str]) -> list[str]:
    profiles = [profile_named(tx, name) for name in profile_names]
    pending = []
    for model in {profile.model for profile in profiles if profile.provider == "local"}:
        if download := local.pending_download(model):
            size = f"{download.size / 1e9:.1f} GB"
            err.say(
                f"This downloads {download.name} ({size}) from Hugging Face into {download.folder}."
            )
            pending.append(model)
    return pending


def fetch(models: Iterable[str]) -> None:
    for model in models:
        with err.status("Preparing the model") as status:
            local.prepare(model, status.update)
