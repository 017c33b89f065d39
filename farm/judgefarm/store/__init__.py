"""Keeps verdicts in SQLite, and files by their hash.

`store` opens one. `verdicts` and `retractions` write to it, and `batches`, `cases` and `samples`
read it back. `experiments` and `launches` hold runs. `gc`, `merge` and `damage` look after it.
"""
