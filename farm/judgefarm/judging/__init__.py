"""Builds, serves and runs checkpoints: one case in, one verdict out."""
