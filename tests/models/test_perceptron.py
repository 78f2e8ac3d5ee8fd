import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neural_network import MLPClassifier

from annorisk.models.perceptron import Perceptron


@given(st.integers(1, 12), st.integers(1, 9), st.sampled_from([0, 0.001, 0.1]), st.integers(2, 40), st.integers(0, 999))
def test_training_takes_the_steps_of_scikit_learn(columns, units, penalty, size, seed):
    random = np.random.default_rng(seed)
    X = random.standard_normal((200, columns), np.float32)
    is_hit = X[:, 0] * X[:, -1] + random.normal(size=200) > 0.5
    ours = Perceptron(columns, units, penalty, 0.003, seed)
    theirs = MLPClassifier(
        (units,), alpha=penalty * size, batch_size=size, learning_rate_init=0.003, shuffle=False, random_state=seed
    )
    networks, expected = [], []
    for batches in random.integers(200, size=(3, 20, size)):
        networks.append(ours.learn(X, is_hit, batches))
        theirs.partial_fit(X[batches.ravel()], is_hit[batches.ravel()], classes=[False, True])
        expected.append(theirs.predict_proba(X)[:, 1])
    # Compared only now, as an earlier network must not follow the later steps.
    probabilities = [1 / (1 + np.exp(-network.log_odds(X))) for network in networks]
    np.testing.assert_allclose(probabilities, expected, atol=1e-5)
