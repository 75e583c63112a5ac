-- What the tests of a run depended on. The blob is described in store/usage.rs.
CREATE TABLE usage (run INTEGER PRIMARY KEY REFERENCES runs, packed BLOB NOT NULL) STRICT;

-- What `--affected` would have done in place of a run of all the tests. `missed` is a JSON list of
-- the tests that it would have left out, and that failed.
CREATE TABLE audits (
    id INTEGER PRIMARY KEY,
    recorded_at INTEGER NOT NULL,
    tests INTEGER NOT NULL,
    left_out INTEGER NOT NULL,
    failed INTEGER NOT NULL,
    missed TEXT NOT NULL
) STRICT;

-- A test that gets the outcome which it has in the runner's own order only if this suite runs
-- whole and in that order.
CREATE TABLE order_dependences (
    test TEXT NOT NULL,
    suite TEXT NOT NULL,
    PRIMARY KEY (test, suite)
) STRICT, WITHOUT ROWID;

-- A difference that generated tests found in a commit, and that a person has called meant.
CREATE TABLE meant_differences (
    commit_id TEXT NOT NULL,
    patch_id INTEGER,
    difference TEXT NOT NULL
) STRICT;

-- A difference whose generated test passes again on this later tree.
CREATE TABLE mended_differences (
    tree TEXT NOT NULL,
    difference TEXT NOT NULL,
    PRIMARY KEY (tree, difference)
) STRICT;

-- What `check` knows of a run beyond its conditions. The marks are described in store/checks.rs.
CREATE TABLE run_marks (run INTEGER PRIMARY KEY REFERENCES runs, mark TEXT NOT NULL) STRICT;

-- `check` has run all the tests that the change from `base_tree` to `tree` affects.
CREATE TABLE checks (
    tree TEXT NOT NULL,
    base_tree TEXT NOT NULL,
    PRIMARY KEY (tree, base_tree)
) STRICT, WITHOUT ROWID;
