import random

from stepwell.local.modelhost.reading_order import Piece, page_text


def piece(text, left, right, line):
    return Piece(text, left, right, middle=12 * line, height=10)


def test_columns_are_read_one_after_another_between_a_header_and_a_footer():
    header = [piece("title", 100, 400, -1), piece("page 7", 580, 620, -1)]
    columns = [
        piece(f"{column}.{line}", 210 * column, 210 * column + 200, line + column / 3)
        for column in range(3)
        for line in range(1, 5)
    ]
    pieces = [*header, *columns, piece("footer", 0, 620, 6)]
    lines = page_text(random.Random(1).sample(pieces, len(pieces))).splitlines()
    assert lines == ["title page 7", "", *(each.text for each in columns), "footer"]


def test_a_table_is_read_row_by_row():
    pieces = []
    for line in range(4):
        pieces += [piece(f"item {line}", 0, 200, line), piece(f"{line}.00", 300, 340, line + 0.1)]
    assert page_text(pieces).splitlines() == [f"item {line} {line}.00" for line in range(4)]


def test_a_gap_starts_a_paragraph():
    pieces = [piece("one", 0, 200, 0), piece("two", 0, 200, 1), piece("three", 0, 200, 3)]
    assert page_text(pieces) == "one\ntwo\n\nthree"


def test_every_piece_appears_once_whatever_the_layout():
    chance = random.Random(2)
    for _ in range(100):
        pieces = []
        for index in range(chance.randrange(40)):
            left = chance.choice([0, 210, 420]) + chance.uniform(0, 5)
            right = left + chance.choice([30, 200, 200, 200, 200, 400])
            pieces.append(piece(str(index), left, right, chance.uniform(0, 20)))
        assert sorted(map(int, page_text(pieces).split())) == list(range(len(pieces)))
