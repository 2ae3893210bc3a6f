import httpx2
import psutil
import pytest


@pytest.mark.parametrize("authorization", [b"", b"Bearer wrong", "Bearer 钥匙".encode()])
def test_nothing_answers_without_the_key(host, authorization):
    with httpx2.Client(base_url=host.http.base_url) as stranger:
        for path in ("/health", "/v1/models", "/v1/embeddings", "/v1/chat/completions", "/other"):
            for method in ("GET", "POST", "OPTIONS"):
                reply = stranger.request(method, path, headers={"Authorization": authorization})
                assert reply.status_code == 401
                assert reply.json()["error"]["code"] == "invalid_api_key"


def test_it_lists_its_models(host):
    names = [model.id for model in host.client.models.list()]
    assert names == ["SmolLM2-135M-Instruct", "english", "multilingual", "rerank", "ocr"]


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("embeddings", "{", 400, "Invalid JSON"),
        ("embeddings", '{"model": "english", "input": []}', 400, "input"),
        ("embeddings", '{"model": "english", "input": "a", "dimensions": 3}', 400, "384"),
        ("embeddings", '{"model": "ada", "input": "a"}', 404, "english or multilingual"),
        ("rerank", '{"model": "rerank", "documents": ["a"]}', 400, "query"),
        ("chat/completions", '{"model": "ocr", "messages": []}', 400, "messages"),
        ("chat/completions", '{"model": "gpt", "messages": [{}]}', 404, "SmolLM2"),
        (
            "chat/completions",
            '{"model": "SmolLM2-135M-Instruct", "messages": [{}]}',
            400,
            "content",
        ),
        ("images", "{}", 404, "Not Found"),
    ],
)
def test_a_bad_request_is_told_the_cause(host, path, body, status, cause):
    reply = host.http.post(f"/v1/{path}", content=body)
    assert reply.status_code == status
    assert cause in reply.json()["error"]["message"]


def test_it_stays_light_until_a_model_is_needed_and_then_explains_a_failed_download(
    start_host, hub
):
    host = start_host(**hub.environment)
    assert host.client.models.list().data[0].id == "english"
    assert hub.requests == []
    if psutil.LINUX:
        assert not any("onnxruntime" in each.path for each in host.process.memory_maps())

    for _ in range(2):
        hub.requests.clear()
        reply = host.http.post("/v1/embeddings", json={"model": "english", "input": "a"})
        assert reply.status_code == 503
        assert "all-MiniLM-L6-v2" in reply.json()["error"]["message"]
        assert "HF_ENDPOINT" in reply.json()["error"]["message"]
        assert hub.requests, "a failed download is tried again"
