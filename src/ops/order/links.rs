//! How each test is tied to the change.

use rayon::prelude::*;

use super::affected::Impact;
use super::inventory::{Inventory, Listed};
use crate::domain::Role;
use crate::languages::role_of;
use crate::syntax::name_hash;
use crate::test_order::{Candidate, Link};

pub fn candidates(inventory: &Inventory, listed: &[Listed], impact: &Impact) -> Vec<Candidate> {
    let changed: Vec<_> = impact
        .diffs
        .iter()
        .filter_map(|diff| Some((inventory.place(&diff.path)?, diff)))
        .collect();
    let distances = inventory
        .graph
        .distances_to(changed.iter().map(|(file, _)| *file));
    let methods = changed.iter().flat_map(|(file, diff)| {
        diff.methods
            .iter()
            .filter(|method| method.kind.is_new_code())
            .map(move |method| (*file, method))
    });
    let (mut edited, mut names) = (
        rustc_hash::FxHashSet::default(),
        rustc_hash::FxHashMap::default(),
    );
    for (file, method) in methods {
        let name = method.name.split('(').next().unwrap_or_default();
        edited.insert((file, name.to_owned()));
        // A constructor is called by its class's name.
        let called = name
            .trim_end_matches(".__init__")
            .rsplit('.')
            .next()
            .unwrap_or_default();
        names.extend(
            (role_of(&inventory.files[file].0) == Role::Code)
                .then(|| (name_hash(called.as_bytes()), name)),
        );
    }

    let candidate = |(index, test): (usize, &Listed)| {
        let (mut links, distance) = (Vec::new(), test.file.and_then(|file| distances[file]));
        if let Some((file, definition)) = test
            .file
            .zip(test.definition)
            .filter(|_| distance.is_some())
        {
            links.extend(
                edited
                    .contains(&(
                        file,
                        definition.name.replace("::", ".").replace(['$', '#'], "."),
                    ))
                    .then_some(Link::Edited),
            );
            links.extend(
                definition
                    .mentions
                    .iter()
                    .find_map(|name| names.get(name))
                    .map(|name| Link::Names((*name).into())),
            );
        }
        links.extend(
            distance
                .filter(|_| !links.contains(&Link::Edited))
                .map(|(distance, file)| Link::Imports(distance, inventory.files[file].0.clone())),
        );
        match impact.coverage_link(index) {
            Some(Link::Misses) => links = vec![Link::Misses],
            covers => drop(links.splice(0..0, covers)),
        }
        Candidate {
            links,
            ..Candidate::new(test.id.clone(), test.id.without_parameters().into())
        }
    };
    listed.par_iter().enumerate().map(candidate).collect()
}
