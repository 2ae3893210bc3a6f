import random

import pytest

from stepwell.models.adapters.thinking import ThinkSplitter


def split(chunks):
    reasoning, answer = [], []
    splitter = ThinkSplitter(reasoning.append, answer.append)
    for chunk in chunks:
        splitter.feed(chunk)
    splitter.flush()
    return "".join(reasoning), "".join(answer)


@pytest.mark.parametrize(
    ("text", "reasoning", "answer"),
    [
        ("<think>1 < 2 </thin</think>\n\nYes.", "1 < 2 </thin", "Yes."),
        ("\n<think></think>好 <b>", "", "好 <b>"),
        ("<think>Cut short </thi", "Cut short </thi", ""),
        ("Write <think>x</think> tags.", "", "Write <think>x</think> tags."),
        ("  <thinker> is a word", "", "  <thinker> is a word"),
        ("<thi", "", "<thi"),
    ],
)
def test_inline_reasoning_is_parted_the_same_wherever_chunks_end(text, reasoning, answer):
    rng = random.Random(text)
    for _ in range(300):
        cuts = sorted(rng.choices(range(len(text) + 1), k=rng.randrange(len(text))))
        chunks = [text[a:b] for a, b in zip([0, *cuts], [*cuts, len(text)], strict=True)]

        assert split(chunks) == (reasoning, answer), chunks


def test_an_ordinary_answer_is_never_held_back():
    said = []

    ThinkSplitter(print, said.append).feed("H")

    assert said == ["H"]
