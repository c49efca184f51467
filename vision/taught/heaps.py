"""Notice tokens that lie on one another, since more may be hidden under them."""

from collections.abc import Sequence

import numpy as np

from overhand.vision.sighting import SeenToken

# Between centres, where tokens that just touch are 1 apart. A slanted view brings those down to about 0.8.
OVERLAPPING, HALF_COVERED = 0.72, 0.55


def heaped(tokens: Sequence[SeenToken]) -> list[SeenToken]:
    """Those that half cover another or overlap several. A neat stack passes for one token."""
    centres, radii = np.reshape([t.centre for t in tokens], (-1, 2)), np.array([t.radius for t in tokens])
    apart = np.linalg.norm(centres[:, None] - centres, axis=2) / (radii[:, None] + radii)
    np.fill_diagonal(apart, np.inf)
    piled = (apart < HALF_COVERED).any(axis=1) | ((apart < OVERLAPPING).sum(axis=1) > 1)
    return [token for token, is_piled in zip(tokens, piled, strict=True) if is_piled]
