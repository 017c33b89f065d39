"""Keeps verdicts and runs in SQLite, and files by their hash.

- Opening a store: `store`, on top of `database` and `schema`.
- Files: `content` holds trees by hash, and `evidence` what attempts left.
- Writing verdicts: `verdicts`, which also decides which one stands, and `retractions`.
- Reading them: `batches`, `cases`, `samples`, and `naming` for the ids that a user gives.
- Runs: `experiments`, `launches`, `run_verdicts`, and `devbrowse` for their stored form.
- The course's results: `course`.
- Maintenance: `gc`, `merge` and `damage`.
"""
