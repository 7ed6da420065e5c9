"""From a model's name to a GGUF file on this machine."""

import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import platformdirs

from rules.errors import invalid

_REPOSITORY = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_SETTINGS = ["config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja"]
_WEIGHTS = ["model*.safetensors"]


@dataclass(frozen=True, slots=True)
class Download:
    name: str
    size: int
    """In bytes. What stays on the disk after conversion is about a third of it."""
    folder: Path


def pending_download(model: str) -> Download | None:
    """What `prepare` would fetch, or None if the model is ready. Only the former asks the hub."""
    target = _location(model)
    if target.exists():
        return None
    with _hub(model):
        from huggingface_hub import snapshot_download

        files = snapshot_download(
            model,
            allow_patterns=_SETTINGS + _WEIGHTS,
            cache_dir=_workshop(target),
            dry_run=True,
        )
    return Download(model, sum(file.file_size or 0 for file in files), target.parent)


def prepare(model: str, progress: Callable[[str], None]) -> Path:
    """The model's GGUF file, downloaded and converted once however many processes ask."""
    target = _location(model)
    if target.exists():
        return target
    from filelock import FileLock

    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_suffix(".lock")):
            if not target.exists():
                _build(model, target, progress)
    except OSError as error:
        raise invalid(f"{model} could not be stored in {target.parent}: {error}") from error
    return target


def _location(model: str) -> Path:
    if not all(map(find_spec, ("xllamacpp", "gguf", "huggingface_hub"))):
        raise invalid(
            "Local models need Redraft's `local` extra. In Redraft's source folder, run: "
            "pip install '.[local]'"
        )
    if model.lower().endswith(".gguf"):
        path = Path(model).expanduser()
        if not path.is_file():
            raise invalid(f"The model file {model} does not exist.")
        return path
    if not _REPOSITORY.fullmatch(model):
        raise invalid(
            f"{model!r} is neither a Hugging Face repository (owner/name) nor a .gguf file."
        )
    return platformdirs.user_cache_path("redraft") / "models" / f"{model.replace('/', '--')}.gguf"


def _workshop(target: Path) -> Path:
    """Holds the download until the model is converted, so that an interrupted run goes on."""
    return target.with_suffix(".download")


def _build(model: str, target: Path, progress: Callable[[str], None]) -> None:
    from llm.local.convert import convert, read_model

    progress(f"Downloading {model}")
    # The settings come first: they can rule a model out before gigabytes are fetched.
    source = read_model(_fetch(model, _SETTINGS, target))
    weights = _fetch(model, _WEIGHTS, target)
    unfinished = _workshop(target) / target.name
    convert(source, weights, unfinished, progress)
    unfinished.replace(target)
    shutil.rmtree(_workshop(target), ignore_errors=True)


def _fetch(model: str, patterns: list[str], target: Path) -> Path:
    with _hub(model):
        from huggingface_hub import snapshot_download

        return Path(snapshot_download(model, allow_patterns=patterns, cache_dir=_workshop(target)))


@contextmanager
def _hub(model: str) -> Iterator[None]:
    """Keeps the hub's client quiet, and turns its failures into one message."""
    from huggingface_hub.utils import disable_progress_bars  # type: ignore[attr-defined]

    try:
        with disable_progress_bars():
            yield
    except Exception as error:  # The client's errors and its transport's share no base class.
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        raise invalid(f"{model} could not be downloaded from Hugging Face: {reason}") from error
