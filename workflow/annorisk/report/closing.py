"""The sections that are about a study as a whole, and close its page."""

from pathlib import Path

from annorisk.config.study import Study
from annorisk.report.changes import changes_section
from annorisk.report.history import facts_of, record_run
from annorisk.report.methods import methods_section
from annorisk.report.provenance import provenance_of, provenance_section
from annorisk.report.section import Section


def closing_sections(study: Study, addresses: dict[str, str], results: Path) -> list[Section]:
    """`addresses` gives the URL that each downloaded file came from. The run is added to the study's history."""
    provenance = provenance_of(study, addresses)
    sections = [provenance_section(provenance)]
    if protocols := {protocol for name in study.classifiers for protocol in study.protocols_of(name)}:
        sections.append(methods_section(protocols))
    facts = facts_of(study, provenance, results)
    if earlier := record_run(results / "history", facts):
        sections.append(changes_section(*earlier, facts))
    return sections
