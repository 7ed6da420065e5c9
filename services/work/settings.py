"""Settings from the environment."""

import contextlib
import os
import re
import tempfile
from pathlib import Path
from secrets import token_urlsafe
from typing import Literal
from urllib.parse import quote, urlsplit

import platformdirs
from pydantic import Field, SecretStr, ValidationError, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from rules.errors import invalid
from rules.values import explain

_SCHEMES = {"redis_url": ("redis://", "rediss://", "unix://"), "smtp_url": ("smtp",)}


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="REDRAFT_", env_ignore_empty=True)

    home: Path = Field(default_factory=lambda: platformdirs.user_data_path("redraft"))
    database_url: SecretStr | None = None
    redis_url: SecretStr | None = None
    secret_key: SecretStr | None = Field(default=None, min_length=32)
    public_url: str | None = None
    """Where people reach the server, without a trailing slash."""
    smtp_url: SecretStr | None = None
    mail_from: str | None = None
    metrics_token: SecretStr | None = Field(default=None, min_length=16)
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    trusted_proxies: str = "127.0.0.1,::1"
    """Whose X-Forwarded-For and X-Forwarded-Proto are believed."""
    worker_jobs: int = Field(default=1000, ge=1)

    @field_validator("public_url")
    @classmethod
    def _an_origin(cls, url: str | None) -> str | None:
        if url is not None and not re.fullmatch(r"https?://[^\s/?#@]+/?", url):
            raise ValueError("give a scheme and a host alone, like https://redraft.example.com")
        return url and url.rstrip("/")

    @field_validator("redis_url", "smtp_url")
    @classmethod
    def _a_known_scheme(cls, url: SecretStr | None, field: ValidationInfo) -> SecretStr | None:
        schemes = _SCHEMES[str(field.field_name)]
        if url and not url.get_secret_value().startswith(schemes):
            raise ValueError(f"it must start with {' or '.join(schemes)}")
        try:
            _ = url and urlsplit(url.get_secret_value()).port
        except ValueError:  # its message would quote a piece of the password
            raise ValueError("it cannot be read; percent-encode its password") from None
        return url

    def database(self) -> str:
        """The database's URL. The default is a file that only its owner can read."""
        if self.database_url:
            return self.database_url.get_secret_value()
        path = self._private_home() / "redraft.db"
        if not path.exists():
            path.touch(0o600)
        return f"sqlite:///{quote(str(path))}"

    def secret(self) -> str:
        """What stored credentials are encrypted with. The default is made once, in `home`."""
        if self.secret_key:
            return self.secret_key.get_secret_value()
        if not self.database().startswith("sqlite"):
            raise invalid(
                "With PostgreSQL, set REDRAFT_SECRET_KEY to 32 or more random characters."
            )
        path = self._private_home() / "secret.key"
        if not path.exists():
            # A link appears whole or not at all, so processes that start together agree.
            with tempfile.NamedTemporaryFile(dir=path.parent, buffering=0) as draft:
                draft.write(token_urlsafe(32).encode())
                os.fsync(draft.fileno())
                with contextlib.suppress(FileExistsError):
                    path.hardlink_to(draft.name)
        return path.read_text().strip()

    def secrets(self) -> list[str]:
        """Every value that a log must not show."""
        return [value.get_secret_value() for _, value in self if isinstance(value, SecretStr)]

    def _private_home(self) -> Path:
        home = self.home.expanduser().absolute()
        home.mkdir(0o700, parents=True, exist_ok=True)
        return home


def from_environment() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        names = rf"\b({'|'.join(Settings.model_fields)})(?=:)"
        found = re.sub(names, lambda name: f"REDRAFT_{name[0].upper()}", explain(error))
        raise invalid(f"A setting is not valid. {found}") from None


def for_service() -> Settings:
    """The settings of a server or a worker, which is either embedded or wholly scaled out."""
    settings = from_environment()
    shared = settings.database_url is not None and settings.database().startswith("postgres")
    needed = {
        "REDRAFT_DATABASE_URL (PostgreSQL)": shared,
        "REDRAFT_REDIS_URL": settings.redis_url,
        "REDRAFT_SECRET_KEY (32 or more random characters)": settings.secret_key,
    }
    missing = [name for name, given in needed.items() if not given]
    if missing and (shared or settings.redis_url):
        raise invalid(
            f"The scaled-out mode also needs {' and '.join(missing)}. "
            "For the embedded mode, unset REDRAFT_DATABASE_URL and REDRAFT_REDIS_URL."
        )
    return settings
