import pandas as pd
from job import Job, run

from annorisk.evaluation.saved_models import load_model
from annorisk.formats.store import iter_frames
from annorisk.ranking.summary import summarise
from annorisk.report.scores import scores_section


def main(job: Job) -> None:
    choices = pd.read_table(job.input.choices[0]) if job.input.choices else None
    summary, about = summarise(iter_frames(job.input.scores)), load_model(job.input.model).about
    scores_section(job.wildcards.name, summary, about, choices, job.params.simulated).save(job.output[0])


run(main)
