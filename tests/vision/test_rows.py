import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from overhand.engine.cards import DECK
from overhand.models.scenes.layouts import SQUARE
from overhand.models.scenes.paint import rotation
from overhand.vision.rows import NotTwoRowsError, two_rows
from overhand.vision.sighting import SeenCard


def lying(places, degrees=0):
    """Cards 100 tall at these centres, with the whole table turned."""
    turn = rotation(np.radians(degrees))
    outlines = [(SQUARE * (70, 100) + place) @ turn for place in places]
    return [SeenCard(tuple(map(tuple, o)), card, True, 1) for o, card in zip(outlines, DECK, strict=False)]


def row(count):
    return st.lists(st.tuples(st.floats(75, 190), st.floats(-14, 14)), min_size=count, max_size=count)


@given(
    st.integers(1, 6).flatmap(lambda n: st.tuples(row(n), row(n))), st.floats(130, 400), st.floats(-15, 15)
)
def test_crooked_uneven_rows_are_found(rows, apart, degrees):
    places = []
    for level, steps in zip((0, apart), rows, strict=True):
        xs = np.cumsum([step for step, _ in steps])
        places += [(x - xs.mean(), level + drift) for x, (_, drift) in zip(xs, steps, strict=True)]
    cards = lying(places, degrees)
    assert two_rows(cards[::-1]) == (tuple(cards[: len(rows[0])]), tuple(cards[len(rows[0]) :]))


def test_a_short_row_may_lie_under_either_end():
    for x in (0, 300):
        cards = lying([(0, 0), (100, 0), (200, 0), (300, 0), (x, 125)])
        assert two_rows(cards) == (tuple(cards[:4]), tuple(cards[4:]))


@pytest.mark.parametrize(
    ("places", "degrees", "cause"),
    [
        ([], 0, "no face-up card"),
        ([(0, 0)], 0, "only one"),
        ([(0, 0), (90, 20), (200, -10), (290, 5)], 0, "one row"),
        ([(0, 0), (200, 0)], 20, "one row"),
        ([(x, y) for x in (0, 90, 180) for y in (0, 120, 240)], 0, "do not lie in two rows"),
        ([(x, y) for x in (0, 90) for y in (0, 120, 600)], 0, "do not lie in two rows"),
        ([(x, y) for x in (0, 90, 180) for y in (0, 120)], 90, "do not lie in two rows"),
    ],
)
def test_anything_else_is_refused_with_its_cause(places, degrees, cause):
    with pytest.raises(NotTwoRowsError, match=cause):
        two_rows(lying(places, degrees))
