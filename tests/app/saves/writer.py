"""The process that the kill test kills."""

from itertools import count

from overhand.app.saves.shelf import Shelf


def write_for_ever(data_dir, save_id, prefix, acknowledgements):
    referee = Shelf(data_dir).open(save_id).referee
    for number in count():
        command = {"type": "correct_psychonaut", "seat": 1, "vajra": number % 100}
        referee.submit({"type": "undo"} if number % 5 == 4 else command, command_id=f"{prefix}-{number}")
        acknowledgements.send(f"{prefix}-{number}")
