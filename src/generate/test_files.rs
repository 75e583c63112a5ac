//! Reads the tests that are on record as test files again, whole or in part.

use std::collections::BTreeMap;

use crate::domain::{Expectation, GeneratedFile, TestId};
use crate::generators;
use crate::language::generation::amplifier::Amplifier;
use crate::language::generation::{Approach, TestFile};
use crate::languages;

/// The tests of one file that are to be saved, and what each is to expect.
pub type TestChoices = BTreeMap<TestId, Expectation>;

/// Gives `None` if the file is of a language for which no tests can be generated.
pub fn as_test_file(file: &GeneratedFile) -> Option<TestFile> {
    let rules = languages::of_path(&file.path)?.generation()?;
    Some(TestFile::new(rules.test_syntax(), &file.path, &file.source))
}

/// The file with the chosen tests alone. One that cannot expect the new behaviour is left out where
/// that was chosen.
pub fn with_chosen_tests(file: &GeneratedFile, choices: &TestChoices) -> Option<TestFile> {
    let mut test_file = as_test_file(file)?;
    let Some(amplifier) = amplifier_of(file) else {
        test_file.retain_tests(|id| choices.get(id) == Some(&Expectation::OldBehaviour));
        return Some(test_file);
    };
    let mut tests = Vec::new();
    for test in &file.tests {
        match choices.get(&test.id) {
            Some(Expectation::OldBehaviour) => tests.extend(test.written.clone()),
            Some(Expectation::NewBehaviour) => tests.extend(test.written_expecting_new.clone()),
            None => {}
        }
    }
    test_file.source = amplifier.write_file(&tests);
    Some(test_file)
}

/// The choices from which [`with_chosen_tests`] makes exactly this text. There are none once a
/// person has edited it.
pub fn choices_behind(file: &GeneratedFile, text: &str) -> Option<TestChoices> {
    let saved = TestFile::new(as_test_file(file)?.syntax(), &file.path, text);
    let mut choices = TestChoices::new();
    for definition in saved.tests() {
        let test = file.tests.iter().find(|test| test.id == definition.id);
        let expecting_new = test.and_then(|test| test.written_expecting_new.as_ref());
        let expectation = match expecting_new {
            Some(written) if text.contains(&written.body) => Expectation::NewBehaviour,
            _ => Expectation::OldBehaviour,
        };
        choices.insert(definition.id, expectation);
    }
    if with_chosen_tests(file, &choices)?.source != text {
        return None;
    }
    Some(choices)
}

fn amplifier_of(file: &GeneratedFile) -> Option<&'static dyn Amplifier> {
    let rules = languages::of_path(&file.path)?.generation()?;
    match generators::find(rules, &file.generator)?.approach {
        Approach::WholeChange(amplifier) => Some(amplifier),
        Approach::EachTarget(_) => None,
    }
}
