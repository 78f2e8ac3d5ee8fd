"""The reference page of the config, made from its definition: `python -m annorisk.config.manual`."""

import json
from collections.abc import Iterator

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from annorisk.config.annotations import AnnotationSet
from annorisk.config.classifiers import Classifier
from annorisk.config.cohorts import Cohort
from annorisk.config.reference import Ld, Reference
from annorisk.config.replication import Replication
from annorisk.config.scoring import ScoreInput
from annorisk.config.sources import Source
from annorisk.config.study import Folders, Study
from annorisk.config.tracks import Track

_OPENING = """\
# Config

A study is one YAML file, run with `snakemake --cores N --configfile FILE`. It stands alone: nothing of the demo's
config is merged into it. Every section is optional. Relative paths start at the working directory. All faults are
listed with their lines before any job runs.

| Ready config | Is |
|---|---|
| `demo.yaml` | The [demo](../docs/demo.md) on simulated data, which runs where no config is given |
| `paper.yaml` | The published study from its [real sources](../docs/downloads.md) |
| `rank.yaml` | The least that [ranks a GWAS of your own](../docs/tutorial.md) |
| `grch38.yaml` | The same comparison on today's open data |
| `traitgym.yaml` | The TraitGym benchmark |

`make docs` writes this page from the definitions in `workflow/annorisk/config`.
"""
_SECTIONS: dict[str, type[BaseModel]] = {
    "Top level": Study,
    "An input": Source,
    "`pathvars`": Folders,
    "`reference`": Reference,
    "`ld`": Ld,
    "`classifiers.NAME`": Classifier,
    "`annotations.NAME`": AnnotationSet,
    "`annotations.NAME.tracks.COLUMN`": Track,
    "`replication.NAME`": Replication,
    "`score.NAME`": ScoreInput,
    "`cohorts.NAME`": Cohort,
}


def manual() -> str:
    return (
        _OPENING + "\n".join(line for title, section in _SECTIONS.items() for line in _describe(title, section)) + "\n"
    )


def _describe(title: str, section: type[BaseModel]) -> Iterator[str]:
    yield f"\n## {title}\n"
    is_input = issubclass(section, Source) and section is not Source
    if section.__doc__:
        yield section.__doc__ + (" It also takes the keys of an input." if is_input else "") + "\n"
    yield "| Key | Default | Meaning |\n|---|---|---|"
    for key, field in section.model_fields.items():
        inherited = (
            is_input and key in Source.model_fields and field.description == Source.model_fields[key].description
        )
        if key != "stamp" and not inherited:
            yield f"| `{key}` | {_default(field)} | {' '.join((field.description or '').split())} |"


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    value = field.get_default(call_default_factory=True)
    if value in (None, [], {}) or isinstance(value, BaseModel) or (isinstance(value, list) and len(value) > 10):
        return ""
    return "`" + json.dumps(value).replace('"', "") + "`"


if __name__ == "__main__":
    print(manual(), end="")
