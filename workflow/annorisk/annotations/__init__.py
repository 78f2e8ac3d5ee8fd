"""Features of variants: tracks, GWAVA, CADD and users' tables."""
