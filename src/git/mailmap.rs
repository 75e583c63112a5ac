//! One identity for a person who committed under several.

use super::Person;

pub struct Mailmap(Option<git2::Mailmap>);

impl Mailmap {
    /// As in git, lines that do not parse are passed over. Git ignores letter case and libgit2 does
    /// not, so everything goes in, and comes out, in lower case.
    pub fn parse(text: &str) -> Self {
        Self(
            (!text.is_empty())
                .then(|| git2::Mailmap::from_buffer(&text.to_lowercase()).ok())
                .flatten(),
        )
    }

    pub fn resolve(&self, person: &Person) -> Person {
        let mapped = || {
            let mailmap = self.0.as_ref()?;
            let written = git2::Signature::new(
                &person.name.to_lowercase(),
                &person.email.to_lowercase(),
                &git2::Time::new(0, 0),
            )
            .ok()?;
            let real = mailmap.resolve_signature(&written).ok()?;
            let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
            Some(Person {
                name: text(real.name_bytes()),
                email: text(real.email_bytes()),
            })
        };
        mapped().unwrap_or_else(|| person.clone())
    }
}
