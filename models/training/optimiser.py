"""Muon for the weight matrices and AdamW for the rest, which learns far more per step than AdamW alone."""

from typing import Any

import torch
from torch import Tensor, nn


def _matrix(weights: Tensor) -> Tensor:
    """Muon takes only matrices: see a channels-last kernel as one, sharing its memory."""
    return weights.movedim(1, -1).flatten(1)


class Optimiser:
    def __init__(self, network: nn.Module) -> None:
        self._network = network.to(memory_format=torch.channels_last)
        trained = [weights for weights in network.parameters() if weights.requires_grad]
        # Output layers have a bias and no normalisation after them, so their scale matters.
        inner = [
            m.weight for m in network.modules() if isinstance(m, nn.Conv2d | nn.Linear) and m.bias is None
        ]
        self._matrices = {w: _matrix(w.detach()) for w in inner if w.requires_grad and w.shape[1] > 4}
        self._parts: tuple[torch.optim.Optimizer, ...] = (
            torch.optim.Muon(
                list(self._matrices.values()), weight_decay=0.05, adjust_lr_fn="match_rms_adamw"
            ),
            torch.optim.AdamW([w for w in trained if w not in self._matrices], weight_decay=0, fused=True),
        )

    def step(self, loss: Tensor, learning_rate: float) -> None:
        self._network.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self._network.parameters(), 10)
        for weights, matrix in self._matrices.items():
            matrix.grad = None if weights.grad is None else _matrix(weights.grad)
        for part in self._parts:
            part.param_groups[0]["lr"] = learning_rate
            part.step()

    def state(self) -> list[dict[str, Any]]:
        return [part.state_dict() for part in self._parts]

    def restore(self, state: list[dict[str, Any]]) -> None:
        for part, saved in zip(self._parts, state, strict=True):
            part.load_state_dict(saved)
