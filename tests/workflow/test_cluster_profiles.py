"""What a cluster relies on, as far as it shows without one. tests/system has a real Slurm."""

import json

import yaml

from support import ROOT, run_workflow
from tiny_study import write_tiny_study

SLURM, GENERIC = (
    yaml.safe_load((ROOT / f"workflow/profiles/{name}/profile.yaml").read_text()) for name in ("slurm", "cluster")
)

LIST_RULES = f"""
include: "{ROOT}/workflow/Snakefile"

import json

def grows(resource):
    return resource is not None and resource.is_evaluable()

submitted = [rule for rule in workflow.rules if rule.name not in ("all", "download")]
facts = {{rule.name: all(grows(rule.resources.get(name)) for name in ("mem_mb", "runtime")) for rule in submitted}}
Path("rules.json").write_text(json.dumps(facts))
"""


def test_the_profiles_differ_only_in_their_executor():
    assert GENERIC | {"executor": "slurm"} == SLURM
    assert set(SLURM["groups"].values()) == set(SLURM["group-components"])


def test_the_demo_can_be_grouped_and_every_submitted_rule_works_out_its_resources(tmp_path):
    (tmp_path / "Snakefile").write_text(LIST_RULES)
    options = [
        word
        for key in ("groups", "group-components")
        for word in (f"--{key}", *(f"{name}={value}" for name, value in SLURM[key].items()))
    ]
    assert "Group job indexes" in run_workflow(tmp_path, None, "all", "--dry-run", *options, root=tmp_path).stdout
    rules = json.loads((tmp_path / "rules.json").read_text())
    assert set(SLURM["groups"]) <= set(rules)
    assert [name for name, grows in rules.items() if not grows] == []


def test_a_bad_input_is_not_retried(tmp_path):
    config = write_tiny_study(tmp_path)
    (tmp_path / "catalog.tsv").write_text("no\tpositions\n1\t2\n")
    ran = run_workflow(tmp_path, config, "--retries", "2", "--until", "collect_variants", check=False)
    assert ran.stdout.splitlines()[-1].startswith("annorisk: catalog.tsv")
    assert ran.stdout.count("rule collect_variants:\n    input") == 1
    assert "Trying to restart" not in ran.stdout
