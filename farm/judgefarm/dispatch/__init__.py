"""Runs batches: reuses what the store has, and hands the rest to slots."""
