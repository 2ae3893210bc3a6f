import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import openai
import pytest

from stepwell.local.modelhost.lanes import cores

FILLER = "The committee met on Tuesday and approved the minutes of its last meeting. "


def embed(host, texts, model="english", **options):
    reply = host.client.embeddings.create(model=model, input=texts, **options)
    return np.array([each.embedding for each in reply.data])


def test_english_vectors_agree_with_the_published_model(host):
    # The similarities that sentence-transformers' quickstart gives for all-MiniLM-L6-v2.
    texts = ["The weather is lovely today.", "It's so sunny outside!", "He drove to the stadium."]
    vectors = embed(host, texts)
    published = [[1, 0.6660, 0.1046], [0.6660, 1, 0.1411], [0.1046, 0.1411, 1]]
    assert vectors @ vectors.T == pytest.approx(np.array(published), abs=0.03)


def test_the_multilingual_model_matches_chinese_to_english(host):
    texts = ["退款需要多长时间？", "How long does a refund take?", "The cat sleeps on the sofa."]
    question, same, other = embed(host, texts, "multilingual")
    assert question @ same > 0.8
    assert question @ other < 0.2


@pytest.mark.parametrize("model", ["english", "multilingual"])
def test_a_vector_has_unit_length_and_ignores_the_rest_of_its_batch(host, model):
    texts = ["a short text", FILLER * 30, "", "[SEP] </s> 你好 \x00 🙂"]
    together = embed(host, texts, model)
    assert np.array_equal(together, [embed(host, text, model)[0] for text in texts])
    assert np.linalg.norm(together, axis=1) == pytest.approx(1, abs=1e-5)


def test_floats_and_base64_hold_the_same_vector(host):
    # Unless told otherwise, the client asks for base64 and decodes it.
    assert np.array_equal(embed(host, "hello"), embed(host, "hello", encoding_format="float"))


def test_the_end_of_a_long_text_counts(host):
    ending = "Volcanoes erupt when magma rises through the crust. " * 12
    texts = ["why do volcanoes erupt", FILLER * 25 + ending, FILLER * 25]
    query, with_ending, without = embed(host, texts)
    assert query @ with_ending > query @ without + 0.1


def test_a_text_past_the_limit_is_refused(host):
    with pytest.raises(openai.APIStatusError, match="the limit is 16,384"):
        embed(host, "word " * 17_000)


def test_a_query_overtakes_a_bulk_batch(host):
    embed(host, "warm up")
    with ThreadPoolExecutor() as threads:
        idle = host.process.cpu_times().user
        bulk = threads.submit(embed, host, [FILLER * 17] * 50 * cores())
        while host.process.cpu_times().user < idle + 0.05:
            time.sleep(0.005)
        embed(host, "a question")
        assert not bulk.done()
        assert len(bulk.result()) == 50 * cores()
