//! The classes of a project, with their members, nested classes and supertypes.

use rustc_hash::FxHashMap;

use super::meaning::{ClassId, Meaning, ResolvedMember};
use crate::syntax::wiring::{Member, NameKind, Scope, Wiring};

/// A source file whose declarations and expressions have been read.
pub struct WiredFile {
    pub path: String,
    pub wiring: Wiring,
}

/// Finds what a class declares or inherits. That works alike in every language.
pub struct ClassIndex<'a> {
    pub files: &'a [WiredFile],
    /// The direct supertypes that lie in the project, for each class whose own are resolved.
    supertypes: FxHashMap<ClassId, Vec<ClassId>>,
    /// Each class, by the scope around it and its name.
    nested_classes: FxHashMap<(ClassId, &'a str), ClassId>,
    /// The members, by their scope and name.
    members: FxHashMap<(ClassId, &'a str), Vec<&'a Member>>,
}

impl<'a> ClassIndex<'a> {
    /// No class has supertypes yet. Resolving their names takes an index, so they are set later.
    pub fn new(files: &'a [WiredFile]) -> Self {
        let mut index = Self {
            files,
            supertypes: FxHashMap::default(),
            nested_classes: FxHashMap::default(),
            members: FxHashMap::default(),
        };
        for class in index.classes() {
            let scope = index.scope(class);
            if !class.is_file() {
                let outer = index.outer(class);
                index.nested_classes.insert((outer, &scope.name), class);
            }
            for member in &scope.members {
                let namesakes = index.members.entry((class, &member.name)).or_default();
                namesakes.push(member);
            }
        }
        index
    }

    /// Every scope of every file, each after the one around it.
    pub fn classes(&self) -> impl Iterator<Item = ClassId> + use<'a> {
        self.files.iter().enumerate().flat_map(|(file, wired)| {
            (0..wired.wiring.scopes.len()).map(move |scope| ClassId { file, scope })
        })
    }

    pub fn wiring(&self, file: usize) -> &'a Wiring {
        &self.files[file].wiring
    }

    pub fn scope(&self, class: ClassId) -> &'a Scope {
        &self.wiring(class.file).scopes[class.scope]
    }

    /// The class or the file in which the class is declared.
    pub fn outer(&self, class: ClassId) -> ClassId {
        ClassId {
            file: class.file,
            scope: self.scope(class).outer,
        }
    }

    pub fn set_supertypes(&mut self, class: ClassId, supertypes: Vec<ClassId>) {
        self.supertypes.insert(class, supertypes);
    }

    /// This is false until [`Self::set_supertypes`] has been called for the class.
    pub fn has_resolved_supertypes(&self, class: ClassId) -> bool {
        self.supertypes.contains_key(&class)
    }

    /// The class's direct supertypes, apart from those outside the project.
    pub fn supertypes(&self, class: ClassId) -> &[ClassId] {
        match self.supertypes.get(&class) {
            Some(supertypes) => supertypes,
            None => &[],
        }
    }

    /// The class, and then all its supertypes, nearest first.
    pub fn lineage(&self, class: ClassId) -> Vec<ClassId> {
        let mut lineage = vec![class];
        let mut next = 0;
        while let Some(&subtype) = lineage.get(next) {
            for supertype in self.supertypes(subtype) {
                if !lineage.contains(supertype) {
                    lineage.push(*supertype);
                }
            }
            next += 1;
        }
        lineage
    }

    /// The members of that name and kind that the class itself declares.
    pub fn declared_members(
        &self,
        class: ClassId,
        name: &'a str,
        kind: NameKind,
    ) -> Vec<&'a Member> {
        let Some(namesakes) = self.members.get(&(class, name)) else {
            return Vec::new();
        };
        namesakes
            .iter()
            .copied()
            .filter(|member| is_of_kind(member, kind))
            .collect()
    }

    /// Finds a member or a nested class, whether the class declares it or inherits it.
    pub fn find_in_class(
        &self,
        class: ClassId,
        name: &'a str,
        kind: NameKind,
    ) -> Option<Meaning<'a>> {
        for declarer in self.lineage(class) {
            let candidates = self.declared_members(declarer, name, kind);
            if !candidates.is_empty() {
                return Some(Meaning::Member(ResolvedMember {
                    receiver: class,
                    declarer,
                    candidates,
                }));
            }
            if !kind.is_method()
                && let Some(&nested) = self.nested_classes.get(&(declarer, name))
            {
                return Some(Meaning::class(nested));
            }
        }
        None
    }
}

fn is_of_kind(member: &Member, kind: NameKind) -> bool {
    match kind {
        NameKind::Any => true,
        NameKind::Type | NameKind::Supertype => false,
        NameKind::Value => !member.is_method(),
        NameKind::Method { argument_count } => match &member.argument_counts {
            Some(accepted) => argument_count.is_none_or(|count| accepted.contains(&count)),
            None => false,
        },
    }
}
