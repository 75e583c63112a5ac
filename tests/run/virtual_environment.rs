//! A virtual environment of the project's own, made without installing anything.

use std::fs;
use std::path::Path;

use crate::support::Repo;

/// Makes `.venv` with links to the packages of the tests' own Python, and returns its folder of
/// packages. It leaves out each package whose name holds one of the given words.
pub fn create_without(repo: &Repo, left_out: &[&str]) -> String {
    let created = repo.exec("python3", "-m venv --without-pip .venv");
    created.succeeded();
    let new_python = repo.path.join(".venv/bin/python");
    let packages = package_folder(repo, new_python.to_str().unwrap());
    for entry in fs::read_dir(package_folder(repo, "python3")).unwrap() {
        let entry = entry.unwrap();
        let name = entry.file_name().into_string().unwrap();
        if !left_out.iter().any(|word| name.contains(word)) {
            std::os::unix::fs::symlink(entry.path(), Path::new(&packages).join(name)).unwrap();
        }
    }
    packages
}

fn package_folder(repo: &Repo, python: &str) -> String {
    let script = "import site; print(site.getsitepackages()[0])";
    let output = repo.exec(python, ["-c", script]).succeeded();
    output.stdout.trim().to_owned()
}
