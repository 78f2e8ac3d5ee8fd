"""Where the workflow's files are: inside the package once it is installed, and around it in a clone."""

from pathlib import Path

_LIBRARY = Path(__file__).resolve().parents[1]
_ROOT = _LIBRARY / "bundle" if (_LIBRARY / "bundle").is_dir() else _LIBRARY.parents[1]

SNAKEFILE = _ROOT / "workflow" / "Snakefile"
PROFILES = _ROOT / "workflow" / "profiles"
EXAMPLES = {path.stem: path for path in sorted((_ROOT / "config").glob("*.yaml"))}
STUDY_CONFIG = "config.yaml"  # in a study's folder
