import random

from stepwell.models.tokens import clip, estimate_tokens


def test_estimates_are_at_least_a_token_for_a_word_or_a_chinese_character():
    assert estimate_tokens("") == 0
    assert 9 <= estimate_tokens("The quick brown fox jumps over the lazy dog") <= 18
    assert 10 <= estimate_tokens("敏捷的棕狐跳过了懒狗") <= 20


def test_clip_gives_the_longest_start_that_fits():
    rng = random.Random(1)
    for _ in range(500):
        text = "".join(rng.choices("ab 19é中😀\ud800", k=rng.randrange(40)))
        tokens = rng.randrange(30)

        clipped = clip(text, tokens)

        assert text.startswith(clipped)
        assert estimate_tokens(clipped) <= tokens
        assert clipped == text or estimate_tokens(text[: len(clipped) + 1]) > tokens
