"""Notice that a result's row was taken away and the next player's cards laid in its place."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from overhand.engine.laid import Laid
from overhand.engine.pieces import Entry
from overhand.engine.table import Table
from overhand.engine.view import NextRow, View


@dataclass(frozen=True, slots=True)
class Outgoing:
    """A reading whose row was taken away. Cards land one by one, so it is kept after they rescore it."""

    # Any later command ends the wait.
    state: Any
    row: NextRow
    command: Mapping[str, object]
    laid: Laid
    reading: tuple[Entry, ...]

    def is_succeeded(self, state: Any, table: Table) -> bool:
        return self.state is state and table.replacements(self.row.area, self.reading) == self.row.cards


def outgoing(before: Outgoing | None, state: Any, view: View[Any], table: Table) -> Outgoing | None:
    """The reading that waits for its next row, now that the table has changed."""
    emptied = table.emptied
    if view.next_row and view.next_row.area in emptied and view.when_cleared:
        return Outgoing(state, view.next_row, view.when_cleared, table.laid, table.reading())
    return None if before and before.row.area in emptied else before
