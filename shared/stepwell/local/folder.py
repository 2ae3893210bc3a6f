"""The data folder: what is in it, its format, and the lock that gives it to one instance."""

import fcntl
import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from stepwell.errors import Conflict, Invalid, Unavailable

FORMAT = "1"
# Seconds to wait for the lock: if its owner lives (it may be stopping), and if it was killed
# (its processes hold the lock until they have died and its temporary files are gone).
PATIENCE = 2
PATIENCE_AFTER_A_KILL = 60


class DataFolder:
    def __init__(self, root: Path) -> None:
        self.root = root.expanduser().resolve()
        self.database = self.root / "table.sqlite"
        self.objects = self.root / "objects"
        self.logs = self.root / "logs"
        self.scratch = self.root / "scratch"
        self.instance_file = self.root / "instance.json"
        self.admin_key_file = self.root / "admin-key"
        self._format_file = self.root / "stepwell-format"
        self._lock_file = self.root / "stepwell.lock"

    @contextmanager
    def claimed(self) -> Iterator[int]:
        """Makes the folder ready, and yields the descriptor that holds its lock."""
        try:
            self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
            lock = os.open(self._lock_file, os.O_RDWR | os.O_CREAT, 0o600)
        except OSError as error:
            raise self._unusable(error) from error
        try:
            self._take(lock)
            self._prepare()
            yield lock
        finally:
            os.close(lock)

    def in_use(self) -> bool:
        try:
            with self._lock_file.open() as lock:
                return not _try_lock(lock.fileno(), fcntl.LOCK_SH)
        except OSError:
            return False

    def admin_key(self) -> str:
        key = self.admin_key_file.read_text(encoding="utf-8-sig", errors="replace").strip()
        if len(key) < 16 or not all("!" <= character <= "~" for character in key):
            raise Invalid(
                f"{self.admin_key_file} must hold a key of 16 or more ASCII characters with no "
                "spaces. Delete the file, and the next start makes a new key."
            )
        return key

    def _take(self, lock: int) -> None:
        began = time.monotonic()
        while not _try_lock(lock, fcntl.LOCK_EX):
            owner = self._lock_file.read_text().strip()
            if time.monotonic() - began > (PATIENCE_AFTER_A_KILL if _is_gone(owner) else PATIENCE):
                raise Conflict(
                    f"The data folder {self.root} is in use by another Stepwell (process "
                    f"{owner}). Stop that one, or choose another folder with --data."
                )
            time.sleep(0.05)

    def _prepare(self) -> None:
        try:
            self._lock_file.write_text(f"{os.getpid()}\n")
            self._check_format()
            self.instance_file.unlink(missing_ok=True)
            for folder in (self.objects, self.logs):
                folder.mkdir(mode=0o700, exist_ok=True)
            if not self.admin_key_file.exists():
                write_private(self.admin_key_file, f"sw_{secrets.token_urlsafe(32)}\n")
            self.admin_key_file.chmod(0o600)
        except OSError as error:
            raise self._unusable(error) from error

    def _check_format(self) -> None:
        if self._format_file.exists():
            found = self._format_file.read_text().strip()
            if found != FORMAT:
                raise Invalid(
                    f"The data folder {self.root} has format {found}, and this Stepwell reads "
                    f"format {FORMAT}. Upgrade Stepwell, or choose another folder with --data."
                )
            return
        # We delete and overwrite these, so they must never be someone else's.
        for path in (self.database, self.objects, self.scratch, self.instance_file):
            if path.exists():
                raise Invalid(
                    f"{self.root} isn't a Stepwell data folder, and already holds "
                    f"'{path.name}'. Choose an empty folder with --data."
                )
        write_private(self._format_file, f"{FORMAT}\n")

    def _unusable(self, error: OSError) -> Unavailable:
        return Unavailable(f"The data folder {self.root} can't be used: {error.strerror}.")


def write_private(path: Path, text: str) -> None:
    """Writes a file that only its owner can read, whole or not at all."""
    draft = path.with_name(f"{path.name}.new")
    with open(draft, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def _is_gone(process_id: str) -> bool:
    try:
        os.kill(int(process_id), 0)
    except (OSError, ValueError) as error:
        return isinstance(error, ProcessLookupError)
    return False


def _try_lock(descriptor: int, kind: int) -> bool:
    try:
        fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
