//! Checks that what a release offered and stored still works.
