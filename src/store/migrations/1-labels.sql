-- Rows are only added. The newest row for a commit is its label; a NULL verdict withdraws it.
CREATE TABLE labels (
    id INTEGER PRIMARY KEY,
    commit_id TEXT NOT NULL,
    patch_id INTEGER,
    verdict TEXT CHECK (verdict IN ('defective', 'clean')),
    recorded_at INTEGER NOT NULL
) STRICT;
