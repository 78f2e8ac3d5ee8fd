from pathlib import Path

from job import Job, run

from annorisk.config.study import Study
from annorisk.report.methods import methods_section
from annorisk.report.page import write_page
from annorisk.report.provenance import provenance_section
from annorisk.report.section import Section


def main(job: Job) -> None:
    study, page = Study.model_validate(job.params.study), Path(job.output.page)
    sections = [*map(Section.load, job.input.sections), provenance_section(study, job.params.addresses)]
    if protocols := {protocol for name in study.classifiers for protocol in study.protocols_of(name)}:
        sections.append(methods_section(protocols))
    write_page(sections, page, name=page.parent.name, simulated=study.simulated, notices=job.params.notices)


run(main)
