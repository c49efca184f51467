import pytest

from overhand.engine.referee import Referee, opening
from tests.engine.stories import STORIES


@pytest.mark.parametrize("game_id", STORIES)
def test_a_whole_game_runs_from_set_up_to_its_end(game_id):
    seats, story = STORIES[game_id]
    referee = Referee.start(game_id, seats)
    story(referee)
    assert referee.view().over
    assert not any(move.overruled for move in referee.moves)


@pytest.mark.parametrize("game_id", STORIES)
def test_a_whole_game_can_be_undone_move_by_move(game_id):
    seats, story = STORIES[game_id]
    states = []
    referee = Referee([opening(game_id, seats)], lambda it: it.commands and states.append(referee.state))
    story(referee)
    for before in states[::-1]:
        referee.undo()
        assert referee.state == before
    assert all("undid the reveal" in line for line in referee.history())
