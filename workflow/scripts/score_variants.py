from job import Job, run

from annorisk.config.reference import Genome
from annorisk.config.sources import Source
from annorisk.evaluation.saved_models import load_model
from annorisk.formats.store import frame_writer
from annorisk.ranking.annotating import Annotations
from annorisk.ranking.scoring import SCORED, score_file


def main(job: Job) -> None:
    model = load_model(job.input.model, job.threads)
    annotations = Annotations.of_model(model, job.threads)
    annotations.genome.chains |= Genome(**job.params.genome).chains
    with frame_writer(job.output[0], SCORED) as write:
        for block in score_file(Source(**job.params.source), model, annotations):
            write(block)


run(main)
