//! Parsers for the flags that name a runner or a generator, whose values come from their lists.

use std::collections::HashSet;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::domain::text::list_with_or;
use crate::generators;
use crate::language::runner::Runner;
use crate::languages;

pub fn runner() -> impl TypedValueParser<Value = &'static dyn Runner> {
    let values = languages::runners().map(|runner| match runner.description() {
        Some(description) => PossibleValue::new(runner.name()).help(description),
        None => PossibleValue::new(runner.name()),
    });
    PossibleValuesParser::new(values)
        .map(|name| languages::runner_named(&name).expect("the name came from the list"))
}

/// The name may be typed in any letter case, and is given in that of the list.
pub fn generator() -> impl TypedValueParser<Value = String> {
    let mut names = HashSet::new();
    let values = generators::all()
        .filter(move |generator| names.insert(generator.name))
        .map(|generator| PossibleValue::new(generator.name).help(generator.description));
    PossibleValuesParser::new(values).map(|name| name.to_lowercase())
}

/// The help for `--generator`, which names each language's first generator.
pub fn generator_help() -> String {
    let all_rules = languages::ALL.iter().filter_map(|it| it.generation());
    let mut defaults: Vec<_> = all_rules
        .filter_map(|it| Some(it.generators().first()?.name))
        .collect();
    defaults.dedup();
    format!("[default: {}, or as configured]", list_with_or(&defaults))
}

/// The help for the arguments after `--`.
pub fn runner_arguments_help() -> String {
    let titles: Vec<_> = languages::runners().map(|runner| runner.title()).collect();
    format!("Passed on to {}", list_with_or(&titles))
}
