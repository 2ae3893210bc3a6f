from stepwell.local import logs


def test_a_log_keeps_its_latest_lines_within_twice_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(logs, "LIMIT", 100)
    for n in range(1000):
        logs.append(tmp_path / "web.log", f"line {n}\n".encode())
    kept = b"".join(path.read_bytes() for path in tmp_path.iterdir())
    assert b"line 999\n" in kept
    assert len(kept) < 220
