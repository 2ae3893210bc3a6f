import json
import shutil

import gguf
import pytest
from safetensors.numpy import load_file, save_file

from stepwell.errors import Invalid, StepwellError
from stepwell.local.modelhost.catalog import DEFAULT_CHAT, FALLBACK_CHAT
from stepwell.local.modelhost.provision import ChatModel
from stepwell.local.modelhost.store import Store


@pytest.fixture
def store(tmp_path):
    return Store(models_dir=tmp_path / "models", cache_dir=tmp_path / "cache")


def change_config(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_the_default_comes_from_the_hub_once(hub, provide, tmp_path):
    repo, name = DEFAULT_CHAT.rsplit("/", 1)
    (tmp_path / name).write_bytes(gguf.GGUF_MAGIC.to_bytes(4, "little"))
    hub.repos[repo] = tmp_path
    assert provide().stdout == "Qwen3-1.7B-Q8_0\n"
    hub.requests.clear()
    assert provide().stdout == "Qwen3-1.7B-Q8_0\n"
    assert hub.requests == []


def test_a_refused_default_falls_back_and_a_second_start_asks_no_hub(hub, provide, tiny_llama):
    hub.repos[FALLBACK_CHAT] = tiny_llama
    first = provide()
    assert first.stdout == "SmolLM2-1.7B-Instruct\n"
    assert f"Using {FALLBACK_CHAT} instead" in first.stderr
    assert "model.safetensors: 100%" in first.stderr

    hub.requests.clear()
    second = provide()
    assert (second.stdout, second.stderr, hub.requests) == (first.stdout, "", [])


def test_the_users_own_choice_is_never_replaced(hub, provide, tiny_llama):
    hub.repos[FALLBACK_CHAT] = tiny_llama
    result = provide(STEPWELL_LOCAL_MODEL="acme/private")
    assert result.returncode != 0
    assert "Could not download config.json of acme/private" in result.stderr


def test_a_sharded_model_in_the_models_folder_runs_with_no_hub(hub, start_host, tiny_llama, store):
    weights = load_file(tiny_llama / "model.safetensors")
    (tiny_llama / "model.safetensors").unlink()
    shards = {name: f"part-{index % 2}.safetensors" for index, name in enumerate(weights)}
    for shard in set(shards.values()):
        save_file({k: v for k, v in weights.items() if shards[k] == shard}, tiny_llama / shard)
    (tiny_llama / "model.safetensors.index.json").write_text(json.dumps({"weight_map": shards}))
    change_config(tiny_llama, rope_scaling={"rope_type": "llama3", "factor": 32})
    shutil.copytree(tiny_llama, store.models_dir / "acme/tiny")

    choice = {"STEPWELL_LOCAL_MODEL": "acme/tiny", "STEPWELL_MODELS_DIR": str(store.models_dir)}
    host = start_host("--chat", **hub.environment, **choice)
    messages = [{"role": "user", "content": "Hi"}]
    reply = host.client.chat.completions.create(model="tiny", messages=messages, max_tokens=1)
    assert reply.usage.completion_tokens == 1
    assert hub.requests == []


def test_a_folder_is_converted_once_and_again_when_its_weights_change(tiny_llama, store):
    model = ChatModel(str(tiny_llama))
    first = model.gguf(store)
    written = first.stat().st_mtime_ns
    assert model.gguf(store).stat().st_mtime_ns == written
    assert ChatModel(str(first)).gguf(store) == first

    (tiny_llama / "model.safetensors").touch()
    assert model.gguf(store) != first


def test_damaged_weights_are_named_and_leave_nothing_behind(tiny_llama, store):
    weights = tiny_llama / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:5_000])
    with pytest.raises(Invalid, match="damaged or incomplete"):
        ChatModel(str(tiny_llama)).gguf(store)
    assert not [*store.cache_dir.rglob("*.gguf"), *store.cache_dir.rglob("*.partial")]


def test_another_architecture_is_pointed_to_gguf(tiny_llama, store):
    change_config(tiny_llama, model_type="gemma")
    with pytest.raises(Invalid, match="Use a GGUF file"):
        ChatModel(str(tiny_llama)).gguf(store)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("./missing.gguf", "no such file"),
        ("models/missing.gguf", "no such file"),
        ("acme/Model-GGUF", "which file"),
        ("acme/model", "acme/model/config.json is missing"),
        (__file__, "not a GGUF file"),
    ],
    ids=["path", "relative path", "no file named", "not in the folder", "other format"],
)
def test_a_wrong_choice_is_told_the_cause(store, source, cause):
    with pytest.raises(StepwellError, match=cause):
        ChatModel(source).gguf(store)


def test_a_gguf_that_does_not_load_is_an_error_and_not_a_crash(start_host, tmp_path):
    (tmp_path / "cut.gguf").write_bytes(b"GGUF\x03\0\0\0 and no more")
    host = start_host("--chat", STEPWELL_LOCAL_MODEL=str(tmp_path / "cut.gguf"))
    body = {"model": "cut", "messages": [{"role": "user", "content": "Hi"}]}
    reply = host.http.post("/v1/chat/completions", json=body)
    assert reply.status_code == 503
    assert "whole GGUF file" in reply.json()["error"]["message"]
    assert host.http.get("/health").is_success
