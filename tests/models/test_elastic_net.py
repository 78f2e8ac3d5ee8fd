import json
import subprocess

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from annorisk.models import ElasticNet
from annorisk.models.elastic_net import ALPHAS
from annorisk.models.folds import tuning_folds
from annorisk.models.lambda_path import Paths
from annorisk.models.logistic_loss import Design, LogisticLoss
from annorisk.models.tuning_curves import one_standard_error_steps
from support import needs

GLMNET = """
library(glmnet)
data <- as.matrix(read.table("data"))
y <- data[, 1]
weights <- ifelse(y == 1, 0.5 / mean(y), 0.5 / mean(1 - y))
write.csv(do.call(rbind, lapply(scan("alphas"), function(alpha) {
  cv <- cv.glmnet(data[, -(1:2)], y, weights, foldid = data[, 2], family = "binomial", alpha = alpha, thresh = 1e-12)
  line <- t(as.matrix(coef(cv$glmnet.fit)))
  cbind(alpha, lambda = cv$lambda, cvm = cv$cvm, cvsd = cv$cvsd, chosen = cv$lambda == cv$lambda.1se, line)
})), "fits.csv", row.names = FALSE)
"""


def annotations(rows, columns, effect=1.0, seed=0):
    """Two continuous columns, then yes/no columns from common to rare. The first three carry the signal."""
    random = np.random.default_rng(seed)
    levels = random.normal(size=(rows, columns)) + random.normal(size=(rows, 1))
    X = np.column_stack([levels[:, :2] * [1, 30], levels[:, 2:] > np.linspace(0, 3.3, columns - 2)])
    liability = effect * (X[:, :3] @ [0.4, -0.01, 0.8]) + random.normal(size=rows)
    return X[:, np.ptp(X, axis=0) > 0], (liability > np.quantile(liability, 0.85)).astype(int)


def weights_and_sd(X, y):
    weights = np.where(y, 0.5 / y.sum(), 0.5 / (1 - y).sum())
    return weights, np.sqrt(weights @ (X - weights @ X) ** 2)


def objective(X, y, intercept, slopes, alpha, lambda_):
    weights, sd = weights_and_sd(X, y)
    loss = weights @ np.logaddexp(0, (1 - 2 * y) * (X @ slopes + intercept))
    return loss + lambda_ * (alpha * np.abs(slopes * sd).sum() + (1 - alpha) / 2 * np.square(slopes * sd).sum())


def violation(X, y, intercept, slopes, alpha, lambda_):
    """How far the Karush-Kuhn-Tucker conditions are from holding, on standardised columns."""
    varying = np.ptp(X, axis=0) > 0
    weights, sd = weights_and_sd(X[:, varying], y)
    residuals = weights * (expit(X @ slopes + intercept) - y)
    b = slopes[varying] * sd
    gradient = residuals @ (X - weights @ X)[:, varying] / sd + lambda_ * (1 - alpha) * b
    slack = np.where(b == 0, np.abs(gradient) - lambda_ * alpha, np.abs(gradient + lambda_ * alpha * np.sign(b)))
    return max(slack.max(), abs(residuals.sum()))


def fitted_line(net):
    return net.intercept_[0], net.coef_[0], net.alpha_, net.lambda_


def steps_tied_with_glmnets(path):
    """glmnet's step, and any that it would take if its deviances differed in the sixth digit."""
    limits = (path["cvm"] + path["cvsd"])[path["cvm"] < path["cvm"].min() + 1e-5]
    near = {np.argmax(path["cvm"] <= limit + shift) for limit in limits for shift in (0, 1e-5)}
    return {path["chosen"].argmax(), *near}


