//! Checks that what release 0.1.0 (commit 8860d06) offered and stored still works.
//!
//! The folder `0.1.0/` holds lists of that release's interface, and data that its program wrote.
//! No tool rewrites them, so that accepting a new snapshot cannot drop anything from them.

mod interface;
mod json_fields;
mod lists;
mod stored_data;
