"""Scores for a user's own variants, and what is made of them: loci, priors and exports."""
