-- One row each time tests were generated for a commit. `tests` is JSON, described in domain/trial.rs.
CREATE TABLE trials (
    id INTEGER PRIMARY KEY,
    commit_id TEXT NOT NULL,
    patch_id INTEGER,
    verdict TEXT NOT NULL CHECK (verdict IN ('defect', 'no-defect-found', 'inconclusive')),
    recorded_at INTEGER NOT NULL,
    tests TEXT NOT NULL
) STRICT;
