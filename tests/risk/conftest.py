from types import SimpleNamespace

import numpy as np
import pytest

from annorisk.simulate.cohort import plant_effects, simulate_exome, simulate_phenotypes


@pytest.fixture(scope="session")
def small():
    """A simulated cohort with genetic effects, and new people from its population."""
    random = np.random.default_rng(1)
    exome = simulate_exome(random, 500, 3_000, 400)
    truth = plant_effects(exome, random, share=0.6)
    return SimpleNamespace(
        exome=exome,
        truth=truth,
        people=simulate_phenotypes(exome.variants, exome.calls, truth, random, 20).people,
        new=simulate_phenotypes(exome.variants, exome.new_people(3_000, random), truth, random, 10),
    )
