"""Where each training scene comes from: dealt from the stock, or cut from a real photo."""

from collections.abc import Sequence
from dataclasses import dataclass

from overhand.models.scenes.canvas import Scene
from overhand.models.scenes.dealer import deal
from overhand.models.scenes.paint import Rng, pick
from overhand.models.scenes.real import RealTable
from overhand.models.scenes.stock import Stock
from overhand.vision.recognition.detector import Detector

REAL_SHARE = 0.028  # of the scenes, for each set of real photos


@dataclass(frozen=True)
class Supply:
    stock: Stock
    detector: Detector  # an earlier one, whose mistakes the reader learns from
    real: Sequence[Sequence[RealTable]] = ()

    def scene(self, rng: Rng, side: int, card_height: float, softness: float) -> Scene:
        if rng.random() < REAL_SHARE * len(self.real):
            return pick(rng, pick(rng, self.real)).retake(rng, side, card_height, softness, self.stock.hands)
        return deal(rng, self.stock, side, card_height, softness)
