//! The commands that read source and reports, and run none of the project's code.

use super::fixtures::{java_shop, python_shop};
use super::transcript::Transcript;

#[test]
fn diff() {
    let repo = java_shop();
    let mut transcript = Transcript::new(&repo);
    transcript.run("diff");
    transcript.run("diff --fail-under 10");
    let measured =
        "diff --coverage ../inputs/jacoco.xml --base-coverage ../inputs/cobertura-before.xml";
    transcript.run_as_text_and_json(measured);
    transcript.run(&format!("{measured} --format markdown --fail-under 90"));
    repo.git("mv pom.xml parent.xml");
    repo.git("rm src/main/java/shop/Priced.java");
    repo.write("src/main/java/shop/Broken.java", "class Broken { void (");
    transcript.run_as_text_and_json("diff HEAD");
    transcript.assert_matches("diff");
}

#[test]
fn import() {
    let repo = java_shop();
    let mut transcript = Transcript::new(&repo);
    transcript.run("import ../inputs/cobertura-before.xml --commit main");
    transcript.run_as_text_and_json(
        "import ../inputs/junit.xml ../inputs/jacoco.xml ../inputs/lcov.info",
    );
    transcript.run("diff");
    transcript.run("import ../inputs/truth.json");
    transcript.assert_matches("import");
}

#[test]
fn order_tests() {
    let repo = java_shop();
    let mut transcript = Transcript::new(&repo);
    transcript.run("order tests");
    transcript.run("import ../inputs/junit.xml");
    transcript.run_as_text_and_json("order tests");
    transcript.run("order tests --format csv --objective time");
    transcript.run("order tests --affected --for maven");
    transcript.run("order tests --for gradle -n 2");
    transcript.assert_matches("order_tests");
}

#[test]
fn manual_plan() {
    let repo = java_shop();
    let mut transcript = Transcript::new(&repo);
    transcript.run("order tests --plan ../inputs/plan.csv");
    transcript.run_as_text_and_json("import ../inputs/manual-results.csv");
    transcript.run_as_text_and_json("order tests --plan ../inputs/plan.csv");
    transcript.run("order tests --plan ../inputs/plan.csv --format csv");
    transcript.assert_matches("manual_plan");
}

#[test]
fn order_java_classes() {
    let repo = java_shop();
    let mut transcript = Transcript::new(&repo);
    transcript.run_as_text_and_json("order classes");
    transcript.run("order classes --static --export-graph ../graph.dot");
    transcript.show_file("../graph.dot", 40);
    transcript.run("order classes --changed --export-graph ../graph.json");
    transcript.show_file("../graph.json", 200);
    transcript.run("order classes --graph ../graph.json");
    transcript.assert_matches("order_java_classes");
}

#[test]
fn python_source() {
    let repo = python_shop();
    let mut transcript = Transcript::new(&repo);
    transcript.run_as_text_and_json("order classes");
    transcript.run("order tests");
    transcript.run("order tests --for pytest");
    transcript.run("diff");
    transcript.run("risk");
    transcript.assert_matches("python_source");
}

#[test]
fn backtests_on_data_sets() {
    let repo = java_shop();
    let mut transcript = Transcript::new(&repo);
    transcript.run_as_text_and_json("eval tests ../inputs/test-history --out ../orders.jsonl");
    transcript.show_file("../orders.jsonl", 12);
    transcript.run("eval tests ../inputs/test-history --model logistic");
    transcript.run("eval tests ../inputs/test-history --model knn --objective time");
    let eval_triage = "eval triage ../inputs/triage-case.json --out ../rankings.jsonl";
    transcript.run_as_text_and_json(eval_triage);
    transcript.show_file("../rankings.jsonl", 1);
    for technique in ["ochiai", "coverage-change", "ochiai+cove+cc"] {
        transcript.run(&format!("{eval_triage} --technique {technique}"));
        transcript.show_file("../rankings.jsonl", 1);
    }
    transcript.assert_matches("backtests");
}
