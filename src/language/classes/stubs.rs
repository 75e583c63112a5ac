//! What a language is told in order to write the skeleton of an integration test.

use crate::language::FileTree;

/// Writes tests in which one class is real, and those that come later in the order are faked.
pub trait StubWriter: Sync {
    fn skeleton(&self, step: &StubbedStep, files: &dyn FileTree) -> Skeleton;

    /// The folder in which a project would keep the skeleton of a class from this file.
    fn usual_folder(&self, path: &str) -> String;
}

/// One step of an integration order.
pub struct StubbedStep<'a> {
    pub subject: &'a ClassAddress,
    pub faked: Vec<&'a FakedMember>,
}

impl<'a> StubbedStep<'a> {
    /// The members, in one list for each class that they are used on.
    pub fn by_receiver(&self) -> Vec<Vec<&'a FakedMember>> {
        let mut faked = self.faked.clone();
        faked.sort_by_key(|member| &member.receiver);
        let lists = faked.chunk_by(|first, second| first.receiver == second.receiver);
        lists.map(Vec::from).collect()
    }
}

pub struct Skeleton {
    /// Where it goes, from the folder that the user chose.
    pub path: String,
    pub text: String,
    /// What the project must add before it can run the skeleton.
    pub missing_library: Option<&'static str>,
}

/// Says where a class or a module is, and how other code names it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct ClassAddress {
    pub path: String,
    /// The dotted name of its package or module.
    pub qualifier: String,
    /// The names of the classes around it, and then its own. A module has none, and that of an
    /// anonymous class is empty.
    pub nesting: Vec<String>,
    /// The line on which its name stands.
    pub line: u32,
}

impl ClassAddress {
    pub fn dotted_name(&self) -> String {
        let dotted = format!("{}.{}", self.qualifier, self.nesting.join("."));
        dotted.trim_matches('.').into()
    }
}

/// One thing that a stub must provide.
#[derive(Clone)]
pub struct FakedMember {
    pub kind: FakedKind,
    pub name: String,
    /// The class on which it is used.
    pub receiver: ClassAddress,
    /// The receiver, or the supertype of it that declares the member.
    pub declarer: ClassAddress,
    /// The lines in the declarer's file on which its overloads start, if it is written out there.
    pub lines: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FakedKind {
    Constructor,
    Method,
    Field,
    /// The class need only exist.
    Type,
}
