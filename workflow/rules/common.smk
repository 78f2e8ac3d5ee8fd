# The checked config, and the few functions that rule files share.

import atexit
import re
import sys
from pathlib import Path

from pydantic import BaseModel

from annorisk.config.base import walk
from annorisk.config.inputs import opening_message, verify_checksums
from annorisk.config.loading import load_study
from annorisk.config.sources import Source, is_url
from annorisk.digests import code_digest, digest
from annorisk.errors import InputError
from annorisk.problems import explaining_full_disk, take_problems


def refuse(message):
    print(f"\nannorisk: {message}", file=sys.stderr)
    sys.exit(1)


try:
    study = load_study(config, CONFIG_FILES)
    if IS_MODULE and workflow.is_main_process:  # Snakemake ignores a module's `onstart`
        verify_checksums(study)
except InputError as error:
    refuse(error)

if workflow.is_main_process and opening_message(study):
    logger.warning(opening_message(study))

ENVIRONMENT = str(WORKFLOW.parent / "envs" / "annorisk.yaml")
RESULTS = Path(study.pathvars.results)
CHAINS = study.chains
TARGETS = []  # the final outputs
SECTIONS = []  # the sections of the report


def files_of(*settings):
    """The local files that some settings name."""
    sources = (source for _, source in walk(settings, Source))
    files = (file for source in sources for file in source.needed_files(study.chromosomes))
    return [file for file in dict.fromkeys(files) if not is_url(file)]


def plain(settings):
    """Settings as `params` can track them. They hold the size and date of each of the user's files."""
    if isinstance(settings, BaseModel):
        return settings.model_dump(mode="json", exclude_defaults=True)
    if isinstance(settings, dict):
        return {key: plain(value) for key, value in settings.items()}
    if isinstance(settings, (list, tuple)):
        return [plain(value) for value in settings]
    return settings


def key_of(*things):
    """A name for what is built from these inputs, options and code, so that studies can share `resources`."""
    return digest(plain(things))


def code(script, *parts):
    """A digest of the library code behind a script, which Snakemake itself does not watch."""
    return code_digest(WORKFLOW / "scripts" / f"{script}.py", *parts)


def chains_for(*settings):
    """Only the chains that these inputs need, so that another chain reruns nothing here."""
    builds = {source.build for _, source in walk(settings, Source)} - {study.build}
    return {build: chain for build, chain in CHAINS.items() if build in builds}


def genome_for(*settings):
    """What a job needs to place these inputs on the study's build."""
    return {"build": study.build, "chromosomes": study.chromosomes, "chains": plain(chains_for(*settings))}


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


def begin_run():
    if workflow.local_exec:
        # Meant to spare a cluster. Each finished job leaves it a timer that plans all ready jobs anew every second.
        workflow.scheduler.job_rate_limiter = None
    try:
        with explaining_full_disk():
            prepare_folders()
    except InputError as error:
        refuse(error)
    take_problems(RESULTS / "logs")
    if workflow.local_exec:
        fork_jobs()


def announce_report():
    for notice in study.notices:
        logger.warning(notice)
    if (RESULTS / "report.html").exists():
        logger.warning(f"The report is {RESULTS / 'report.html'}")


def explain_failure():
    for problem in take_problems(RESULTS / "logs"):
        # Snakemake has more to print after this, and the cause should come last.
        atexit.register(print, f"\nannorisk: {problem}", file=sys.stderr)


wildcard_constraints:
    subject="classifiers/[^/]+/[^/]+|replication/[^/]+|scores/[^/]+",
    classifier="[^/]+",
    annotations="[^/]+",
    model="[^/.]+",
    protocol="[^/.]+",
    name="[^/]+",
    key="[0-9a-f]{16}",
