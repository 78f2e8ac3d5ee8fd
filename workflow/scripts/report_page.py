from pathlib import Path

from job import Job, run

from annorisk.config.study import Study
from annorisk.report.closing import closing_sections
from annorisk.report.page import write_page
from annorisk.report.section import Section


def main(job: Job) -> None:
    study, page = Study.model_validate(job.params.study), Path(job.output.page)
    sections = [*map(Section.load, job.input.sections), *closing_sections(study, job.params.addresses, page.parent)]
    write_page(sections, page, name=page.parent.name, simulated=study.simulated, notices=job.params.notices)


run(main)
