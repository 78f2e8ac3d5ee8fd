"""The human chromosomes, and their lengths on each build."""

import re

AUTOSOMES = tuple(str(number) for number in range(1, 23))
CHROMOSOMES = (*AUTOSOMES, "X", "Y", "MT")

_OTHER_NAMES = {"23": "X", "24": "Y", "25": "MT", "26": "MT", "M": "MT", "XY": "X", "PAR1": "X", "PAR2": "X"}

# MT has the length of the longer of its two references.
# fmt: off
_LENGTHS = {
    "NCBI36": (
        247249719, 242951149, 199501827, 191273063, 180857866, 170899992, 158821424, 146274826, 140273252,
        135374737, 134452384, 132349534, 114142980, 106368585, 100338915, 88827254, 78774742, 76117153,
        63811651, 62435964, 46944323, 49691432, 154913754, 57772954, 16571,
    ),
    "GRCh37": (
        249250621, 243199373, 198022430, 191154276, 180915260, 171115067, 159138663, 146364022, 141213431,
        135534747, 135006516, 133851895, 115169878, 107349540, 102531392, 90354753, 81195210, 78077248,
        59128983, 63025520, 48129895, 51304566, 155270560, 59373566, 16571,
    ),
    "GRCh38": (
        248956422, 242193529, 198295559, 190214555, 181538259, 170805979, 159345973, 145138636, 138394717,
        133797422, 135086622, 133275309, 114364328, 107043718, 101991189, 90338345, 83257441, 80373285,
        58617616, 64444167, 46709983, 50818468, 156040895, 57227415, 16571,
    ),
}
# fmt: on
LENGTHS = {build: dict(zip(CHROMOSOMES, lengths, strict=True)) for build, lengths in _LENGTHS.items()}

# On chromosome 6. Its LD reaches so far that its hits would count as many.
MHC = {"NCBI36": (29_732_788, 33_268_223), "GRCh37": (29_624_809, 33_160_245), "GRCh38": (29_657_032, 33_192_468)}


def chromosome_named(name: object) -> str:
    """One name for each chromosome: `chr1` and `01` are `1`, `23` is `X`, `M` is `MT`. Other contigs keep theirs."""
    bare = re.sub(r"^CHR_?|^0+(?=[1-9])|\.0$", "", str(name).strip().upper())
    bare = _OTHER_NAMES.get(bare, bare)
    return bare if bare in CHROMOSOMES else str(name)
