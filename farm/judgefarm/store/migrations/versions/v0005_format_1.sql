CREATE TABLE batches (
    id TEXT NOT NULL,
    command TEXT NOT NULL,
    created_at TEXT NOT NULL,
    environment TEXT NOT NULL,
    finished_at TEXT,
    PRIMARY KEY (id)
);

CREATE TABLE cases (
    batch TEXT NOT NULL,
    position INTEGER NOT NULL,
    task TEXT NOT NULL,
    "key" TEXT NOT NULL,
    record TEXT NOT NULL,
    candidate TEXT,
    foreseen TEXT,
    attempt TEXT,
    outcome TEXT,
    differs BOOLEAN,
    PRIMARY KEY (batch, position),
    FOREIGN KEY(batch) REFERENCES batches (id)
);

CREATE TABLE attempts (
    number INTEGER NOT NULL,
    id TEXT NOT NULL,
    batch TEXT NOT NULL,
    position INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    status TEXT NOT NULL,
    first_failed TEXT,
    finished_at TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (number),
    FOREIGN KEY(batch, position) REFERENCES cases (batch, position),
    UNIQUE (id)
);

CREATE TRIGGER attempts_never_update BEFORE UPDATE ON attempts BEGIN SELECT RAISE(ABORT, 'verdicts are only ever added'); END;

CREATE TRIGGER attempts_never_delete BEFORE DELETE ON attempts BEGIN SELECT RAISE(ABORT, 'verdicts are only ever added'); END;

CREATE TABLE lanes (
    id INTEGER NOT NULL,
    batch TEXT NOT NULL,
    environment TEXT NOT NULL,
    trace BOOLEAN NOT NULL,
    cancelled BOOLEAN NOT NULL,
    total INTEGER NOT NULL,
    passed INTEGER NOT NULL,
    failed INTEGER NOT NULL,
    errors INTEGER NOT NULL,
    PRIMARY KEY (id),
    FOREIGN KEY(batch) REFERENCES batches (id)
);

CREATE INDEX ix_lanes_batch ON lanes (batch);

CREATE TABLE work (
    lane INTEGER NOT NULL,
    round INTEGER NOT NULL,
    position INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    reuses BOOLEAN NOT NULL,
    tries INTEGER NOT NULL,
    attempt TEXT,
    PRIMARY KEY (lane, round, position),
    FOREIGN KEY(lane) REFERENCES lanes (id)
);

CREATE INDEX ix_work_key ON work ("key");

CREATE TABLE outcomes (
    number INTEGER NOT NULL,
    batch TEXT NOT NULL,
    position INTEGER NOT NULL,
    attempt TEXT NOT NULL,
    tries INTEGER NOT NULL,
    PRIMARY KEY (number),
    FOREIGN KEY(attempt) REFERENCES attempts (id)
);

CREATE INDEX ix_outcomes_batch ON outcomes (batch);

CREATE TABLE experiments (
    id TEXT NOT NULL,
    created_at TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (id)
);

CREATE TABLE runs (
    experiment TEXT NOT NULL,
    position INTEGER NOT NULL,
    task TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (experiment, position),
    FOREIGN KEY(experiment) REFERENCES experiments (id)
);

CREATE INDEX ix_batches_created_at ON batches (created_at);

CREATE INDEX cases_by_key ON cases ("key", batch);

CREATE INDEX cases_by_candidate ON cases (candidate, task, "key");

CREATE INDEX cases_in_brief ON cases (batch, position, task, outcome, differs);

CREATE INDEX attempts_by_key ON attempts ("key", status, first_failed);

CREATE INDEX runs_by_task ON runs (experiment, task, position);

CREATE TABLE launches (
    id TEXT NOT NULL,
    experiment TEXT NOT NULL,
    task TEXT NOT NULL,
    rep INTEGER NOT NULL,
    started_at TEXT NOT NULL,
    spend FLOAT NOT NULL,
    outcome TEXT,
    record TEXT,
    PRIMARY KEY (id),
    FOREIGN KEY(experiment) REFERENCES experiments (id)
);

CREATE INDEX ix_launches_experiment ON launches (experiment);

CREATE TABLE entries (
    id TEXT NOT NULL,
    synthetic BOOLEAN NOT NULL,
    events INTEGER NOT NULL,
    seconds FLOAT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (id)
)
