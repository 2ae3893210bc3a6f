import json
import random

import pytest

from stepwell.models.adapters.calls import CallAssembler, Piece
from tests.support.models import tool

TOOLS = [tool("read", "path"), tool("read_all", "path"), tool("write", "path"), tool("clock")]
A, B = '{"path": "a"}', '{"path": "b"}'


def assemble(pieces):
    assembler = CallAssembler(TOOLS)
    for piece in pieces:
        assembler.add(Piece(*piece))
    return [(call.name, call.arguments) for call in assembler.finish()]


CASES = {
    "no index": ([(None, "1", "read", A[:4]), (None, "", "", A[4:])], [("read", A)]),
    "index comes later": ([(None, "1", "read"), (0, "", "", A)], [("read", A)]),
    "id comes later": ([(0, "", "read", A[:4]), (0, "1", "", A[4:])], [("read", A)]),
    "name comes later": ([(0, "1", "", A), (0, "", "read")], [("read", A)]),
    "name in pieces": ([(0, "1", "read"), (0, "", "_all"), (0, "", "", A)], [("read_all", A)]),
    "interleaved": (
        [(0, "1", "read"), (1, "2", "write"), (1, "", "", B), (0, "", "", A)],
        [("read", A), ("write", B)],
    ),
    "one index": ([(0, "1", "read", A), (0, "2", "read", B)], [("read", A), ("read", B)]),
    "one index, no ids": ([(0, "", "read", A), (0, "", "write", B)], [("read", A), ("write", B)]),
    "one id": ([(0, "1", "read", A), (1, "1", "read", B)], [("read", A), ("read", B)]),
    "joined": ([(0, "1", "read", A + B)], [("read", A), ("read", B)]),
    "joined names too": ([(0, "1", "read_allread", A + B)], [("read_all", A), ("read", B)]),
    "named first, then joined": (
        [(0, "1", "read"), (0, "2", "write"), (0, "", "", A + B)],
        [("read", A), ("write", B)],
    ),
    "placeholder": ([(0, "1", "read", "{}"), (0, "", "", A)], [("read", A)]),
    "sent again whole": ([(0, "1", "read", A), (0, "1", "read", A)], [("read", A)]),
    "none needed": ([(0, "1", "clock")], [("clock", "{}")]),
    "never came": ([(0, "1", "write")], [("write", "")]),
    "cut off": ([(0, "1", "write", A[:-2])], [("write", A[:-2])]),
    "junk after": ([(0, "1", "write", A + B[:5])], [("write", A + B[:5])]),
}


@pytest.mark.parametrize(("pieces", "calls"), CASES.values(), ids=CASES)
def test_calls_are_assembled_and_nothing_is_guessed(pieces, calls):
    assert assemble(pieces) == calls


def streamed(rng, calls):
    """The calls as one of many sorts of server would send them."""
    index_of = rng.choice([lambda n: n, lambda n: 0, lambda n: None])
    ids, repeats_name = rng.choice(["first", "every", "fresh", "none"]), rng.random() < 0.3
    for n, (name, text) in enumerate(calls):
        cuts = sorted(rng.sample(range(len(text)), rng.randrange(6)))
        for at, (a, b) in enumerate(zip([0, *cuts], [*cuts, len(text)], strict=True)):
            later = {"every": f"id{n}", "fresh": f"id{n}-{at}"}.get(ids, "")
            call_id = later if at or ids == "none" else f"id{n}"
            yield index_of(n), call_id, name if repeats_name or not at else "", text[a:b]


def test_calls_survive_any_cuts_with_or_without_indexes_and_ids():
    rng = random.Random(3)
    for _ in range(3000):
        paths = rng.sample(["a", "}{", '"}', "文\\", "{}"], rng.randint(1, 4))
        calls = [
            (rng.choice(["read", "read_all", "write"]), json.dumps({"path": p})) for p in paths
        ]
        pieces = list(streamed(rng, calls))

        assert assemble(pieces) == calls, pieces
