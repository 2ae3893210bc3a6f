import errno
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from stepwell.errors import Unavailable
from stepwell.local.modelhost.store import Store


def test_many_who_ask_at_once_share_one_whole_file(tmp_path):
    store, writes = Store(cache_dir=tmp_path), []

    def write(path):
        writes.append(path)
        path.write_text("half")
        time.sleep(0.05)
        path.write_text("whole")

    with ThreadPoolExecutor(6) as threads:
        seen = set(threads.map(lambda _: store.make_once("m", "f", write).read_text(), range(6)))
    assert (seen, len(writes)) == ({"whole"}, 1)


def test_a_full_disk_is_named_and_the_next_try_starts_afresh(tmp_path):
    store = Store(cache_dir=tmp_path)

    def fail(path):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(Unavailable, match="No space left"):
        store.make_once("m", "f", fail)
    assert store.make_once("m", "f", lambda path: path.write_text("whole")).read_text() == "whole"
