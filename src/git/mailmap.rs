//! Gives one identity to a person who committed under several.

use super::commit::Person;

/// The rules of a `.mailmap` file.
///
/// Git ignores letter case and libgit2 does not, so everything goes in, and comes out, in lower
/// case.
pub struct Mailmap {
    rules: Option<git2::Mailmap>,
}

impl Mailmap {
    /// As in git, lines that do not parse are passed over.
    pub fn parse(text: &str) -> Self {
        if text.is_empty() {
            return Self { rules: None };
        }
        Self {
            rules: git2::Mailmap::from_buffer(&text.to_lowercase()).ok(),
        }
    }

    /// The person's canonical name and address.
    pub fn resolve(&self, person: &Person) -> Person {
        self.apply_rules(person).unwrap_or_else(|| person.clone())
    }

    /// Returns `None` if there are no rules, or if libgit2 refuses the name or the address.
    fn apply_rules(&self, person: &Person) -> Option<Person> {
        let rules = self.rules.as_ref()?;
        let name = person.name.to_lowercase();
        let email = person.email.to_lowercase();
        let written = git2::Signature::new(&name, &email, &git2::Time::new(0, 0)).ok()?;
        let canonical = rules.resolve_signature(&written).ok()?;
        Some(Person {
            name: String::from_utf8_lossy(canonical.name_bytes()).into_owned(),
            email: String::from_utf8_lossy(canonical.email_bytes()).into_owned(),
        })
    }
}
