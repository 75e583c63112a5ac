//! Reading the JSON that forewarn prints.

use serde_json::Value;

/// Accessors that fail the test, and show the value, when it is not of the expected type.
pub trait JsonExt {
    fn items(&self) -> &[Value];
    fn text(&self) -> &str;
    fn number(&self) -> f64;
    /// Returns one text field of every object in an array.
    fn texts_of(&self, field: &str) -> Vec<&str>;
    /// Returns one file's entry in the JSON of `forewarn diff`.
    fn file(&self, path: &str) -> &Value;
}

impl JsonExt for Value {
    #[track_caller]
    fn items(&self) -> &[Value] {
        match self {
            Value::Array(items) => items,
            other => panic!("{other} is not an array"),
        }
    }

    #[track_caller]
    fn text(&self) -> &str {
        match self {
            Value::String(text) => text,
            other => panic!("{other} is not a string"),
        }
    }

    #[track_caller]
    fn number(&self) -> f64 {
        match self.as_f64() {
            Some(number) => number,
            None => panic!("{self} is not a number"),
        }
    }

    #[track_caller]
    fn texts_of(&self, field: &str) -> Vec<&str> {
        self.items().iter().map(|item| item[field].text()).collect()
    }

    #[track_caller]
    fn file(&self, path: &str) -> &Value {
        let files = self["files"].items();
        match files.iter().find(|file| file["path"] == path) {
            Some(file) => file,
            None => panic!("{path} is not in {self:#}"),
        }
    }
}
