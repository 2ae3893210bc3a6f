def rerank(host, documents, **options):
    body = {"model": "rerank", "query": "How many people live in Berlin?", "documents": documents}
    return host.http.post("/v1/rerank", json=body | options).raise_for_status().json()["results"]


def test_the_passage_that_answers_comes_first(host):
    documents = ["Cats purr. " * 400, "Berlin has museums.", {"text": "Berlin has 3.5m residents."}]
    results = rerank(host, documents)
    assert [each["index"] for each in results] == [2, 1, 0]
    assert results[0]["relevance_score"] > 0.9 > 0.1 > results[1]["relevance_score"]
    assert rerank(host, documents, top_n=1) == results[:1]


def test_no_documents_give_no_results(host):
    assert rerank(host, []) == []
