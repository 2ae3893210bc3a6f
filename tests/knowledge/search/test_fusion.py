import numpy as np
import pytest

from stepwell.knowledge.index.port import Candidate
from stepwell.knowledge.search.fusion import Lists, fuse_ranks, fuse_scores, vector_weight
from tests.knowledge.index.entries import entry

CROWD = range(10, 130)


def lists(bm25, cosines, coverage=0.8):
    """Documents are numbers. The best keyword hit holds this share of the query."""

    def candidate(number, score):
        found = entry(str(number), "held")
        return Candidate(found.key, found.chunks[0], np.array([cosines.get(number, 0)]), score)

    def ranking(scores):
        return [candidate(n, scores[n]) for n in sorted(scores, key=lambda n: -scores[n])[:100]]

    rarity = {"held": coverage, "absent": 1 - coverage}
    return Lists(ranking(bm25), ranking(cosines), rarity, np.array([1.0]))


def order(passages):
    return [int(passage.key.document_id) for passage in passages]


def crowd(around, spread=0.02):
    random = np.random.default_rng(0)
    return {number: around + random.normal(0, spread) for number in CROWD}


def test_vectors_without_signal_leave_the_keyword_order_alone():
    found = lists({1: 10, 2: 9, 3: 6}, crowd(0.6) | {1: 0.58, 2: 0.62, 3: 0.6})

    assert order(fuse_scores(found))[:3] == [1, 2, 3]
    assert order(fuse_ranks(found))[0] != 1


def test_a_chance_keyword_match_gives_way_to_a_distinct_vector_hit():
    found = lists({1: 4}, crowd(0.1) | {2: 0.7}, coverage=0.03)

    assert order(fuse_scores(found))[0] == 2


def test_distinct_vectors_settle_a_close_keyword_race():
    found = lists({1: 10, 2: 9}, crowd(0.1) | {1: 0.3, 2: 0.7})

    assert order(fuse_scores(found))[:2] == [2, 1]


def test_vectors_that_find_nothing_of_what_keywords_find_count_for_less():
    agreeing = lists({1: 10, 2: 9}, crowd(0.1) | {1: 0.7, 2: 0.6})
    astray = lists({1: 10, 2: 9}, crowd(0.1) | {3: 0.7, 4: 0.6})

    assert vector_weight(astray) < 0.7 * vector_weight(agreeing)


def test_an_embedder_whose_cosines_all_lie_near_one_is_weighed_the_same():
    wide = crowd(0.1) | {1: 0.3, 2: 0.7}
    narrow = {number: 1 - (1 - cosine) / 5 for number, cosine in wide.items()}

    weights = [vector_weight(lists({1: 10, 2: 9}, cosines)) for cosines in (wide, narrow)]

    assert weights[0] == pytest.approx(weights[1])


@pytest.mark.parametrize("fuse", [fuse_scores, fuse_ranks])
def test_any_lists_fuse_to_descending_scores_between_0_and_1(fuse):
    random = np.random.default_rng(1)
    for _ in range(60):
        bm25, cosines = (
            {n: random.choice(values) for n in range(random.choice([0, 1, 2, 9]))}
            for values in ([0.1, 3.0, 3.0, 20.0], [-0.4, 0.0, 0.5, 1.0])
        )

        fused = fuse(lists(bm25, cosines, coverage=random.random()))

        scores = [passage.score for passage in fused]
        assert sorted(order(fused)) == sorted(bm25.keys() | cosines.keys())
        assert scores == sorted(scores, reverse=True)
        assert all(0 <= score <= 1 for score in scores)
