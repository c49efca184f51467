"""Which buried pieces still count. The camera reports every one, even those in a pile that is being swept."""

from overhand.engine.laid import Area, Kind, Piece
from overhand.engine.table.table import Rules, Table


def in_play(table: Table, rules: Rules, name: str, area: Area) -> tuple[Piece, ...]:
    """A buried piece counts if it is the open round's, in its own area, under a card that belongs there."""
    round_, keys = table.behind or table.round, table.sight.keys
    pieces = {it.id: it for it in area.pieces if it.kind in rules.kinds}
    own = {key for key, it in round_.draft.pieces.items() if it.area == name} - round_.found
    elsewhere = {it.piece.face for it in round_.draft.cards.values() if it.area != name}
    listed = {it.piece.face for key, it in round_.draft.cards.items() if key in table.sight.lying}
    # An area that takes no further card has had its card replaced.
    expects = rules.layout[name].expects
    dealt = [it for it in pieces.values() if keys.get(it.under or it.id) not in table.piles | round_.found]
    has_room = expects is None or sum(it.kind != Kind.TOKEN for it in dealt) <= expects

    def counts(piece: Piece) -> bool:
        top = pieces.get(piece.under or "")
        if top is None:
            return piece.under is None or keys.get(piece.id) in own
        is_swept = top.kind != Kind.CARD or (top.face in elsewhere and keys.get(top.id) not in own)
        is_pile = keys.get(top.id) in table.piles
        # A fast deal buries a card before it is reported. A pile's poor readings bring an old one up again.
        key = keys.get(piece.id)
        belongs = key in {*own, *round_.waiting} if key else piece.face not in listed | elsewhere
        return has_room and belongs and not (is_swept or is_pile)

    return tuple(filter(counts, pieces.values()))
