"""A real model host in its own process, and a small hub for it to download from."""

import hashlib
import json
import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2
import numpy as np
import openai
import psutil
import pytest
from safetensors.numpy import save_file

from stepwell.local.modelhost.store import Store

SMALL_CHAT = "HuggingFaceTB/SmolLM2-135M-Instruct"
KEY = "key-of-this-run"


@dataclass
class RunningHost:
    process: psutil.Process
    port: int
    http: httpx2.Client
    client: openai.OpenAI


@contextmanager
def running_host(*flags, **environment):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    process = psutil.Popen(
        [sys.executable, "-m", "stepwell.local.modelhost", "--port", str(port), *flags],
        env=os.environ | {"STEPWELL_MODEL_HOST_KEY": KEY} | environment,
    )
    http = httpx2.Client(base_url=url, headers={"Authorization": f"Bearer {KEY}"}, timeout=280)
    try:
        while not answers(http):
            assert process.poll() is None, "the model host did not start"
            time.sleep(0.05)
        with openai.OpenAI(base_url=f"{url}/v1", api_key=KEY, max_retries=0) as client:
            yield RunningHost(process, port, http, client)
    finally:
        http.close()
        process.terminate()
        process.wait(60)


def answers(http):
    with suppress(httpx2.TransportError):
        return http.get("/health").is_success
    return False


@pytest.fixture(scope="session")
def host():
    with running_host("--chat", STEPWELL_LOCAL_MODEL=SMALL_CHAT) as running:
        yield running


@pytest.fixture
def start_host():
    with ExitStack() as hosts:
        yield lambda *flags, **environment: hosts.enter_context(running_host(*flags, **environment))


@pytest.fixture
def tiny_llama(tmp_path):
    """The folder of a one-layer Llama with random weights and a real tokenizer."""
    folder = tmp_path / "tiny-llama"
    folder.mkdir()
    for name in ("tokenizer.json", "tokenizer_config.json"):
        (folder / name).write_bytes(Store().fetch(SMALL_CHAT, name).read_bytes())
    config = json.loads(Store().fetch(SMALL_CHAT, "config.json").read_bytes())
    config |= {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1}
    config |= {"num_attention_heads": 1, "num_key_value_heads": 1}
    (folder / "config.json").write_text(json.dumps(config))

    shapes = {"embed_tokens": (config["vocab_size"], 32), "norm": (32,)}
    shapes |= {f"layers.0.{part}_layernorm": (32,) for part in ("input", "post_attention")}
    shapes |= {f"layers.0.self_attn.{part}_proj": (32, 32) for part in "qkvo"}
    shapes |= {f"layers.0.mlp.{part}_proj": (32, 32) for part in ("gate", "up", "down")}
    random = np.random.default_rng(1)
    weights = {f"model.{n}.weight": random.random(s, np.float32) - 0.5 for n, s in shapes.items()}
    save_file(weights, folder / "model.safetensors")
    return folder


class HubHandler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append(self.path)
        repo, _, name = self.path.lstrip("/").partition("/resolve/main/")
        folder = self.server.repos.get(repo)
        body = (folder / name).read_bytes() if folder and (folder / name).is_file() else b""
        self.send_response(200 if body else 403)
        self.send_header("X-Repo-Commit", "1" * 40)
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path):
    """Serves the folders in `.repos`, and refuses all else. `.environment` has empty caches."""
    with ThreadingHTTPServer(("127.0.0.1", 0), HubHandler) as server:
        server.repos, server.requests = {}, []
        server.environment = {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HOME": str(tmp_path / "hub"),
            "HF_HUB_CACHE": str(tmp_path / "hub" / "models"),
            "HF_HUB_OFFLINE": "0",
            "STEPWELL_CACHE_DIR": str(tmp_path / "cache"),
        }
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def provide(hub):
    """Runs `provide` as `stepwell up` does, in a process that knows only our hub."""

    def run(**environment):
        script = "from stepwell.local.modelhost.provision import provide; print(provide(True))"
        return subprocess.run(
            [sys.executable, "-c", script],
            env=os.environ | hub.environment | environment,
            capture_output=True,
            text=True,
        )

    return run
