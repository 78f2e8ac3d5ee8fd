"""Protocols, and the statistics by which models are measured and compared."""

from annorisk.evaluation.auc import auc_interval

__all__ = ["auc_interval"]
