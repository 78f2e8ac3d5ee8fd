import pandas as pd
from job import Job, run

from annorisk.config.algorithms import ALGORITHMS
from annorisk.evaluation.baselines import with_ranking_features
from annorisk.evaluation.borrowing import Borrowing, trait_only
from annorisk.evaluation.crossvalidation import CrossValidation, Validated, plan_of
from annorisk.evaluation.fit_results import result_of
from annorisk.evaluation.saved_models import declared, load_model, save_failure, save_model
from annorisk.formats.store import read_frame


def main(job: Job) -> None:
    names = dict(job.wildcards.items())
    variants, features = read_frame(job.input.variants), read_frame(job.input.features)

    def rows(features: pd.DataFrame, variants: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
        return with_ranking_features(features, variants) if names["protocol"] == "ranking" else features, variants

    def validate() -> Validated:
        chooser = trait_only(load_model(job.input.chooser[0])) if job.input.chooser else None
        plan = plan_of(ALGORITHMS[names["model"]], chooser)
        arguments = *rows(features, variants), names["protocol"], job.params.seed, job.threads
        if job.input.lender:
            return Borrowing(*arguments, lender=rows(*map(read_frame, job.input.lender))).run(plan)
        return CrossValidation(*arguments).run(plan)

    result = result_of(validate, names, features.attrs.get("notes", []))
    result.write(variants, job.output.scores, job.output.importance, job.output.predictions)
    if result.model:
        result.model.about = names | {"parts": [names["annotations"]]}
        result.model.about |= declared(result.model, variants, job.input.declarations)
        save_model(result.model, job.output.model)
    else:
        save_failure(names, result.scores.attrs["problem"], job.output.model)


run(main)
