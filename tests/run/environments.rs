//! Finding the environment that a project's own tool made, and speaking that tool's language.

use super::virtual_environment;
use crate::support::{JsonExt, Repo, assert_has, assert_lacks};

/// Prints the name that Poetry gives to the environment of the current folder.
const POETRY_NAME: &str = "import base64, hashlib, os
digest = hashlib.sha256(os.path.realpath('.').encode()).digest()
print('shop-' + base64.urlsafe_b64encode(digest).decode()[:8] + '-py3.12')";

fn make_environment(repo: &Repo, folder: &str) {
    repo.exec("python3", ["-m", "venv", "--without-pip", folder])
        .succeeded();
}

fn found_python(repo: &Repo) -> String {
    repo.json("doctor")["python"]["found"].text().to_owned()
}

#[test]
fn poetry_and_conda_environments_are_found_outside_the_project() {
    let repo = Repo::python();
    let conda = repo.home_path("conda/envs/shop");
    make_environment(&repo, &conda);
    repo.write(&format!("{conda}/conda-meta/history"), "");
    repo.write(&repo.home_path(".conda/environments.txt"), &conda);
    repo.write("environment.yml", "name: 'shop'  # for the tests\n");
    assert_eq!(found_python(&repo), format!("{conda}/bin/python"));
    repo.test("").assert_fails(3, "conda install --prefix");

    let name = repo.exec("python3", ["-c", POETRY_NAME]).stdout;
    let poetry = repo.home_path(&format!("poetry/virtualenvs/{}", name.trim()));
    make_environment(&repo, &poetry);
    repo.commit("Use Poetry", &[("pyproject.toml", ""), ("poetry.lock", "")]);
    let repo = repo.with_variable("POETRY_CACHE_DIR", repo.home_path("poetry"));
    assert_eq!(found_python(&repo), format!("{poetry}/bin/python"));
    repo.test("")
        .assert_fails(3, "poetry add --group dev pytest");
}

#[test]
fn doctor_speaks_only_of_what_the_project_needs() {
    let repo = Repo::python();
    repo.write("uv.lock", "");
    virtual_environment::create_without(&repo, &["pytest"]);
    let text = repo.ok("doctor");
    assert_has(&text, "uv add --dev pytest");
    assert_has(&text, "it would run the tests");
    assert_lacks(&text, "Maven");
    assert_eq!(repo.json("doctor")["maven"]["needed"], false);
}

#[test]
fn a_configured_command_finds_the_programs_of_the_environment() {
    let repo = Repo::python();
    virtual_environment::create_without(&repo, &[]);
    let script = "#!/bin/sh\nPYTHONPATH=src python -m pytest --junitxml=report.xml\n";
    repo.write_script(".venv/bin/run-the-tests", script);
    repo.write(".forewarn.toml", "test.command = 'run-the-tests'");
    assert_eq!(repo.test("").succeeded().outcomes().len(), 3);
}
