"""The variant table, builds, LD, hits and controls."""
