"""Where models come from and are kept: the user's folder, then the cache, then the hub."""

import hashlib
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

from stepwell.errors import Unavailable


class Refused(Unavailable):
    """The hub answered, and won't give us the file."""


class Store(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="STEPWELL_", env_ignore_empty=True, protected_namespaces=(), frozen=True
    )

    models_dir: Path | None = None
    """The user's own copies, as OWNER/NAME/FILE. It is only read, and replaces the hub."""
    cache_dir: Path = Field(default_factory=lambda: user_cache_path("stepwell"))

    def find(self, repo: str, name: str) -> Path | None:
        """A file of a hub repository, if it is on this machine already."""
        from huggingface_hub import try_to_load_from_cache

        if self.models_dir and (own := self.models_dir.expanduser() / repo / name).is_file():
            return own
        cached = try_to_load_from_cache(repo, name)
        return Path(cached) if isinstance(cached, str) else None

    def fetch(self, repo: str, name: str) -> Path:
        """A file of a hub repository. The hub is asked only for what isn't here."""
        if found := self.find(repo, name):
            return found
        if self.models_dir:
            raise Refused(
                f"{self.models_dir / repo / name} is missing. Copy it there, "
                "or unset STEPWELL_MODELS_DIR to download it."
            )
        return _download(repo, name)

    def path_of(self, model: str, name: str) -> Path:
        """Where a file that we make from `model` is kept."""
        digest = hashlib.sha256(model.encode()).hexdigest()[:12]
        return self.cache_dir.expanduser() / "models" / digest / name

    def make_once(self, model: str, name: str, write: Callable[[Path], object]) -> Path:
        """The file that `write` makes. It appears whole or not at all, however many ask at once."""
        target = self.path_of(model, name)
        if target.exists():
            return target
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{target}.lock"):
                if not target.exists():
                    with _replacing(target) as partial:
                        write(partial)
        except OSError as error:
            raise Unavailable(f"Could not write {target}: {error}") from error
        return target

    def keep(self, repo: str, name: str) -> Path:
        """Our own copy of a file, which outlives a clean-up of the hub's cache."""
        return self.make_once(repo, name, lambda to: shutil.copyfile(self.fetch(repo, name), to))


def announce(news: str) -> None:
    print(news, file=sys.stderr, flush=True)


@contextmanager
def _replacing(target: Path) -> Iterator[Path]:
    partial = target.with_name(f"{target.name}.partial")
    try:
        yield partial
        with partial.open("rb") as file:
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _download(repo: str, name: str) -> Path:
    import httpx2
    from huggingface_hub import constants, hf_hub_download
    from tqdm import tqdm

    try:
        # The hub's own bar hides from a pipe, and ours reaches the terminal through one.
        return Path(hf_hub_download(repo, name, tqdm_class=tqdm))
    except (OSError, RuntimeError, httpx2.HTTPError) as error:
        status = _status_behind(error)
        cause = f"it answered {status}" if status else _root_of(error)
        kind = Refused if status in {401, 403, 404, 451} else Unavailable
        raise kind(
            f"Could not download {name} of {repo} from {constants.ENDPOINT} ({cause}). "
            "Check the name and the connection, or set HF_ENDPOINT to a mirror, "
            "or STEPWELL_MODELS_DIR to a folder of models."
        ) from error


def _root_of(error: BaseException) -> BaseException:
    return _root_of(error.__cause__) if error.__cause__ else error


def _status_behind(error: BaseException | None) -> int | None:
    """The hub's client wraps a refusal in the same error as a dead connection."""
    from huggingface_hub.errors import HfHubHTTPError

    if isinstance(error, HfHubHTTPError):
        return error.response.status_code
    return _status_behind(error.__cause__) if error else None
