//! Finds the annotations that only speak to the compiler or to a checker. Any other annotation may
//! change what a framework does, and so counts as code.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::language::style::{StyleRules, blank_out};

const HARMLESS_ANNOTATIONS: &str = "Override|Deprecated|SuppressWarnings|SafeVarargs|\
    FunctionalInterface|Nullable|Nonnull|CheckForNull|CheckReturnValue|CanIgnoreReturnValue|\
    VisibleForTesting|SuppressFBWarnings";

/// Matches such an annotation with its arguments, or its import.
static HARMLESS: LazyLock<Regex> = LazyLock::new(|| {
    let names = HARMLESS_ANNOTATIONS;
    let pattern = format!(r"(?-u)@(?:{names})\b(?:\([^()]*\))?|import [\w.]+\.(?:{names});");
    Regex::new(&pattern).expect("the pattern is valid")
});

pub struct JavaStyle;

impl StyleRules for JavaStyle {
    fn blank_out_style(&self, code: &mut [u8]) {
        let matches: Vec<_> = HARMLESS
            .find_iter(code)
            .map(|found| found.range())
            .collect();
        for bytes in matches {
            blank_out(&mut code[bytes]);
        }
    }
}