@needs("Rscript")
@pytest.mark.parametrize(
    ("data", "alphas", "groups"),
    [
        pytest.param(annotations(1500, 12), ALPHAS, None, id="the whole grid"),
        pytest.param(annotations(2000, 10, seed=1), (0, 0.5, 1), np.arange(2000) % 7, id="groups"),
        pytest.param((annotations(3000, 8)[0][:, 2:], annotations(3000, 8)[1]), (0, 1), None, id="equal rows"),
        pytest.param(annotations(100, 150, effect=4), (0.1, 1), None, id="more columns than rows"),
        pytest.param(annotations(600, 6, effect=15), (0.3, 1), None, id="nearly separable"),
        pytest.param(annotations(20000, 3, effect=0), (0, 1), None, id="noise"),
    ],
)
def test_agrees_with_glmnet(data, alphas, groups, tmp_path):
    X, y = data
    np.savetxt(tmp_path / "data", np.column_stack([y, 1 + tuning_folds(y, groups, 10, 0), X]))
    np.savetxt(tmp_path / "alphas", alphas)
    subprocess.run(["Rscript", "-"], input=GLMNET, text=True, cwd=tmp_path, check=True)
    fits = pd.read_csv(tmp_path / "fits.csv")
    net = ElasticNet(alphas, stop_early=False).fit(X, y, groups)

    steps = one_standard_error_steps(net.deviance_, net.deviance_se_)
    for index, (_, path) in enumerate(fits.groupby("alpha")):
        # The end of a path turns on a gain of 1e-5, so the last digits of a fit can move it.
        assert np.isfinite(net.lambdas_[index]).sum() == pytest.approx(len(path), abs=2)
        assert steps[index] in steps_tied_with_glmnets(path)
        head = slice(steps[index] + 2)
        assert net.lambdas_[index, head] == pytest.approx(path["lambda"].to_numpy()[head], rel=1e-5)
        assert net.deviance_[index, head] == pytest.approx(path["cvm"].to_numpy()[head], abs=1e-4)
        assert net.deviance_se_[index, head] == pytest.approx(path["cvsd"].to_numpy()[head], abs=1e-4)

    net = ElasticNet(alphas).fit(X, y, groups)
    winner = fits.loc[fits.query("chosen == 1")["cvm"].idxmin()]
    intercept, *slopes = winner["(Intercept)":]
    assert (net.alpha_, net.lambda_) == pytest.approx((winner["alpha"], winner["lambda"]), rel=1e-5)
    assert net.coef_[0] == pytest.approx(slopes, abs=1e-4)
    theirs = objective(X, y, intercept, np.array(slopes), net.alpha_, net.lambda_)
    assert objective(X, y, *fitted_line(net)) == pytest.approx(theirs, abs=1e-10)


def test_one_yes_no_column_has_a_closed_form():
    """The lasso moves lambda x sd of weight from each cell's commoner class to its rarer one."""
    x, y = np.repeat([[1, 1], [0, 1], [1, 0], [0, 0]], [300, 200, 1000, 4000], axis=0).T
    net = ElasticNet(alphas=[1]).fit(x[:, None], y)
    shift = net.lambda_ * np.sqrt(0.4 * 0.6)
    expected = [(0.2 + shift) / 0.6, (0.3 - shift) / 0.4]
    assert net.predict_proba([[0], [1]])[:, 1] == pytest.approx(expected, abs=1e-7)


