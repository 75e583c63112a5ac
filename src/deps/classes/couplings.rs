//! Turns resolved expressions into the attribute, method and dynamic coupling between classes.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Dependency, NeedKind};
use super::nodes::GraphNodes;
use super::resolver::Resolver;
use super::used::Used;
use crate::language::classes::stubs::{FakedKind, FakedMember};
use crate::language::classes::{ClassId, ClassIndex, Meaning, ResolvedMember, Value};
use crate::syntax::wiring::{Form, NameKind, Term};

/// The dependencies of a project.
#[derive(Default)]
pub struct Couplings {
    pub dependencies: Vec<Dependency>,
    /// How many calls could not be followed, though they may lead to a class of the project.
    pub unresolved_calls: usize,
}

pub fn count(resolver: &Resolver, nodes: &GraphNodes) -> Couplings {
    let project = CouplingContext {
        resolver,
        nodes,
        subtypes: all_subtypes(&resolver.index),
        overridable_names: overridable_names(&resolver.index),
    };
    let counted_files: Vec<_> = (0..resolver.index.files.len())
        .into_par_iter()
        .map(|file| FileCounter::count(&project, file))
        .collect();

    let mut couplings = Couplings::default();
    for counted in counted_files {
        couplings.unresolved_calls += counted.unresolved_calls;
        for mut dependency in counted.dependencies.into_values() {
            measure(&mut dependency);
            couplings.dependencies.push(dependency);
        }
    }
    couplings
}

/// What the counters of all files share.
struct CouplingContext<'p, 'a> {
    resolver: &'p Resolver<'a>,
    nodes: &'p GraphNodes,
    /// Each class's subtypes, however indirect.
    subtypes: FxHashMap<ClassId, Vec<ClassId>>,
    /// The names of the methods that are called on an instance.
    overridable_names: FxHashSet<&'a str>,
}

fn all_subtypes(index: &ClassIndex) -> FxHashMap<ClassId, Vec<ClassId>> {
    let mut subtypes: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for class in index.classes() {
        for &supertype in &index.lineage(class)[1..] {
            subtypes.entry(supertype).or_default().push(class);
        }
    }
    subtypes
}

fn overridable_names<'a>(index: &ClassIndex<'a>) -> FxHashSet<&'a str> {
    index
        .classes()
        .flat_map(|class| &index.scope(class).members)
        .filter(|member| member.can_be_overridden)
        .map(|member| member.name.as_str())
        .collect()
}

/// Completes the three couplings from what is needed.
fn measure(dependency: &mut Dependency) {
    if dependency.needs.is_empty() && !dependency.inherits {
        dependency.needs_no_stub = true;
        dependency.attribute_coupling = 0.0;
        return;
    }
    let fields = dependency.needs.count(NeedKind::Field) as f64;
    let methods = dependency.needs.count(NeedKind::Method) as f64;
    dependency.attribute_coupling += fields;
    dependency.method_coupling = methods;
    dependency.dynamic_coupling = dependency.needs.count(NeedKind::Override) as f64;

    // A class that is only named, as in a cast, still needs a stub that exists.
    let is_only_named = dependency.attribute_coupling + methods == 0.0
        && dependency.needs.count(NeedKind::Type) > 0
        && !dependency.inherits;
    if is_only_named {
        dependency.attribute_coupling = 1.0;
    }
    // A stub that fakes a member exists anyway, so its name is not worth listing.
    if fields + methods > 0.0 {
        dependency.needs.remove_all(NeedKind::Type);
    }
}

/// Where one class uses another.
#[derive(Clone, Copy)]
struct UseSite {
    scope: ClassId,
    line: u32,
    is_hint: bool,
}

/// Collects the dependencies of the classes in one file.
struct FileCounter<'p, 'a> {
    project: &'p CouplingContext<'p, 'a>,
    index: &'p ClassIndex<'a>,
    file: usize,
    /// The dependencies so far, by the indices of the depending class and of the other.
    dependencies: BTreeMap<(usize, usize), Dependency>,
    unresolved_calls: usize,
}

