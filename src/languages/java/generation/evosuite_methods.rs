//! Names a target's methods as EvoSuite wants them, by asking `javap` for their descriptors.

use std::path::{Path, PathBuf};

use crate::language::generation::Target;
use crate::process;

/// Lists the changed methods by name and descriptor, with colons between them. Gives `None` if
/// EvoSuite cannot be told, as for a method of an inner class. It then aims at the whole class.
pub fn method_list(java: &Path, target: &Target, class_file: &Path) -> Option<String> {
    let mut wanted = Vec::new();
    for method in &target.methods {
        let is_in_outermost_class = method.name_without_parameters().matches('.').count() == 1;
        if !is_in_outermost_class {
            return None;
        }
        wanted.push(method.simple_name());
    }
    let mut javap = process::command(find_javap(java)?);
    let output = javap.args(["-p", "-s"]).arg(class_file).output().ok()?;
    let listing = String::from_utf8_lossy(&output.stdout);

    let methods = methods_in_listing(&listing, &wanted, target.simple_name());
    if methods.is_empty() {
        return None;
    }
    Some(methods.join(":"))
}

/// In JDK 8, `java` may be that of the runtime inside the JDK, which has no `javap` beside it.
fn find_javap(java: &Path) -> Option<PathBuf> {
    java.ancestors()
        .map(|folder| folder.join("bin/javap"))
        .find(|javap| javap.is_file())
}

/// In javap's listing, each declaration is followed by a line with its descriptor.
fn methods_in_listing(listing: &str, wanted: &[&str], class: &str) -> Vec<String> {
    let mut methods = Vec::new();
    for (line, next_line) in listing.lines().zip(listing.lines().skip(1)) {
        if let Some(name) = declared_method(line)
            && wanted.contains(&name)
            && let Some(descriptor) = next_line.trim().strip_prefix("descriptor: ")
        {
            let jvm_name = if name == class { "<init>" } else { name };
            methods.push(format!("{jvm_name}{descriptor}"));
        }
    }
    methods
}

/// The name in a line such as `public int total(int);` or `public shop.Cart();`.
fn declared_method(line: &str) -> Option<&str> {
    let (before_parameters, _) = line.split_once('(')?;
    before_parameters.rsplit([' ', '.']).next()
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    #[test]
    fn constructors_and_overloads_are_named_as_the_jvm_names_them() {
        let listing = indoc! {"
            public class shop.Cart {
              public shop.Cart();
                descriptor: ()V
              public int total(int);
                descriptor: (I)I
              public long total(long);
                descriptor: (J)J
              public void clear();
                descriptor: ()V
            }
        "};
        let methods = super::methods_in_listing(listing, &["Cart", "total"], "Cart");
        assert_eq!(methods, ["<init>()V", "total(I)I", "total(J)J"]);
    }
}
