"""The algorithms that a config can name. A new one is an estimator in `annorisk.models` and a line here."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Algorithm:
    label: str
    estimator: str
    """Module and class within `annorisk.models`."""
    parameters: dict[str, Any] = field(default_factory=dict)
    under_paper: dict[str, Any] = field(default_factory=dict)
    """Further parameters under the published protocol."""
    columns_from: str | None = None
    """The algorithm whose non-zero coefficients, fitted to the same rows, choose this one's columns."""


ALGORITHMS = {
    "elastic_net": Algorithm("Elastic net", "elastic_net.ElasticNet"),
    "random_forest": Algorithm("Random forest", "forest.BalancedForest", under_paper={"estimate_folds": 10}),
    "random_forest_full": Algorithm(
        "Random forest, fully grown",
        "forest.BalancedForest",
        {"min_split_share": 0},
        under_paper={"estimate_folds": 10},
    ),
    "svm": Algorithm("Linear SVM", "svm.LinearSVM", columns_from="elastic_net"),
    "boosting": Algorithm("Boosted trees", "boosting.Boosting"),
    "neural_net": Algorithm("Neural network", "neural_net.NeuralNet"),
    "svm_rbf": Algorithm("RBF SVM", "svm_rbf.KernelSVM"),
    "ensemble": Algorithm("Stacked ensemble", "ensemble.StackedEnsemble"),
}

# What a model has to beat. They stand where an annotation set's name does, with the model `baseline`.
BASELINES = {
    "confounders": Algorithm("Confounders alone", "boosting.Boosting"),
    "position": Algorithm("Position alone", "neighbours.PositionNeighbours"),
    "consequence": Algorithm("Consequence alone", "boosting.Boosting"),
}
