from job import Job, run

from annorisk.evaluation.saved_models import load_model
from annorisk.formats.store import frame_writer, iter_frames
from annorisk.ranking.weighing import WEIGHTS, weigh


def main(job: Job) -> None:
    model = load_model(job.input.model, job.threads)
    with frame_writer(job.output[0], WEIGHTS) as write:
        for block in weigh(iter_frames(job.input.scores), model, job.wildcards.name, job.params.named):
            write(block)


run(main)
