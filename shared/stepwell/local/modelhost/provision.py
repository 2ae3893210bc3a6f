"""Chooses the chat model, and gets it onto this machine as a GGUF file."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from stepwell.errors import Invalid
from stepwell.local.modelhost.catalog import DEFAULT_CHAT, FALLBACK_CHAT
from stepwell.local.modelhost.store import Refused, Store, announce

CONVERTED_FILE = "chat-1.gguf"
_HUB_NAME = re.compile(r"(?P<repo>\w[\w.-]*/\w[\w.-]*)(?:/(?P<file>\w.*\.gguf))?")


@dataclass(frozen=True)
class ChatModel:
    source: str
    """A GGUF file or a model's folder; or on the hub, OWNER/NAME or OWNER/NAME/FILE.gguf."""

    @property
    def name(self) -> str:
        return Path(self.source).name.removesuffix(".gguf")

    def gguf(self, store: Store) -> Path:
        """Downloads and converts whatever isn't on this machine yet."""
        path = Path(self.source).expanduser()
        if path.is_dir():
            return self._from_folder(path.resolve(), store)
        if path.is_file():
            return _checked(path)
        hub = _HUB_NAME.fullmatch(self.source)
        if hub is None or (not hub["file"] and self.source.endswith(".gguf")):
            raise Invalid(
                f"STEPWELL_LOCAL_MODEL is '{self.source}', but there is no such file or folder. "
                "A model on the hub is named OWNER/NAME, or OWNER/NAME/FILE.gguf."
            )
        if hub["file"]:
            return _checked(store.fetch(hub["repo"], hub["file"]))
        if self.source.upper().endswith("GGUF"):
            raise Invalid(f"Say which file of {self.source} to use: {self.source}/FILE.gguf.")
        return self._converted(self.source, lambda name: store.fetch(self.source, name), store)

    def _from_folder(self, folder: Path, store: Store) -> Path:
        weights = sorted(folder.glob("*.safetensors"))
        if not weights:
            ggufs = list(folder.glob("*.gguf"))
            if len(ggufs) != 1:
                raise Invalid(f"{folder} must hold safetensors weights, or exactly one GGUF file.")
            return _checked(ggufs[0])

        def file(name: str) -> Path:
            if not (folder / name).is_file():
                raise Refused(f"{folder / name} is missing.")
            return folder / name

        version = [(each.stat().st_size, each.stat().st_mtime_ns) for each in weights]
        return self._converted(f"{folder} {version}", file, store)

    def _converted(self, identity: str, file: Callable[[str], Path], store: Store) -> Path:
        def convert(target: Path) -> None:
            from stepwell.local.modelhost import llama_gguf

            announce(f"Preparing {self.source} (once).")
            llama_gguf.convert(self.name, file, target)

        return store.make_once(identity, CONVERTED_FILE, convert)


def chosen_model(store: Store) -> ChatModel:
    """The user's choice, or else the default that is on this machine. It asks no hub."""
    if source := os.environ.get("STEPWELL_LOCAL_MODEL", "").strip():
        return ChatModel(source)
    has_default = store.find(*DEFAULT_CHAT.rsplit("/", 1)) is not None
    has_fallback = store.path_of(FALLBACK_CHAT, CONVERTED_FILE).exists()
    return ChatModel(FALLBACK_CHAT if has_fallback and not has_default else DEFAULT_CHAT)


def provide(chat: bool) -> str | None:
    """Gets the chat model ready, with progress on the terminal, and returns its name."""
    if not chat:
        return None
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    store = Store()
    model = chosen_model(store)
    try:
        model.gguf(store)
    except Refused as refusal:
        if os.environ.get("STEPWELL_LOCAL_MODEL", "").strip():
            raise
        announce(f"{refusal}\nUsing {FALLBACK_CHAT} instead, which knows only English.")
        model = ChatModel(FALLBACK_CHAT)
        model.gguf(store)
    return model.name


def _checked(path: Path) -> Path:
    with path.open("rb") as file:
        if file.read(4) != b"GGUF":
            raise Invalid(f"{path} is not a GGUF file. For safetensors weights, name their folder.")
    return path
