"""Where a study's inputs are on this machine: which are to be downloaded, which are missing, which have changed."""

import shlex
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from annorisk.config.sources import Source, is_url
from annorisk.config.study import Download, Study
from annorisk.digests import digest, file_sha256
from annorisk.errors import InputError

DEMO_FOLDER = "resources/demo/"
SIMULATED_STAMP = "simulated with seed "

_CLOCKS_DIFFER_SECONDS = 60
_CAN_WAIT = ("classifiers", "annotations", "published_scores", "replication", "score", "cohorts")


def localise(study: Study) -> None:
    """Put its download's path in place of each URL, and stamp the user's own files."""
    for _, source in study.sources():
        if source.stamp:
            continue
        checksums: list[str | None] = [*source.sha256] or [None] * len(source.file)
        source.file = [_local(study, source, *pair) for pair in zip(source.file, checksums, strict=True)]
        source.stamp = stamps(own_files(study, source))
        if study.simulated and any(file.startswith(DEMO_FOLDER) for file in source.file):
            source.stamp.append(f"{SIMULATED_STAMP}{study.seed}")


def stamps(files: Iterable[str]) -> list[str]:
    """The real path, size and date of those that exist. Snakemake alone would miss a swap for an older file."""
    found = [(path.resolve(), path.stat()) for path in map(Path, files) if path.exists()]
    return [f"{path} {status.st_size} {status.st_mtime_ns}" for path, status in found]


def own_files(study: Study, source: Source) -> list[str]:
    """The files of an input that no rule makes."""
    return [
        file
        for file in source.needed_files(study.chromosomes)
        if not (is_url(file) or file in study.downloads or (study.simulated and file.startswith(DEMO_FOLDER)))
    ]


def users_files(study: Study) -> list[str]:
    return [file for _, source in study.sources() for file in own_files(study, source)]


def absent_files(study: Study) -> Iterator[tuple[str, str]]:
    for key, source in study.sources():
        absent = _absent(study, source)
        if absent and not (source.obtain and key.startswith(_CAN_WAIT)):
            more = f" (and {len(absent) - 1} more)" if len(absent) > 1 else ""
            yield key, f"there is no file {absent[0]}{more}" + (f". {source.obtain}" if source.obtain else "")


def set_aside_waiting(study: Study) -> None:
    """Take out of the study what needs a file that the user has yet to get, and say so in its notices."""
    requests, waiting = {}, []
    for key, source in study.sources():
        if absent := _absent(study, source):
            section, _, rest = key.partition(".")
            requests[absent[0]] = source.obtain
            name = max((name for name in getattr(study, section) if f"{rest}.".startswith(f"{name}.")), key=len)
            waiting.append((section, name))
    for name, annotations in study.annotations.items():
        if any(("annotations", part) in waiting for part in annotations.union):
            waiting.append(("annotations", name))
    for name, pair in study.replication.items():
        if ("classifiers", pair.classifier) in waiting:
            waiting.append(("replication", name))
    for name in study.score:
        model = study.scoring_model(name)
        if ("classifiers", model.classifier) in waiting or ("annotations", model.annotations) in waiting:
            waiting.append(("score", name))
    for section, name in dict.fromkeys(waiting):
        del getattr(study, section)[name]
    if requests:
        study.notices.extend(f"Missing: {file}. {how}" for file, how in requests.items())
        parts = ", ".join(dict.fromkeys(f"{section}.{name}" for section, name in waiting))
        study.notices.append(f"Left out until then: {parts}.")


def opening_message(study: Study) -> str:
    """What the user should know before a long run: the files to get by hand, and the disk that downloads take."""
    sizes = {
        tuple(source.file): source.size_gb or 0
        for _, source in study.sources()
        if any(file in study.downloads and not Path(file).exists() for file in source.paths(study.chromosomes))
    }
    lines = list(study.notices)
    if total := sum(sizes.values()):
        lines.append(f"Downloads will take about {max(total, 0.1):.1f} GB in {study.pathvars.resources}.")
    return "\n".join(lines)


def check_before_run(study: Study, outputs: Iterable[str]) -> None:
    """`outputs` are the files that the run is about to write."""
    written = {Path(file).resolve() for file in outputs}
    for file in users_files(study):
        if Path(file).resolve() in written:
            raise InputError("the run would write over this input. Copy it elsewhere, and name the copy", file)
        # Snakemake would fail each job that reads it, once the job's work is done.
        if Path(file).stat().st_mtime > time.time() + _CLOCKS_DIFFER_SECONDS:
            raise InputError(f"its date is in the future. Type `touch {shlex.quote(file)}` and run again", file)
    verify_checksums(study)


def verify_checksums(study: Study) -> None:
    """Hold the user's own files against their `sha256`. Downloads are checked as they arrive."""
    for _, source in study.sources():
        for file, expected in zip(source.file, source.sha256, strict=False):
            if file in own_files(study, source) and (found := file_sha256(file)) != expected:
                raise InputError(f"its sha256 is {found}, where the config expects {expected}", file)


def _absent(study: Study, source: Source) -> list[str]:
    return [file for file in own_files(study, source) if not Path(file).is_file()]


def _local(study: Study, source: Source, file: str, sha256: str | None) -> str:
    if not is_url(file):
        return str(Path(file).expanduser())
    if source.remote:
        return file
    folder = digest([file, sha256])
    name = Path(unquote(urlsplit(file).path)).name.lstrip(".") or "download"
    local = str(Path(study.pathvars.resources, "downloads", folder, name))
    urls, paths = (source.model_copy(update={"file": [at]}).needed_files(study.chromosomes) for at in (file, local))
    for url, path in zip(urls, paths, strict=True):
        study.downloads[path] = Download(url=url, sha256=sha256 if url == file else None)
    return local
