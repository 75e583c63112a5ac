//! A path that differs between two trees, in the terms in which a test could notice it.

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ChangedPath {
    pub path: String,
    pub kind: PathChange,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PathChange {
    /// Only those who read the file can notice.
    Content,
    /// The file or folder came, went or got another mode, which asking about it can show.
    Existence,
    /// It is a submodule or a symbolic link, so any path that leads through it may have changed.
    AnythingBelow,
}
