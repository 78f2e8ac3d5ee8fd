import numpy as np
import pytest
from bed_reader import to_bed

from annorisk.errors import InputError
from annorisk.formats.genotypes import open_genotypes, plink
from annorisk.formats.genotypes.base import unpack


@pytest.mark.parametrize("kept_bytes", [0, plink.KEPT_BYTES])
@pytest.mark.parametrize("people", [[0, 1, 2, 3, 4, 5, 6], [5, 0, 3]])
def test_a_chromosome_scattered_through_a_bed_file_has_the_calls_written(tmp_path, monkeypatch, kept_bytes, people):
    monkeypatch.setattr(plink, "KEPT_BYTES", kept_bytes)
    random = np.random.default_rng(1)
    calls, chroms = random.integers(-1, 3, (60, 7), np.int8), random.choice(["1", "2"], 60)
    properties = {"chromosome": chroms, "bp_position": np.arange(1, 61), "iid": list("0123456")}
    to_bed(tmp_path / "a.bed", np.where(calls < 0, -127, calls).T.astype(np.int8), properties)
    file = open_genotypes(tmp_path / "a.bed", list(map(str, people)))
    file.block_sites = 9

    expected = calls[chroms == "2"][:, people]
    np.testing.assert_array_equal(np.concatenate([block for _, block in file.blocks("2")]), expected)
    sites, packed = zip(*file.packed_blocks("2"), strict=True)
    np.testing.assert_array_equal(unpack(np.concatenate(packed), len(people)), expected)
    np.testing.assert_array_equal(np.concatenate([part["pos"] for part in sites]), 1 + np.flatnonzero(chroms == "2"))


def test_a_bed_file_that_shrinks_once_open_is_refused(tmp_path):
    bed = tmp_path / "a.bed"
    to_bed(bed, np.ones((5, 10), np.int8))
    file = open_genotypes(bed)
    bed.write_bytes(bed.read_bytes()[:-1])
    with pytest.raises(InputError, match="cut off"):
        list(file.packed_calls())
