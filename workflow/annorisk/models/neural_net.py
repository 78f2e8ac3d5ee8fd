"""A committee of small neural networks, with both classes weighing the same."""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.validation import check_is_fitted
from threadpoolctl import threadpool_limits

from annorisk.models.folds import Seed, tuning_folds
from annorisk.models.log_odds import LEAST_GAIN, balanced_log_loss, best_trial
from annorisk.models.parallel import generators, threads
from annorisk.models.perceptron import Network, Perceptron
from annorisk.models.scaling import ScaledModel

_BATCH = 256
_BATCHES_A_STAGE = 50
_LEARNING_RATE = 0.003
_PATIENCE = 3  # stages without a better held-out loss


class _Trial(NamedTuple):
    loss: float
    penalty: float
    stages: int
    networks: list[Network]


class NeuralNet(ScaledModel):
    """One network for each tuning fold, each with one layer of rectified units; their log odds are averaged.

    Batches are drawn equally from hits and controls. Training stops where the pooled held-out loss is least.
    `penalties` on the squared weights are tried in turn until one is clearly worse.
    """

    def __init__(
        self,
        hidden_units: int = 32,
        penalties: tuple[float, ...] = (0.1, 0.03, 0.01, 0.003, 0.001, 0.0001),
        max_batches: int = 2000,
        folds: int = 5,
        random_state: Seed = 0,
        n_jobs: int = 1,
    ) -> None:
        self.hidden_units = hidden_units
        self.penalties = penalties
        self.max_batches = max_batches
        self.folds = folds
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        if min(self.penalties, default=-1) < 0 or self.max_batches < 1:
            raise ValueError("penalties must be one or more numbers from 0 up, and max_batches at least 1.")
        rows, is_hit = self._training_rows(X, y, np.float32)
        folds = tuning_folds(is_hit, groups, self.folds, self.random_state)
        scaled = self._learn_scale(rows)
        with threadpool_limits(1), threads(self.n_jobs) as each:
            best = best_trial(self._train(penalty, scaled, is_hit, folds, each) for penalty in self.penalties)
        self.cv_loss_, self.penalty_, self.batches_ = best.loss, best.penalty, best.stages * _BATCHES_A_STAGE

        # The mean of networks with one hidden layer is one network with all their units.
        into_hidden, hidden_bias, out_of_hidden, bias = zip(*best.networks, strict=True)
        self.into_hidden_ = np.hstack(into_hidden, dtype=np.float64)
        self.hidden_bias_ = np.hstack(hidden_bias, dtype=np.float64)
        self.out_of_hidden_ = np.hstack(out_of_hidden, dtype=np.float64) / len(best.networks)
        self.bias_ = float(np.mean(bias))
        return self

    def _train(self, penalty: float, scaled: NDArray, is_hit: NDArray, folds: NDArray, each: Callable) -> _Trial:
        learners = [
            _Learner(scaled, is_hit, folds != fold, self.hidden_units, penalty, random)
            for fold, random in enumerate(generators(self.random_state, folds.max() + 1))
        ]
        best, stages, held_out = _Trial(np.inf, penalty, 0, []), 0, np.empty(len(scaled))
        held = [np.flatnonzero(folds == fold) for fold in range(len(learners))]
        held_rows = [scaled[rows] for rows in held]
        while stages * _BATCHES_A_STAGE < self.max_batches and stages < best.stages + _PATIENCE:
            networks = list(each(_Learner.advance, learners))
            stages += 1
            held_out[np.concatenate(held)] = np.concatenate(list(each(Network.log_odds, networks, held_rows)))
            loss = balanced_log_loss(is_hit, held_out)
            if loss < best.loss - LEAST_GAIN:
                best = _Trial(loss, penalty, stages, networks)
        return best

    def _log_odds(self, scaled: NDArray[np.float32]) -> NDArray:
        return Network(self.into_hidden_, self.hidden_bias_, self.out_of_hidden_, self.bias_).log_odds(scaled)

    def tuned(self) -> dict[str, float]:
        check_is_fitted(self)
        return {"penalty": float(self.penalty_), "batches": self.batches_, "cv_loss": self.cv_loss_}


class _Learner:
    def __init__(
        self,
        scaled: NDArray,
        is_hit: NDArray[np.bool_],
        training: NDArray[np.bool_],
        units: int,
        penalty: float,
        random: np.random.Generator,
    ) -> None:
        self.scaled, self.is_hit, self.random = scaled, is_hit, random
        self.strata = [np.flatnonzero(training & is_hit), np.flatnonzero(training & ~is_hit)]
        self.perceptron = Perceptron(scaled.shape[1], units, penalty, _LEARNING_RATE, int(random.integers(2**31)))

    def advance(self) -> Network:
        draws = _BATCH * _BATCHES_A_STAGE // 2
        rows = np.column_stack([self.random.choice(stratum, draws) for stratum in self.strata])
        return self.perceptron.learn(self.scaled, self.is_hit, rows.reshape(-1, _BATCH))
