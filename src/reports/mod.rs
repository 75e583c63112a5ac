//! File formats that other tools and people write. Knows nothing of the repository.

pub mod table;
