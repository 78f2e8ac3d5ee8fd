"""Files made to fill memory are refused, in a process that may have little of it. Large real ones are read."""

import gzip
import json
import os
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from annorisk.formats import limits
from annorisk.formats.fasta import iter_sequences
from annorisk.formats.genotypes import open_genotypes
from annorisk.formats.table import read_table
from support import ROOT

VCF = b"#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\t"
WIDE = b"chrom\tpos\t" + b"\t".join(b"f%d" % number for number in range(200)) + b"\n"

UNDER_A_CAP = """
import json, resource, sys
from pathlib import Path

import psutil

from annorisk.errors import InputError
from annorisk.formats import archive, chain, fasta, interval_layout, samples, tabix, table, variant_lists, wiggle
from annorisk.formats.genotypes import open_genotypes, vcf

READERS = {
    "list": lambda path: all(block is not None for block in variant_lists.open_variant_list(path, {}).blocks),
    "table": lambda path: table.read_table(path, {"chrom": ["chrom"]}, rest=True),
    "track": lambda path: interval_layout.find_shape(path, {}),
    "wiggle": lambda path: list(wiggle.iter_wiggle(path)),
    "chain": chain.read_chain,
    "samples": lambda path: samples.listed_samples([path], [], ["a"]),
    "fasta": lambda path: list(fasta.iter_sequences(path)),
    "vcf": lambda path: list(open_genotypes(path).blocks()),
    "index": lambda path: tabix.parse_index(Path(path).read_bytes(), path),
    "model": lambda path: archive.read_archive(path, "risk model", 1),
}
cap = psutil.Process().memory_info().vms + 1_000_000_000
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
resource.setrlimit(resource.RLIMIT_CPU, (120, 120))
outcomes = {}
for path in Path(sys.argv[1]).iterdir():
    try:
        READERS[path.name.split()[0]](str(path))
    except Exception as error:
        outcomes[path.name] = f"{type(error).__name__}: {error}"
print(json.dumps(outcomes))
"""

# By the reader and a name: how the file starts, what then repeats for 4 GB, and the message.
LONG_LINE, PACKING = "longer than 16,000,000 bytes", "more than 250 times its size"
BOMBS = {
    "list one line": (b"", b"x", LONG_LINE),
    "list a late line": (b"chrom pos\n" + b"1 5\n" * 300, b"x", LONG_LINE),
    "list header": (b"", b"##" + b"x" * 97 + b"\n", "the ## lines are longer"),
    "list columns": (b"chrom,pos" + b",x" * 2_000_000 + b"\n", b"1", "more than 100,000 columns"),
    "list rows": (b"chrom pos note\n", b"1 5 " + b"x" * 95 + b"\n", PACKING),
    "table rows": (WIDE + b"\n" * 2_000_000, b"#" * 99 + b"\n", PACKING),
    "track long lines": (b"", b"x" * 999_999 + b"\n", "found no intervals"),
    "wiggle a late line": (b"fixedStep chrom=1 start=1\n" + b"1\n" * 300, b"1", LONG_LINE),
    "chain a late line": (b"#\n" * 300, b"1", LONG_LINE),
    "samples rows": (b"", b"x" * 999 + b"\n", PACKING),
    "fasta bases": (b">1\n", b"N", PACKING),
    "vcf a line": (VCF + b"a\n", b"1", "longer than 16,001,000 bytes"),
    "vcf alleles": (VCF + b"a\n1\t1\t.\tA\t" + b"C," * 10**6 + b"\t.\t.\t.\tGT\t0\n", b"\n", "10,000 alleles"),
    "index zeros": (b"", b"\0", "not a whole tabix index"),
}


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bombs")
    for name, (start, unit, _) in BOMBS.items():
        (folder / name).write_bytes(gzip.compress(start) + gzip.compress(unit * (2_000_000 // len(unit))) * 2000)
    with zipfile.ZipFile(folder / "model zeros", "w", zipfile.ZIP_DEFLATED) as model:
        model.writestr("description.npy", bytes(100_000_000))
    # Arrow's own allocator reserves far more addresses than it uses.
    settings = {"PYTHONPATH": str(ROOT / "workflow"), "ARROW_DEFAULT_MEMORY_POOL": "system", "MALLOC_ARENA_MAX": "1"}
    command = [sys.executable, "-c", UNDER_A_CAP, folder]
    return json.loads(subprocess.check_output(command, env=os.environ | settings))


@pytest.mark.parametrize(
    ("name", "message"), [*((name, bomb[2]) for name, bomb in BOMBS.items()), ("model zeros", "would unpack to")]
)
def test_a_bomb_is_refused_within_a_gigabyte(outcomes, name, message):
    assert outcomes[name].startswith("InputError") and message in outcomes[name]


def test_a_biobanks_lines_of_rare_variants_are_read(tmp_path):
    people, call = 500_000, b"\t0/0:30,0:30:99:0,90,1350:" + b"0" * 20
    line = b"1\t5\t.\tA\tC\t.\t.\t.\tGT:AD:DP:GQ:PL:X" + call * (people - 1) + b"\t0/1\n"
    assert len(line) > limits.MAX_LINE_BYTES
    header = VCF + b"\t".join(b"%d" % number for number in range(people)) + b"\n"
    (tmp_path / "a.vcf.gz").write_bytes(gzip.compress(header, 1) + gzip.compress(line) * 4)
    ((_, calls),) = open_genotypes(tmp_path / "a.vcf.gz").blocks()
    assert calls.shape == (4, people) and calls.sum() == calls[:, -1].sum() == 4


def test_a_chromosome_on_one_line_and_a_wide_table_are_read(tmp_path):
    (tmp_path / "a.fa.gz").write_bytes(gzip.compress(b">22\n" + b"N" * 20_000_000 + b"ACGT\n", 1))
    ((_, letters),) = iter_sequences(tmp_path / "a.fa.gz")
    assert len(letters) == 20_000_004 and np.count_nonzero(letters != ord("N")) == 4
    names = [f"f{number}" for number in range(22_000)]
    (tmp_path / "a.csv").write_text(f"chrom,{','.join(names)}\n1,{','.join(names)}\n")
    assert read_table(tmp_path / "a.csv", {"chrom": ["chrom"]}, rest=True).iloc[0].tolist() == ["1", *names, 2]
