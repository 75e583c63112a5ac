//! Makes the failures that the worker reports.

use crate::protocol::Failure;

pub type Result<T> = std::result::Result<T, Failure>;

/// What libtorch's exceptions say when an allocation fails, on one device or another.
const OUT_OF_MEMORY_SIGNS: [&str; 3] = ["out of memory", "can't allocate memory", "ALLOC_FAILED"];

impl Failure {
    pub fn input(message: impl Into<String>) -> Self {
        Self {
            is_bad_input: true,
            message: message.into(),
            hint: None,
        }
    }

    pub fn environment(message: impl Into<String>, hint: &str) -> Self {
        Self {
            is_bad_input: false,
            message: message.into(),
            hint: Some(hint.to_owned()),
        }
    }

    /// Explains a panic of tch. Its text holds libtorch's exception as `Debug` prints it, which is
    /// `Torch("cause\nstack trace")` with the line breaks escaped.
    pub fn from_exception(text: &str) -> Self {
        if OUT_OF_MEMORY_SIGNS.iter().any(|sign| text.contains(sign)) {
            let hint = "free some memory, or use another --device or a smaller input";
            return Self::environment("the device ran out of memory", hint);
        }
        let exception = text.split_once("Torch(\"").map_or(text, |(_, rest)| rest);
        let cause = exception.split("\\n").next().unwrap_or(exception);
        let hint = "`forewarn doctor` shows the set-up";
        Self::environment(format!("libtorch failed: {cause}"), hint)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lack_of_memory_is_named() {
        let refusal = tch::Tensor::f_empty([1 << 55], tch::kind::FLOAT_CPU).unwrap_err();
        let failure = Failure::from_exception(&format!("{refusal:?}"));
        assert_eq!(failure.message, "the device ran out of memory");
    }
}
