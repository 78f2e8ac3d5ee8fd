"""The linear support-vector problem, solved by Mehrotra's interior-point method.

Annotation tables have far more rows than columns. Each Newton step then needs only a system as wide as the
columns, and a few dozen steps suffice at any cost, where libsvm's pairwise updates run to millions.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lu_factor, lu_solve

from annorisk.errors import CannotFit

Floats = NDArray[np.float64]

GAP = 1e-5
MAX_STEPS = 300


def minimise_hinge(signed: Floats, counts: NDArray, cost: float) -> Floats:
    """The intercept and weights w that minimise |w|² / 2 + cost × the sum of max(0, 1 − margin).

    A row of `signed` is 1 and then the columns, all negated for a control; it stands for `counts` rows.

    The result is the one point of the central path whose duality gap is the share `GAP` of the objective.
    On yes/no columns the exact optimum ties most scores. This point orders those ties by the data, where
    stopping anywhere near the optimum would order them by chance.
    """
    ridge = np.r_[0, np.ones(signed.shape[1] - 1)]
    plane = np.zeros(signed.shape[1])
    # Row 0: by how much margin plus slack exceeds 1, and the support-vector multiplier.
    # Row 1: the slack, and what the multiplier lacks of its upper bound. All stay positive.
    primal = np.outer([1.0, 2.0], np.ones(len(signed)))
    dual = np.outer([cost / 2, cost / 2], counts)
    shares = counts / (2 * counts.sum())
    for _ in range(MAX_STEPS):
        residual = dual[0] @ signed - ridge * plane
        products = primal * dual
        gap = products.sum()
        final_gap = GAP * (plane[1:] @ plane[1:] / 2 + cost * (counts @ primal[1]))
        centred = np.abs(products / (final_gap * shares) - 1).max() < 1e-3
        if centred and np.abs(residual) @ (1 + np.abs(plane)) < final_gap:
            return plane

        system = _NewtonSystem(signed, ridge, primal, dual, residual)
        target = final_gap * shares
        if gap > 2 * final_gap:
            _, d_primal, d_dual, length = system.step(0)
            shrinkage = np.vdot(primal + length * d_primal, dual + length * d_dual) / gap
            target = max(shrinkage**3 * gap, final_gap) * shares - d_primal * d_dual
        d_plane, d_primal, d_dual, length = system.step(target)
        plane, primal, dual = plane + length * d_plane, primal + length * d_primal, dual + length * d_dual
    raise CannotFit("The SVM did not converge.")


class _NewtonSystem:
    def __init__(self, signed: Floats, ridge: Floats, primal: Floats, dual: Floats, residual: Floats) -> None:
        self.signed, self.primal, self.dual, self.residual = signed, primal, dual, residual
        self.ratios = primal / dual
        self.weights = 1 / self.ratios.sum(axis=0)
        weighted = signed * np.sqrt(self.weights)[:, None]
        self.factors = lu_factor(weighted.T @ weighted + np.diag(ridge), check_finite=False)

    def step(self, products: Floats | float) -> tuple[Floats, Floats, Floats, float]:
        """The moves that would bring `primal * dual` to `products`, and how much of them keeps both positive."""
        wanted = products / self.dual - self.primal
        pull = self.weights * (wanted[0] - wanted[1])
        d_plane = lu_solve(self.factors, self.residual + pull @ self.signed, check_finite=False)
        d_dual = (pull - self.weights * (self.signed @ d_plane)) * [[1.0], [-1.0]]
        d_primal = wanted - self.ratios * d_dual
        steepest = min((d_primal / self.primal).min(), (d_dual / self.dual).min())
        return d_plane, d_primal, d_dual, 0.99 / max(-steepest, 0.99)
