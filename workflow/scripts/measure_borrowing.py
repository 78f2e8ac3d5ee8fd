from contextlib import suppress

import pandas as pd
from job import Job, run

from annorisk.errors import CannotFit
from annorisk.evaluation.borrowing_gain import COLUMNS, borrowing_gain
from annorisk.evaluation.saved_models import load_model
from annorisk.formats.store import read_frame, write_table
from annorisk.report.borrowing import borrowing_section


def main(job: Job) -> None:
    files = zip(job.input.variants, job.input.features, job.input.borrowed, job.input.all_trait, strict=True)
    records = []
    for names, (variants, features, *models) in zip(job.params.fits, files, strict=True):
        with suppress(CannotFit):  # the table of AUCs gives the reason
            borrowed, all_trait = map(load_model, models)
            names |= borrowing_gain(read_frame(variants), read_frame(features), borrowed, all_trait, job.params.seed)
        records.append(names)
    gains = pd.DataFrame(records, columns=COLUMNS)
    write_table(gains, job.output.table)
    section = borrowing_section(job.wildcards.classifier, job.params.lender, gains, simulated=job.params.simulated)
    section.save(job.output.section)


run(main)
