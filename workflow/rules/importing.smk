# What differs where another workflow imports this one as a `module`.

IS_MODULE = not workflow.modifier.is_main_snakefile()
# The importer's config files are laid out in its own way, so they cannot give a fault its line.
CONFIG_FILES = [] if IS_MODULE else workflow.configfiles

if IS_MODULE:
    if not (WORKFLOW / "scripts").is_dir():
        sys.exit("annorisk: import a local copy, as Snakemake does not fetch the library that the scripts use.")
    if not workflow.modifier.skip_configfile:
        sys.exit("annorisk: the module needs a `config:`.")
    if workflow.modifier.path_modifier.prefix:
        sys.exit("annorisk: give the module `pathvars:` for results and resources. A prefix would move its inputs too.")

    _folders = {name: workflow.pathvars.apply(f"<{name}>") for name in ("results", "resources")}
    config = config | {"pathvars": (config.get("pathvars") or {}) | _folders}
