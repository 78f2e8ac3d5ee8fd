"""The paper's other methods: a random forest, ranking by logistic regression, and two small networks."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import optimize, sparse
from scipy.special import expit, log_expit, log_ndtr

from annorisk.errors import CannotFit
from annorisk.risk.discriminant import contrast, strongest
from annorisk.risk.fits import Fit, ranked
from annorisk.risk.published import covariate_terms, eb_terms
from annorisk.risk.training import Encoded, Training

NETWORK_INPUTS = 10
HIDDEN_UNITS = 5
WEIGHT_DECAY = 0.01
NETWORK_STEPS = 100

Scorer = Callable[[Encoded], np.ndarray]


def fit_forest(training: Training) -> Fit:
    design, status = training.with_tuning()
    genes, _ = _forests(training, design[:1, :, :0], status)
    both, importance = _forests(training, design, status)
    return Fit({"genes": genes, "both": both}, ranked(training, *np.split(importance, [design.shape[2]])))


def fit_logistic_ranking(training: Training) -> Fit:
    """Ranks features by the mean −log p of each one's score test, alone in its model. It predicts nothing."""
    design, status = training.with_tuning()

    def evidence(features: np.ndarray | sparse.sparray) -> np.ndarray:
        t, n = contrast(features, status).t, status.shape[1]
        return np.maximum(-log_ndtr(-np.sqrt(n * t**2 / (t**2 + n - 2))) - np.log(2), 0).mean(axis=0)

    return Fit({}, ranked(training, evidence(design), evidence(training.dosage @ training.gene_weights())))


def fit_network1(training: Training) -> Fit:
    return _networks(training, np.asarray(fit_logistic_ranking(training).ranking))


def fit_network2(training: Training) -> Fit:
    return _networks(training, np.r_[covariate_terms(training)[1] ** 2, eb_terms(training).separation])


def _distinct_rows(design: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The person and terms of each distinct row of the stacked replicates, and which of those each row is."""
    replicates, people, terms = design.shape
    stacked = np.column_stack([np.tile(np.arange(people), replicates), design.reshape(replicates * people, terms)])
    which = pd.DataFrame(stacked).groupby(list(range(terms + 1))).ngroup().to_numpy()
    distinct = stacked[np.unique(which, return_index=True)[1]]
    return distinct[:, 0].astype(int), distinct[:, 1:], which.reshape(replicates, people)


def _forests(training: Training, design: np.ndarray, status: np.ndarray) -> tuple[Scorer, np.ndarray]:
    """One forest a replicate, with their probabilities and Gini importances averaged."""
    from sklearn.tree import DecisionTreeClassifier

    weights, terms, people = training.gene_weights(), design.shape[2], status.shape[1]
    scores = (training.dosage @ weights).astype(np.float32)
    random, trees = np.random.default_rng(training.seed), []
    for number, y in enumerate(status):
        if number < len(design):
            x = sparse.hstack([sparse.csc_array(design[number]), scores], format="csc", dtype=np.float32)
        # Grown one by one, since a forest object costs more to set up than a replicate's few trees do.
        for seed in random.integers(2**31, size=-(-training.settings.trees // len(status))):
            drawn = np.bincount(random.integers(people, size=people), minlength=people)
            trees.append(DecisionTreeClassifier(max_features="sqrt", random_state=seed).fit(x, y, drawn))

    def score(test: Encoded) -> np.ndarray:
        person, rows, which = _distinct_rows(test.design[..., :terms])
        parts = [sparse.csr_array(rows), (test.dosage @ weights).tocsr()[person]]
        x = sparse.hstack(parts, format="csr", dtype=np.float32)
        return np.mean([tree.predict_proba(x, check_input=False)[:, 1] for tree in trees], axis=0)[which] - 0.5

    return score, np.mean([tree.feature_importances_ for tree in trees], axis=0)


def _networks(training: Training, importance: np.ndarray) -> Fit:
    terms = len(training.coding.terms)
    best = strongest(importance)
    inputs = {"genes": best[best >= terms][:NETWORK_INPUTS], "both": best[:NETWORK_INPUTS]}
    if not len(inputs["genes"]):
        raise CannotFit("No gene is left for its inputs.")
    return Fit({name: _network(training, at[at < terms], at[at >= terms] - terms) for name, at in inputs.items()})


def _network(training: Training, terms: np.ndarray, genes: np.ndarray) -> Scorer:
    weights = training.gene_weights()[:, genes]
    scores = (training.dosage @ weights).toarray()
    mean, sd = scores.mean(axis=0), scores.std(axis=0)

    def inputs(design: np.ndarray, dosage: sparse.csc_array) -> tuple[np.ndarray, np.ndarray]:
        person, rows, which = _distinct_rows(design[..., terms])
        return np.column_stack(
            [np.ones(len(person)), rows, (((dosage @ weights).toarray() - mean) / sd)[person]]
        ), which

    x, which = inputs(training.design, training.dosage)
    which = np.broadcast_to(which, training.status.shape).ravel()
    cases, rows = np.bincount(which, training.status.ravel()), np.bincount(which)
    start = np.random.default_rng(training.seed).uniform(-0.7, 0.7, (x.shape[1] + 1) * HIDDEN_UNITS + 1)
    options = {"maxiter": NETWORK_STEPS}
    fitted = optimize.minimize(network_loss, start, (x, cases, rows), "L-BFGS-B", jac=True, options=options).x

    def score(test: Encoded) -> np.ndarray:
        x, which = inputs(test.design, test.dosage)
        return _forward(fitted, x)[1][which]

    return score


def _forward(weights: np.ndarray, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The hidden units and the log odds. The weights are the output's bias, its weights, then the hidden layer's."""
    hidden = expit(x @ weights[HIDDEN_UNITS + 1 :].reshape(-1, HIDDEN_UNITS))
    return hidden, weights[0] + hidden @ weights[1 : HIDDEN_UNITS + 1]


def network_loss(weights: np.ndarray, x: np.ndarray, cases: np.ndarray, rows: np.ndarray) -> tuple[float, np.ndarray]:
    """Cross-entropy with weight decay, and its gradient, where each row of `x` stands for several."""
    hidden, eta = _forward(weights, x)
    error = rows * expit(eta) - cases
    back = np.outer(error, weights[1 : HIDDEN_UNITS + 1]) * hidden * (1 - hidden)
    loss = (rows - cases) @ eta - rows @ log_expit(eta) + WEIGHT_DECAY * weights @ weights
    return float(loss), np.r_[error.sum(), error @ hidden, (x.T @ back).ravel()] + 2 * WEIGHT_DECAY * weights
