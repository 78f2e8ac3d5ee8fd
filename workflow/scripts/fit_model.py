import json
from pathlib import Path

from job import Job, run

from annorisk.config.algorithms import ALGORITHMS
from annorisk.evaluation.baselines import with_ranking_features
from annorisk.evaluation.crossvalidation import CrossValidation, Validated
from annorisk.evaluation.fit_results import result_of
from annorisk.evaluation.saved_models import load_model, save_failure, save_model
from annorisk.formats.store import read_frame


def main(job: Job) -> None:
    names, variants, features = (
        dict(job.wildcards.items()),
        read_frame(job.input.variants),
        read_frame(job.input.features),
    )

    def validate() -> Validated:
        columns = with_ranking_features(features, variants) if names["protocol"] == "ranking" else features
        chooser = load_model(job.input.chooser[0]) if job.input.chooser else None
        loop = CrossValidation(ALGORITHMS[names["model"]], names["protocol"], job.params.seed, job.threads)
        return loop.run(columns, variants, chooser)

    result = result_of(validate, names, features.attrs.get("notes", []))
    result.write(variants, job.output.scores, job.output.importance, job.output.predictions)
    about = names | {"source": variants.attrs["title"], "kind": variants.attrs["kind"]}
    about |= json.loads(Path(job.input.declaration).read_text())
    if result.model:
        result.model.about = about
        save_model(result.model, job.output.model)
    else:
        save_failure(about, result.scores.attrs["problem"], job.output.model)


run(main)