impl<'p, 'a> FileCounter<'p, 'a> {
    fn count(project: &'p CouplingContext<'p, 'a>, file: usize) -> Self {
        let mut counter = Self {
            project,
            index: &project.resolver.index,
            file,
            dependencies: BTreeMap::new(),
            unresolved_calls: 0,
        };
        counter.count_inheritance();
        counter.count_terms();
        counter
    }

    /// A nested class's supertype does not bind the order, and counts as an attribute.
    fn count_inheritance(&mut self) {
        let index = self.index;
        for (scope, declared) in index.wiring(self.file).scopes.iter().enumerate() {
            let class = self.scope_id(scope);
            for &supertype in index.supertypes(class) {
                let Some(dependency) = self.dependency(class, supertype) else {
                    continue;
                };
                if declared.is_top_level() {
                    dependency.inherits = true;
                } else {
                    dependency.attribute_coupling += 1.0;
                }
            }
        }
    }

    fn count_terms(&mut self) {
        let resolver = self.project.resolver;
        let terms = &self.index.wiring(self.file).terms;
        for (id, term) in terms.iter().enumerate() {
            match term.form {
                Form::Name { kind, .. } | Form::Access { kind, .. } => {
                    self.count_mention(term, kind, resolver.resolve(self.file, id));
                }
                Form::Call {
                    callee,
                    argument_count,
                } => {
                    let site = UseSite {
                        scope: self.scope_id(term.scope),
                        line: terms[callee].line,
                        is_hint: term.is_hint,
                    };
                    self.count_call(site, resolver.resolve(self.file, callee), argument_count);
                }
                _ => {}
            }
        }
    }

    fn count_mention(&mut self, term: &Term, kind: NameKind, meaning: Meaning<'a>) {
        let site = UseSite {
            scope: self.scope_id(term.scope),
            line: term.line,
            is_hint: term.is_hint,
        };
        match meaning {
            Meaning::Value(Value::Class(class)) => {
                let used = Used::undeclared(FakedKind::Type, &self.index.scope(class).name, class);
                self.add_need(site, class, NeedKind::Type, &used);
                if term.is_in_signature
                    && let Some(dependency) = self.dependency(site.scope, class)
                {
                    dependency.attribute_coupling += 1.0;
                }
            }
            Meaning::Member(resolved) => {
                let member = resolved.candidates[0];
                let provider = self.provider(site.scope, &resolved);
                let (need, faked) = kinds_of_member(member.is_method());
                let used = Used::declared(faked, resolved.declarer, resolved.candidates);
                self.add_need(site, provider, need, &used);
                if member.can_be_overridden && !self.is_access_on_super(term) {
                    self.count_overrides(site, resolved.receiver, &member.name, kind);
                }
            }
            Meaning::UndeclaredMember { receiver, name } => {
                let (need, faked) = kinds_of_member(kind.is_method());
                self.add_need(
                    site,
                    receiver,
                    need,
                    &Used::undeclared(faked, name, receiver),
                );
            }
            Meaning::Value(_) | Meaning::MemberOfUnknown { .. } => {}
        }
    }

    /// A call on `super` runs exactly the method that it names, and no override.
    fn is_access_on_super(&self, term: &Term) -> bool {
        let Form::Access { owner, .. } = term.form else {
            return false;
        };
        matches!(self.index.wiring(self.file).terms[owner].form, Form::Super)
    }

    /// A call on the receiver may run the method of that name in any of its subtypes.
    fn count_overrides(&mut self, site: UseSite, receiver: ClassId, name: &'a str, kind: NameKind) {
        let Some(subtypes) = self.project.subtypes.get(&receiver) else {
            return;
        };
        for &subtype in subtypes {
            let overrides = self.index.declared_members(subtype, name, kind);
            if !overrides.is_empty() {
                let (_, faked) = kinds_of_member(overrides[0].is_method());
                let used = Used::declared(faked, subtype, overrides);
                self.add_need(site, subtype, NeedKind::Override, &used);
            }
        }
    }