@st.composite
def awkward_data(draw):
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    rows = draw(st.sampled_from([8, 40, 400]))
    first, common = random.normal(size=rows), random.random(rows) < 0.5
    kinds = {
        "copy": first,
        "near copy": first + 1e-3 * random.normal(size=rows),
        "common": common,
        "complement": ~common,
        "one row": np.arange(rows) == first.argmax(),
        "two rows": np.arange(rows) < 2,
        "long tail": random.standard_cauchy(rows) ** 3,
        "far from zero": 1e6 + random.normal(size=rows),
        "constant": np.full(rows, 3),
    }
    X = np.column_stack([first, *(kinds[kind] for kind in draw(st.lists(st.sampled_from(list(kinds)))))])
    liability = draw(st.sampled_from([0, 1, 1e6])) * first + random.normal(size=rows)
    hits = draw(st.sampled_from([2, rows // 4, rows // 2]))
    return X, (liability >= np.sort(liability)[-hits]).astype(int)


@given(awkward_data())
def test_every_fit_on_a_path_is_optimal(data):
    X, y = data
    alphas = np.array([0, 0.05, 0.5, 1])
    design = Design.of(X, y == 1, np.flatnonzero(np.ptp(X, axis=0)))
    paths = Paths(LogisticLoss(design, weights_and_sd(X, y)[0]), alphas, wide=False)
    paths.at(0)
    for lane, alpha in enumerate(alphas):
        for step in range(1, paths.lengths[lane], 3):
            line = design.in_original_units(paths.at(paths.levels[step])[lane], X.shape[1])
            lambda_ = paths.lambdas[step, lane]
            assert violation(X, y, *line, alpha, lambda_) < 5e-5 * np.sqrt(1 + lambda_ * (1 - alpha))


@settings(max_examples=25)
@given(awkward_data())
def test_the_kept_fit_is_optimal(data):
    net = ElasticNet(alphas=(0.05, 0.5, 1), folds=4).fit(*data)
    assert violation(*data, *fitted_line(net)) < 1e-6


@given(awkward_data(), st.integers(1, 70), st.sampled_from([0.1, 3, 100]))
def test_the_kernel_matches_the_formulas(data, lanes, size):
    X, y = data
    random = np.random.default_rng(lanes)
    design = Design.of(X, y == 1, np.flatnonzero(np.ptp(X, axis=0)))
    weights = random.random(len(y)) * (np.arange(len(y)) % 3 > 0)
    loss, weights = LogisticLoss(design, weights), weights / weights.sum()
    Z = np.insert((X[:, design.columns] - design.centre) / design.reach, 0, 1, axis=1)
    coefficients = size * random.normal(size=(lanes, Z.shape[1]))
    log_odds = coefficients @ Z.T

    losses, gradients = loss.evaluate(coefficients)
    assert losses == pytest.approx(np.logaddexp(0, (1 - 2 * y) * log_odds) @ weights, rel=1e-5)
    assert gradients == pytest.approx((expit(log_odds) - y) * weights @ Z, abs=1e-5)
    curvature = weights * expit(log_odds[0]) * expit(-log_odds[0])
    assert loss.hessian(coefficients[0]) == pytest.approx(Z.T * curvature @ Z, abs=1e-6)


def test_noise_that_no_column_fits_by_chance_gives_exactly_constant_scores():
    X, y = annotations(2000, 15, effect=0, seed=1)
    net = ElasticNet().fit(X, y)
    assert not net.coef_.any()
    assert set(net.predict_proba(X)[:, 1]) == {0.5}


def test_columns_exactly_unrelated_to_the_label_get_nothing():
    X = np.tile([[0, 0], [0, 1], [1, 0], [1, 1]], (50, 1))
    assert not ElasticNet().fit(X, X[:, 0] ^ X[:, 1]).coef_.any()


def test_separable_classes_are_separated():
    X, y = annotations(500, 8)
    X[:, 5] = y
    assert roc_auc_score(y, ElasticNet().fit(X, y).decision_function(X)) == 1


def test_a_signal_that_only_small_lambdas_reach_is_found():
    """It lies in the difference of two near copies, so the deviance rises with the noise before it falls."""
    random = np.random.default_rng(0)
    X, hidden = random.normal(size=(1000, 20)), random.normal(size=1000)
    X[:, 1] = X[:, 0] + 0.02 * hidden
    y = hidden + random.normal(size=1000) > 1
    net = ElasticNet((0.1, 0.9, 1)).fit(X, y)
    assert roc_auc_score(y, net.decision_function(X)) > 0.85
    assert np.nanargmin(net.deviance_[1]) > 50


@pytest.mark.parametrize("seed", range(3))
def test_an_overfitted_path_ends_early_with_the_same_choice(seed):
    X, y = annotations(200, 40, effect=2, seed=seed)
    short, full = (ElasticNet((0.2, 1), stop_early=stop).fit(X, y) for stop in (True, False))
    assert np.isfinite(short.lambdas_).sum() < 0.6 * np.isfinite(full.lambdas_).sum()
    assert (short.alpha_, short.lambda_) == (full.alpha_, full.lambda_)
    assert short.coef_ == pytest.approx(full.coef_, abs=1e-6)


@pytest.mark.parametrize("seed", range(2))
def test_only_the_scouts_go_on_once_the_deviance_has_turned(seed):
    X, y = annotations(1500, 50, seed=seed)
    short, full = (ElasticNet((0.1, 0.5, 1), stop_early=stop).fit(X, y) for stop in (True, False))
    first, middle, last = np.isfinite(short.lambdas_).sum(axis=1)
    assert middle < min(first, last)
    chosen = [one_standard_error_steps(net.deviance_, net.deviance_se_).tolist() for net in (short, full)]
    assert chosen[0] == chosen[1]
    assert short.coef_ == pytest.approx(full.coef_, abs=1e-6)


def test_copies_of_a_column_share_its_coefficient():
    X, y = annotations(1000, 5)
    coefficients = ElasticNet(alphas=[0.5]).fit(np.column_stack([X, X[:, 0]]), y).coef_[0]
    assert coefficients[0] > 0
    assert coefficients[-1] == pytest.approx(coefficients[0], rel=1e-5)


def test_the_order_of_rows_does_not_matter_given_groups():
    X, y = annotations(1500, 8)
    groups, order = np.arange(1500) % 22, np.random.default_rng(0).permutation(1500)
    shuffled = ElasticNet().fit(X[order], y[order], groups[order])
    assert shuffled.coef_ == pytest.approx(ElasticNet().fit(X, y, groups).coef_, abs=1e-6)


def test_scaled_coefficients_are_those_of_a_fit_to_scaled_columns():
    X, y = annotations(3000, 8)
    net = ElasticNet().fit(X, y)
    scaled = ElasticNet().fit((X - X.mean(axis=0)) / X.std(axis=0, ddof=1), y)
    assert list(net.importances()) == ["scaled_coefficient", "coefficient"]
    assert net.importances()["scaled_coefficient"] == pytest.approx(scaled.coef_[0], abs=1e-5)
    assert np.sign(net.importances()["coefficient"][:3]).tolist() == [1, -1, 1]
    assert json.loads(json.dumps(net.tuned()))["lambda"] == net.lambda_
