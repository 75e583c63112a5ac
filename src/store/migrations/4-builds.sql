-- One row for each way that an attempt at a CI run ended; GitLab retries a pipeline under the same id.
-- `change` is JSON, described in domain/build.rs.
CREATE TABLE builds (
    source TEXT NOT NULL,
    id TEXT NOT NULL,
    attempt INTEGER NOT NULL,
    ending TEXT NOT NULL CHECK (ending IN ('passed', 'failed', 'cancelled', 'errored')),
    workflow TEXT NOT NULL,
    commit_id TEXT,
    branch TEXT NOT NULL,
    is_main INTEGER,
    is_pull_request INTEGER NOT NULL,
    started_at INTEGER NOT NULL,
    seconds REAL NOT NULL,
    change TEXT,
    UNIQUE (source, id, attempt, ending)
) STRICT;
CREATE INDEX builds_by_time ON builds (started_at);
