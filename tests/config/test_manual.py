import re
import tomllib

import yaml

from annorisk.config.manual import manual
from support import ROOT


def test_the_reference_page_is_current_and_explains_every_key():
    assert (ROOT / "config/README.md").read_text() == manual(), "run `make docs`"
    assert not re.findall(r"^\| `\w+` \|.*\|  \|$", manual(), re.MULTILINE)


def test_the_conda_environment_pins_every_dependency_as_the_lock_file_does():
    required = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    environment = yaml.safe_load((ROOT / "envs/annorisk.yaml").read_text())["dependencies"][-1]["pip"]
    assert {re.split("[<>=]", each)[0] for each in environment} == {re.split("[<>=]", each)[0] for each in required}
    locked = (ROOT / "envs/requirements.txt").read_text()
    assert all(each in locked for each in environment)


def test_links_between_pages_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "config/README.md"]:
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
