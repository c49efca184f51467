"""Muon for the weight matrices and AdamW for the rest, which learns far more per step than AdamW alone."""

from typing import Any

import torch
from torch import Tensor, nn

MOMENTUM, DECAY = 0.95, 0.05


def _orthogonal(matrix: Tensor) -> Tensor:
    """By Newton and Schulz. PyTorch's Muon does it in bfloat16, which most processors must emulate."""
    if len(matrix) > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    matrix = matrix / (matrix.square().sum().sqrt() + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = matrix.addmm(gram.addmm(gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445)
    return matrix


class Optimiser:
    def __init__(self, network: nn.Module) -> None:
        self._network = network.to(memory_format=torch.channels_last)
        trained = [weights for weights in network.parameters() if weights.requires_grad]
        # Output layers have a bias and no normalisation after them, so their scale matters.
        inner = [
            m.weight for m in network.modules() if isinstance(m, nn.Conv2d | nn.Linear) and m.bias is None
        ]
        self._momenta = {w: torch.zeros_like(w) for w in inner if w.requires_grad and w.shape[1] > 4}
        self._adam = torch.optim.AdamW(
            [w for w in trained if w not in self._momenta], weight_decay=0, fused=True
        )

    def step(self, loss: Tensor, learning_rate: float) -> None:
        self._network.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self._network.parameters(), 10)
        for weights, momentum in self._momenta.items():
            if weights.grad is not None:
                ahead = weights.grad.lerp(momentum.lerp_(weights.grad, 1 - MOMENTUM), MOMENTUM).flatten(1)
                # Scaled to the size of AdamW's steps, so that one rate suits both.
                update = _orthogonal(ahead).reshape(weights.shape) * 0.2 * max(ahead.shape) ** 0.5
                weights.detach().mul_(1 - learning_rate * DECAY).sub_(update, alpha=learning_rate)
        self._adam.param_groups[0]["lr"] = learning_rate
        self._adam.step()

    def state(self) -> tuple[list[Tensor], dict[str, Any]]:
        return list(self._momenta.values()), self._adam.state_dict()

    def restore(self, state: tuple[list[Tensor], dict[str, Any]]) -> None:
        self._momenta = dict(zip(self._momenta, state[0], strict=True))
        self._adam.load_state_dict(state[1])
