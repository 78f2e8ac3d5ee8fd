from job import Job, run

from annorisk.evaluation.rescoring import scores_by_model
from annorisk.formats.store import read_frame, write_frame


def main(job: Job) -> None:
    features = dict(zip(job.params.annotations, map(read_frame, job.input.features), strict=True))
    scores = scores_by_model(read_frame(job.input.variants), features, job.input.models, job.params.published)
    write_frame(scores, job.output[0])


run(main)
