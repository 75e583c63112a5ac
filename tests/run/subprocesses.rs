//! Coverage of the code that tests run in other processes.

use indoc::indoc;

use crate::support::{Repo, Tool};

const PROGRAM: &str = indoc! {"
    import os

    def in_fork():
        print('forked')

    if __name__ == '__main__':
        print(os.environ['GREETING'], flush=True)
        os._exit(0)
"};

const TESTS: &str = indoc! {"
    import multiprocessing, subprocess, sys
    import greeter

    def test_program():
        assert subprocess.check_output([sys.executable, '-m', 'greeter']) == b'hello\\n'

    def test_fork():
        child = multiprocessing.get_context('fork').Process(target=greeter.in_fork)
        child.start()
        child.join()
"};

fn assert_children_are_covered(repo: &Repo) {
    // The project's own file of this name must still run in each process.
    let customization =
        "import os\nos.environ['GREETING'] = 'hello' if 'PYTEST_VERSION' in os.environ else ''\n";
    let repo = repo.with_variable("PYTHONPATH", repo.home_path("site"));
    repo.write(&repo.home_path("site/sitecustomize.py"), customization);
    repo.commit("Add tests", &[("test_greeter.py", TESTS)]);
    repo.write("greeter.py", PROGRAM);

    repo.test("").succeeded();
    assert_eq!(repo.json("diff")["patch_coverage"], 100.0);
}

#[test]
fn a_started_and_a_forked_process_count_for_coverage() {
    assert_children_are_covered(&Repo::new());
}

#[test]
#[ignore = "needs other Pythons"]
fn children_are_covered_by_either_tracer() {
    for python in [Tool::Python39, Tool::Python314] {
        let repo = Repo::new().with_variable("FOREWARN_PYTHON", python.interpreter());
        assert_children_are_covered(&repo);
    }
}
