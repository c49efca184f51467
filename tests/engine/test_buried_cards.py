"""What the follower makes of cards that the camera knows to lie under others."""

from overhand.engine.laid import Area, Kind, Laid, Piece
from overhand.engine.plain_table.rules import preset
from overhand.engine.referee import Referee


class Table:
    """`9H<2C` is a 9H under a 2C, and `9H<2C?` one that may have been swapped for it."""

    def __init__(self, rules, first="|", **changes):
        self.game = Referee.start("plain-table", ["Ana", "Bo"], preset(rules).model_dump() | changes)
        self._at = 0
        self.play(first)

    def play(self, *moves):
        for move in moves:
            self.see(*(tuple(map(piece, hand.split())) for hand in move.split("|")))
        return self

    def see(self, *hands):
        areas = {f"seat-{n}": Area(pieces=hand) for n, hand in enumerate(hands)}
        for _ in range(10):
            self._at += 0.25
            self.game.see(Laid(areas=areas, at=self._at))

    @property
    def winners(self):
        return [it.who[0] for it in self.game.results]


def piece(text):
    if text == "deck":
        return Piece(id=text, kind=Kind.BACK, place=(0, 0))
    face, _, top = text.removesuffix("?").partition("<")
    return Piece(id=face, face=face, under=top or None, may_be_gone=text.endswith("?"))


DEALT = "9H 7D | 10S 8C"


def test_a_card_under_another_counts_where_the_area_takes_more():
    table = Table("twenty-one").play(DEALT, "9H 7D<4C 4C | 10S 8C", "|")
    assert (table.winners, table.game.unsettled) == (["Ana"], ())


def test_a_card_that_may_have_been_swapped_is_asked_about_if_that_changes_the_result():
    table = Table("twenty-one").play(DEALT, "9H 7D<4C? 4C | 10S 8C", "|")
    [question] = table.game.unsettled
    assert (table.winners, [it.who[0] for it in question.choices]) == ([], ["Ana", "Bo"])


def test_where_an_area_takes_one_card_the_one_on_top_begins_the_next_round():
    table = Table("high-card").play("KH | 5S", "KH<2C 2C | 5S", "KH<2C 2C | 5S<9D 9D", "|")
    assert table.winners == ["Ana", "Bo"]


def test_a_deck_that_lies_in_an_area_takes_no_room_from_a_pile_there():
    table = Table("high-card", "deck |", cards=2).play("deck KH | 5S 6S", "deck KH<2C 2C | 5S 6S", "deck |")
    assert (table.winners, table.game.unsettled) == (["Ana"], ())


def test_a_card_that_a_piles_poor_readings_bring_up_again_is_not_laid_again():
    table = Table("twenty-one").play("9H 10D | 10S 8C")
    guess = Piece(id="guess", face="5D", sure=False, alternatives=("10D",))
    back, unread = Piece(id="back", kind=Kind.BACK), Piece(id="unread", sure=False)
    for top in (back, unread):
        buried = (piece("10D").but(under=top.id), guess.but(under=top.id if top is unread else None))
        table.see((*buried, top), (piece("10S"),))
    assert (table.play("|").winners, table.game.unsettled) == (["Ana"], ())


def test_a_deck_that_could_not_be_read_is_in_play_once_it_is_a_sure_card_under_the_same_id():
    table = Table("high-card", "deck |")
    unread = Piece(id="deck", sure=False, place=(0, 0))
    for top in (unread, unread.but(face="KH", sure=True)):
        table.see((top,), ())
    table.see((top,), (piece("5S"),))
    assert table.play("|").winners == ["Ana"]


def test_cards_that_are_swept_into_one_pile_count_where_they_lay():
    moves = DEALT, "9H<10S 7D 10S | 8C", "9H<8C 7D<8C 10S<8C 8C |", "|"
    table = Table("twenty-one").play(*moves)
    assert (table.winners, table.game.unsettled) == (["Bo"], ())
