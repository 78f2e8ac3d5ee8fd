"""The checked config. The Snakefile imports this, so nothing here imports a heavy library."""