    /// The class from which `user` gets a member. That is the receiver, except that a class gets
    /// what it inherits itself from the direct supertype that leads to it.
    fn provider(&self, user: ClassId, member: &ResolvedMember) -> ClassId {
        let nodes = self.project.nodes;
        let is_own_inherited = nodes.node_of(member.receiver) == nodes.node_of(user)
            && member.receiver != member.declarer;
        if is_own_inherited {
            for &supertype in self.index.supertypes(member.receiver) {
                if self.index.lineage(supertype).contains(&member.declarer) {
                    return supertype;
                }
            }
        }
        member.receiver
    }

    /// Counts a call to a constructor, or one that is lost. A method counts where it is named.
    fn count_call(&mut self, site: UseSite, callee: Meaning<'a>, argument_count: Option<usize>) {
        let rules = self.project.resolver.rules(self.file);
        let class = match callee {
            Meaning::Value(Value::Class(class)) => class,
            Meaning::Value(Value::Instance(class)) if rules.types_read_as_instances => class,
            Meaning::MemberOfUnknown { name } if self.project.overridable_names.contains(name) => {
                self.unresolved_calls += 1;
                return;
            }
            _ => return,
        };
        let kind = NameKind::Method { argument_count };
        let found = self
            .index
            .find_in_class(class, rules.constructor_name, kind);
        let constructor = match found {
            Some(Meaning::Member(resolved))
                if resolved.declarer == class || rules.inherits_constructors =>
            {
                Used::declared(
                    FakedKind::Constructor,
                    resolved.declarer,
                    resolved.candidates,
                )
            }
            _ => Used::undeclared(FakedKind::Constructor, &self.index.scope(class).name, class),
        };
        self.add_need(site, class, NeedKind::Method, &constructor);
    }

    fn add_need(&mut self, site: UseSite, provider: ClassId, kind: NeedKind, used: &Used) {
        let resolver = self.project.resolver;
        let scope = self.index.scope(provider);
        let needs_no_stub = site.is_hint || self.real_value_serves(site.scope, provider, used);
        let Some(dependency) = self.dependency(site.scope, provider) else {
            return;
        };
        if needs_no_stub {
            return;
        }
        let mut name = used.shown();
        if kind != NeedKind::Type && !scope.is_top_level() && !scope.name.is_empty() {
            name = format!("{name} in {}", scope.name);
        }
        dependency.needs.add(kind, name, site.line, || FakedMember {
            kind: used.kind,
            name: used.name.into(),
            receiver: resolver.address_of(provider),
            declarer: resolver.address_of(used.declarer),
            lines: used.lines(),
        });
    }

    /// A record, an enum or an exception is made and read as it is. Only a method with code of its
    /// own needs a fake, and so does a subtype of the user, which cannot be there before it.
    fn real_value_serves(&self, user: ClassId, provider: ClassId, used: &Used) -> bool {
        if used.kind == FakedKind::Method && !used.lines().is_empty() {
            return false;
        }
        let nodes = self.project.nodes;
        let lineage = self.index.lineage(provider);
        let is_user = |class: &ClassId| nodes.node_of(*class) == nodes.node_of(user);
        lineage
            .iter()
            .any(|class| self.index.scope(*class).is_plain_value)
            && !lineage.iter().any(is_user)
    }

    /// Finds or adds the dependency between the classes that two scopes belong to. There is none
    /// within one class, and none for a scope that belongs to no class.
    fn dependency(&mut self, from: ClassId, to: ClassId) -> Option<&mut Dependency> {
        let from = self.project.nodes.node_of(from)?;
        let to = self.project.nodes.node_of(to)?;
        if from == to {
            return None;
        }
        let dependency = self.dependencies.entry((from, to)).or_insert(Dependency {
            from,
            to,
            ..Dependency::default()
        });
        Some(dependency)
    }

    fn scope_id(&self, scope: usize) -> ClassId {
        ClassId {
            file: self.file,
            scope,
        }
    }
}

fn kinds_of_member(is_method: bool) -> (NeedKind, FakedKind) {
    if is_method {
        (NeedKind::Method, FakedKind::Method)
    } else {
        (NeedKind::Field, FakedKind::Field)
    }
}
