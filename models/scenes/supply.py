"""Where each training scene comes from."""

from dataclasses import dataclass

from overhand.models.scenes.canvas import Scene
from overhand.models.scenes.dealer import deal
from overhand.models.scenes.paint import Rng
from overhand.models.scenes.stock import Stock


@dataclass(frozen=True)
class Supply:
    stock: Stock

    def scene(self, rng: Rng, side: int, card_height: float, softness: float) -> Scene:
        return deal(rng, self.stock, side, card_height, softness)
