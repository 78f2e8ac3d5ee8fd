"""A network with one layer of rectified units, and its training by Adam on the logistic loss."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numba.extending import register_jitable
from numpy.typing import NDArray

from annorisk.compiling import kernel

_MEAN_DECAY, _SQUARE_DECAY, _EPSILON = 0.9, 0.999, 1e-8  # Kingma and Ba's (2015)
# An idle unit's weights decay without end, and arithmetic on the smallest floats is slow.
_NEGLIGIBLE = 1e-30


class Network(NamedTuple):
    into_hidden: NDArray
    hidden_bias: NDArray
    out_of_hidden: NDArray
    bias: float

    def log_odds(self, scaled: NDArray) -> NDArray:
        return np.maximum(scaled @ self.into_hidden + self.hidden_bias, 0) @ self.out_of_hidden + self.bias


class Perceptron:
    """Minimises the mean loss of a batch plus `penalty` / 2 times the squared weights. The biases are free."""

    def __init__(self, columns: int, units: int, penalty: float, rate: float, seed: int) -> None:
        self._units, self._penalty, self._rate, self._steps = units, penalty, rate, 0
        # Glorot and Bengio's (2010) start. Each layer's weights are followed by its biases.
        random, layers = np.random.RandomState(seed), [(columns, units), (units, 1)]
        start = [random.uniform(-1, 1, (ins + 1) * outs) * np.sqrt(6 / (ins + outs)) for ins, outs in layers]
        self._state = np.zeros((3, sum(map(len, start))), np.float32)  # the values, and Adam's two running means
        self._state[0] = np.concatenate(start)

    def learn(self, scaled: NDArray[np.float32], is_hit: NDArray[np.bool_], batches: NDArray[np.intp]) -> Network:
        """Take a step for each row of `batches`, which numbers rows of `scaled`."""
        steps = self._steps + 1 + np.arange(len(batches))
        self._steps += len(batches)
        rates = self._rate * np.sqrt(1 - _SQUARE_DECAY**steps) / (1 - _MEAN_DECAY**steps)
        _descend(self._state, self._units, scaled, is_hit, batches, rates.astype(np.float32), np.float32(self._penalty))
        self._state[np.abs(self._state) < _NEGLIGIBLE] = 0
        *weights, bias = _parts(self._state[0].copy(), self._units)
        return Network._make([*weights, float(bias[0])])


@register_jitable
def _parts(values: NDArray, units: int) -> tuple[NDArray, NDArray, NDArray, NDArray]:
    end = len(values) - 2 * units - 1
    return values[:end].reshape(end // units, units), values[end : end + units], values[end + units : -1], values[-1:]


@kernel(error_model="numpy")
def _descend(
    state: NDArray, units: int, scaled: NDArray, is_hit: NDArray, batches: NDArray, rates: NDArray, penalty: np.float32
) -> None:
    size, zero, one = batches.shape[1], np.float32(0), np.float32(1)
    gradient = np.empty(state.shape[1], np.float32)
    into_hidden, hidden_bias, out_of_hidden, bias = _parts(state[0], units)
    of_into_hidden, of_hidden_bias, of_out_of_hidden, of_bias = _parts(gradient, units)
    inputs, hidden = np.empty((size, scaled.shape[1]), np.float32), np.empty((size, units), np.float32)
    errors, share = np.empty(size, np.float32), np.float32(1 / size)
    penalties = np.full(len(gradient), penalty)
    _, of_first_biases, _, of_last_bias = _parts(penalties, units)
    of_first_biases[:], of_last_bias[:] = 0, 0

    for step, rows in enumerate(batches):
        for at in range(size):
            for column in range(inputs.shape[1]):
                inputs[at, column] = scaled[np.uintp(rows[at]), column]
        np.dot(inputs, into_hidden, hidden)
        for at in range(size):
            for unit in range(units):
                hidden[at, unit] = max(hidden[at, unit] + hidden_bias[unit], zero)
        np.dot(hidden, out_of_hidden, errors)
        for at in range(size):
            errors[at] = share * (one / (one + np.exp(-errors[at] - bias[0])) - np.float32(is_hit[rows[at]]))

        np.dot(errors, hidden, of_out_of_hidden)
        of_bias[0], of_hidden_bias[:] = errors.sum(), 0
        for at in range(size):
            for unit in range(units):
                hidden[at, unit] = errors[at] * out_of_hidden[unit] * np.float32(hidden[at, unit] > 0)
                of_hidden_bias[unit] += hidden[at, unit]
        np.dot(inputs.T, hidden, of_into_hidden)
        _adam_step(state[0], state[1], state[2], gradient, penalties, rates[step])


@njit(inline="always")
def _adam_step(
    values: NDArray, means: NDArray, squares: NDArray, gradient: NDArray, penalties: NDArray, rate: np.float32
) -> None:
    for at in range(len(values)):
        slope = gradient[at] + penalties[at] * values[at]
        means[at] = np.float32(_MEAN_DECAY) * means[at] + np.float32(1 - _MEAN_DECAY) * slope
        squares[at] = np.float32(_SQUARE_DECAY) * squares[at] + np.float32(1 - _SQUARE_DECAY) * slope * slope
        values[at] -= rate * means[at] / (np.sqrt(squares[at]) + np.float32(_EPSILON))
