"""Cross-validation of a trait's model that borrows strength from the hits of all other traits.

The lender is fitted anew for each fold. Its saved fits would not do: they leave out other chromosomes than the
trait's folds do, and they have seen the trait's training hits, so would earn too much weight on them.
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from annorisk.config.algorithms import ALGORITHMS
from annorisk.errors import CannotFit
from annorisk.evaluation.crossvalidation import CrossValidation, Recipe
from annorisk.evaluation.fitted import Fit, FittedModel
from annorisk.models.blend import Blend
from annorisk.variants.chromosomes import CHROMOSOMES
from annorisk.variants.nearby import distance_to

# The lender's rows this close to one of the trait's may be the same signal, and have much the same features.
SAME_LOCUS_BP = 250_000


class Borrowing(CrossValidation):
    """`lender` holds the features and variants of the all-trait classifier, under the same protocol."""

    def __init__(
        self,
        features: pd.DataFrame,
        variants: pd.DataFrame,
        protocol: str,
        seed: int = 1,
        threads: int = 1,
        *,
        lender: tuple[pd.DataFrame, pd.DataFrame],
    ) -> None:
        super().__init__(features, variants, protocol, seed, threads)
        their_features, theirs = lender
        theirs = _other_loci(theirs, variants)
        theirs = theirs.assign(fold=_in_folds_of(variants.loc[self.index], theirs["chrom"]))
        self._own_fits: dict[tuple[bytes, bytes | None], Fit] = {}
        self._lender = None
        with suppress(CannotFit):
            their_features = their_features.reindex(columns=self.names).astype(self.matrix.dtype)
            self._lender = CrossValidation(their_features, theirs, protocol, seed, threads)

    def fit(self, recipe: Recipe, rows: np.ndarray) -> Fit:
        """`rows` are whole folds."""
        own, lent = self._own(recipe, rows), self._lent(recipe, rows)
        if own.estimator is None and lent.estimator is None:
            return super().fit(recipe, rows)
        columns = np.union1d(own.columns, lent.columns)
        places = [np.searchsorted(columns, member.columns) for member in (own, lent)]
        fill = np.zeros(len(columns), self.matrix.dtype)
        fill[places[1]], fill[places[0]] = lent.fill, own.fill
        seen = {*own.chromosomes, *lent.chromosomes}
        fit = Fit(None, columns, fill, [chrom for chrom in CHROMOSOMES if chrom in seen])
        blend = Blend(own.estimator, places[0], lent.estimator, places[1])
        fit.estimator = blend.fit(fit.inputs(self.matrix[rows]), self.labels[rows], self._held_out(recipe, rows))
        return fit

    def _own(self, recipe: Recipe, rows: np.ndarray) -> Fit:
        """Kept, since the fit that leaves out two folds serves both."""
        key = rows.tobytes(), None if recipe.columns is None else recipe.columns.tobytes()
        if key not in self._own_fits:
            self._own_fits[key] = _no_fit([CHROMOSOMES[rank - 1] for rank in np.unique(self.ranks[rows])])
            with suppress(CannotFit):
                self._own_fits[key] = super().fit(recipe, rows)
        return self._own_fits[key]

    def _lent(self, recipe: Recipe, rows: np.ndarray) -> Fit:
        # The columns that were chosen for the trait are not the lender's, so the chooser lends in its place.
        chooser = recipe.algorithm.columns_from
        if self._lender:
            with suppress(CannotFit):
                training = np.isin(self._lender.folds, self.folds[rows])
                return self._lender.fit(Recipe(ALGORITHMS[chooser] if chooser else recipe.algorithm), training)
        return _no_fit([])

    def _held_out(self, recipe: Recipe, rows: np.ndarray) -> np.ndarray:
        """The trait's own scores of the rows, each from a fit to the other folds among them, on one scale."""
        scores = np.zeros(len(rows))
        for fold in np.unique(self.folds[rows]):
            fit, test = self._own(recipe, rows & (self.folds != fold)), self.folds == fold
            if fit.estimator is not None:
                margins = fit.estimator.decision_function(fit.inputs(self.matrix[rows]))
                if np.ptp(margins):
                    scores[test] = ((margins - margins.mean()) / margins.std())[test[rows]]
        return scores[rows]


def trait_only(model: FittedModel) -> FittedModel:
    """The model that the trait's own rows give, out of one that may have borrowed."""

    def own(fit: Fit) -> Fit:
        if not isinstance(blend := fit.estimator, Blend):
            return fit
        return Fit(blend.own, fit.columns[blend.own_columns], fit.fill[blend.own_columns], fit.chromosomes)

    return replace(model, folds={fold: own(fit) for fold, fit in model.folds.items()}, overall=own(model.overall))


def _no_fit(chromosomes: list[str]) -> Fit:
    return Fit(None, np.zeros(0, np.intp), np.zeros(0), chromosomes)


def _other_loci(theirs: pd.DataFrame, variants: pd.DataFrame) -> pd.DataFrame:
    """Controls go as hits do, or the lender would learn that the trait's loci hold none."""
    near = distance_to(theirs, variants[variants["label"] == 1]) <= SAME_LOCUS_BP
    return theirs[~near & (distance_to(theirs, variants) > 0)]


def _in_folds_of(variants: pd.DataFrame, chromosomes: pd.Series) -> pd.Series:
    """The trait's fold of each chromosome. Those that it lacks are dealt out, so that one fit never sees each."""
    fold_of = dict(zip(variants["chrom"], variants["fold"], strict=True))
    folds = sorted(set(fold_of.values()))
    lacking = [chrom for chrom in CHROMOSOMES if chrom not in fold_of]
    fold_of |= {chrom: folds[number % len(folds)] for number, chrom in enumerate(lacking)}
    return chromosomes.map(fold_of).astype(int)
