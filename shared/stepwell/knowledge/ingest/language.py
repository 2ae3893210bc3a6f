"""Whether a collection's first documents are English, which decides its embedder.

In doubt the answer is no: the multilingual embedder is a little weaker on English, while the
English one is useless on anything else.
"""

import re
from collections.abc import Iterable

# The commonest English words that are not also common in another language.
_ENGLISH = frozenset(
    re.findall(
        r"\w+",
        """the and of with that this these those from which who what when where how are were been
        has have had not you your they their its it our she his can should would must may
        than then there each any into about after before between by or but if""",
    )
)
_WORD = re.compile(r"[^\W\d_]+")
_NOT_PROSE = re.compile(r"^```.*?(?:^```|\Z)|^\|[^\n]*|https?://\S+", re.DOTALL | re.MULTILINE)

PASSAGE_WORDS = 25
ENGLISH_WORDS = 0.07
"""They are about a fifth of English prose, and under a fortieth of its neighbours'."""
ENGLISH_PASSAGES = 0.85
FOREIGN_LETTERS = 0.02


def is_english(passages: Iterable[str]) -> bool:
    texts = list(passages)
    letters = "".join(word for text in texts for word in _WORD.findall(text))
    if sum(not letter.isascii() for letter in letters) > FOREIGN_LETTERS * len(letters):
        return False
    prose = [_WORD.findall(_NOT_PROSE.sub(" ", text).lower()) for text in texts]
    judged = [words for words in prose if len(words) >= PASSAGE_WORDS]
    judged = judged or [[word for words in prose for word in words]]
    english = sum(len(words) for words in judged if _reads_as_english(words))
    return english > ENGLISH_PASSAGES * sum(map(len, judged))


def _reads_as_english(words: list[str]) -> bool:
    return sum(word in _ENGLISH for word in words) >= ENGLISH_WORDS * len(words)
