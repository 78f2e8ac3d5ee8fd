"""Simulated genomes and cohorts with a planted truth."""
