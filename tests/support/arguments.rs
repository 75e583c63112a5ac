//! The two ways to write the arguments of a command.

/// The arguments of a command: either one string, which is split into words as a shell would
/// split it, or a list whose items are passed as they are.
pub trait Arguments {
    fn words(&self) -> Vec<String>;

    /// Returns these arguments behind the given ones.
    fn after(&self, first: &str) -> Vec<String> {
        let mut words = first.words();
        words.extend(self.words());
        words
    }
}

impl Arguments for str {
    fn words(&self) -> Vec<String> {
        shlex::split(self).expect("the quotes are balanced")
    }
}

impl Arguments for String {
    fn words(&self) -> Vec<String> {
        self.as_str().words()
    }
}

impl Arguments for [&str] {
    fn words(&self) -> Vec<String> {
        self.iter().map(ToString::to_string).collect()
    }
}

impl<const LENGTH: usize> Arguments for [&str; LENGTH] {
    fn words(&self) -> Vec<String> {
        self.as_slice().words()
    }
}

impl<Word: ToString> Arguments for Vec<Word> {
    fn words(&self) -> Vec<String> {
        self.iter().map(ToString::to_string).collect()
    }
}

impl<Inner: Arguments + ?Sized> Arguments for &Inner {
    fn words(&self) -> Vec<String> {
        Inner::words(self)
    }
}
