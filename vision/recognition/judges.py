"""Three small learned judges, which weigh the evidence that the two networks give."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self
from zipfile import BadZipFile

import numpy as np

from overhand.engine.errors import BadInputError
from overhand.vision.recognition.proposals import Rows

LAYERS = 3
BATCH = 64  # a larger product wakes NumPy's own threads, which then spin against the networks'


def odds(chances: Rows) -> Rows:
    """Log odds, scaled to about ±2: the difference between 99% and 99.99% matters to a judge."""
    return np.asarray(np.log((chances + 1e-5) / (1 + 1e-5 - chances)) / 5)


def evidence(*columns: Rows) -> Rows:
    """One row for each case. Far outside what it has seen, a judge would be guessing."""
    return np.column_stack(columns).astype(np.float32).clip(-3, 3)


@dataclass(frozen=True)
class Judge:
    """A bench of perceptrons, since each alone has whims about what is unlike its lessons.

    A layer holds a matrix for each of them, whose last row is the bias.
    """

    layers: tuple[Rows, ...]

    def __call__(self, cases: Rows) -> Rows:
        """The logit of each answer."""
        if len(cases) > BATCH:
            return np.vstack([self(cases[start : start + BATCH]) for start in range(0, len(cases), BATCH)])
        for depth, layer in enumerate(self.layers):
            cases = (np.maximum(cases, 0) if depth else cases) @ layer[:, :-1] + layer[:, -1:]
        return np.asarray(cases.mean(axis=0))


@dataclass(frozen=True)
class Judges:
    pair: Judge  # are these two witnesses of one card?
    card: Judge  # what do these witnesses add up to, and is its name right?
    token: Judge  # is this a token?

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with np.load(path) as saved:
                return cls(
                    *(Judge(tuple(saved[f"{it.name}{n}"] for n in range(LAYERS))) for it in fields(cls))
                )
        except (BadZipFile, EOFError, KeyError, ValueError):
            raise BadInputError(f"{path} does not hold the judges' weights") from None

    def save(self, path: Path) -> None:
        layers = {f"{name}{n}": layer for name, it in vars(self).items() for n, layer in enumerate(it.layers)}
        np.savez(path, allow_pickle=False, **layers)
