"""How large an input may be. Each limit is above real use, and keeps a damaged or hostile file from filling memory."""

MAX_LINE_BYTES = 16_000_000
VCF_BYTES_PER_SAMPLE = 1000  # on top of that, for a line of genotypes
MAX_SEQUENCE_BYTES = 1_000_000_000
MAX_HEADER_BYTES = 16_000_000
MAX_COLUMNS = 100_000
MAX_ALLELES = 10_000
MAX_INDEX_BYTES = 128_000_000
MAX_MODEL_BYTES = 8_000_000_000
MAX_PACKING = 250
FREELY_UNPACKED_BYTES = 64_000_000


def is_bomb(unpacked: int, packed: int) -> bool:
    return unpacked > FREELY_UNPACKED_BYTES + MAX_PACKING * packed
