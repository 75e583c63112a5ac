//! The LLM generator: its filters against a scripted server, and the protocol against a real one.

use serde_json::json;

use crate::support::chat::{Answer, Llama, Scripted, reply};
use crate::support::projects::{CART, PRICES};
use crate::support::{Repo, assert_has, assert_lacks};

const KEY: &str = "sk-made-up-for-tests";

fn configure(repo: &Repo, endpoint: &str, more: &str) {
    let config = format!(
        "[generate]\ngenerator = 'llm'\nendpoint = '{endpoint}'\nmodel = 'small'\napi_key = '{KEY}'\n{more}"
    );
    repo.write_user_file("config.toml", &config);
}

fn shop(answers: Vec<Answer>) -> (Repo, Scripted) {
    let (repo, server) = (Repo::python(), Scripted::start(answers));
    configure(&repo, &server.endpoint, "");
    repo.commit_edit(PRICES, "return 3", "return 4");
    // The existing tests leave light parcels out.
    repo.replace("tests/test_prices.py", "shipping(1) == 3", "True");
    repo.commit_edit(PRICES, "return 4", "return 3");
    repo.commit_edit(PRICES, "return 3", "return 2");
    (repo, server)
}

#[test]
fn only_tests_that_build_pass_and_add_coverage_are_kept() {
    let (repo, server) = shop(vec![
        (
            "429 Too Many Requests\r\nretry-after: 0",
            json!({"error": {"message": "slow down"}}),
        ),
        (
            "400 Bad Request",
            json!({"error": {"message": "Unsupported parameter", "param": "max_tokens"}}),
        ),
        reply("I am sorry, but I cannot help with that."),
        (
            "400 Bad Request",
            json!({"error": {"message": "the request exceeds the available context size"}}),
        ),
        reply(
            "```python\nimport invented\ndef test_invented():\n    assert invented.x\ndef test_heavy():\n    assert shipping(9) == 9\n\
             def test_mistaken():\n    assert shipping(1) == 0\ndef test_letter():\n    assert shipping(0) == 3\n\
             def test_twin():\n    assert shipping(2) == 3\ndef test_cut_off():\n    assert shipping(",
        ),
    ]);
    let found = repo.generate(&[]);
    assert_eq!(found.generated(), "defect !test_letter");
    for note in [
        "wrote no usable test",
        "2 tests that did not pass on the parent",
        "2 tests that added no coverage",
    ] {
        assert_has(&found.stdout, note);
    }
    let heard = server.heard.lock().unwrap();
    assert_has(&heard[0].0, "POST /v1/chat/completions");
    assert_has(&heard[0].0, &format!("authorization: Bearer {KEY}"));
    assert_eq!(
        (
            &heard[0].1["model"],
            &heard[0].1["temperature"],
            heard[2].1.get("max_tokens")
        ),
        (&json!("small"), &json!(0), None)
    );
    for part in ["def shipping(weight)", "def test_checkout()", "return 3"] {
        assert_has(&heard[0].1["messages"][0]["content"], part);
    }
}

#[test]
#[ignore = "needs Maven"]
fn java_tests_that_stop_compiling_are_dropped_one_by_one() {
    let server = Scripted::start(vec![reply(
        "```java\nimport made.up.Thing;\npublic class CartTest {\n  @Test public void invented() { Cart.wrap(1); }\n\
         @Test public void heavy() { assertEquals(9, Cart.shipping(9)); }\n  @Test public void large() {\n    assertEquals(190, Cart.discount(200));\n  }\n}\n```",
    )]);
    let repo = Repo::maven();
    repo.commit_edit("pom.xml", "<module>app</module>", "");
    configure(&repo, &server.endpoint, "budget = '10m'\n");
    repo.replace(CART, "total - 10", "total - 20");
    repo.replace(
        "core/src/test/java/shop/CartTest.java",
        "shipping",
        "postage",
    );
    repo.commit_edit(CART, "shipping", "postage");
    let found = repo.generate(&[]);
    assert_eq!(found.generated(), "defect !large");
    assert_has(&found.stdout, "dropped 1 test that did not build");
    assert_has(&found.stdout, "dropped 1 test that no longer built");
    assert_has(
        &found.json()["tests"][0]["new"],
        "expected:<190> but was:<180>",
    );
}

#[test]
fn failures_are_named_and_the_key_never_shows() {
    let failure = |answer, more| {
        let (repo, server) = shop(vec![answer]);
        configure(&repo, &server.endpoint, more);
        let failed = repo.generate(&[]);
        assert_lacks(&format!("{failed:?}"), KEY);
        failed
    };
    failure(
        (
            "404 Not Found",
            json!({"error": format!("no model for {KEY}")}),
        ),
        "",
    )
    .assert_fails(3, "no model for [key]");
    failure(("429 Too Many Requests\r\nretry-after: 0", json!({})), "")
        .assert_fails(3, "429 Too Many Requests");
    failure(("200 OK", json!("<html>")), "").assert_fails(3, "sent no chat completion");
    failure(("", json!({})), "timeout = '1s'").assert_fails(3, "did not answer within 1s");
    failure(reply(""), &format!("apikey = '{KEY}'")).assert_fails(2, "unknown field `apikey`");
}

#[test]
fn a_repository_cannot_choose_the_endpoint() {
    let (repo, server) = shop(vec![reply("")]);
    repo.write_user_file("config.toml", "");
    repo.write(
        ".forewarn.toml",
        format!("[generate]\nendpoint = '{}'\n", server.endpoint),
    );
    repo.generate(&["--generator", "llm"])
        .assert_fails(2, "needs generate.endpoint");
    assert!(server.heard.lock().unwrap().is_empty());
}

/// So small a model seldom writes a test worth keeping, so any verdict will do.
#[test]
#[ignore = "needs llama.cpp"]
fn a_real_llama_server_is_understood() {
    let (llama, (repo, _)) = (Llama::start(KEY), shop(vec![reply("")]));
    configure(
        &repo,
        &llama.endpoint,
        "budget = '10m'\ntimeout = '5m'\nreply_tokens = 40\n",
    );
    repo.with_variable("FOREWARN_API_KEY", "another")
        .generate(&[])
        .assert_fails(3, "401 Unauthorized");
    let answered = repo.generate(&[]);
    assert_eq!(
        answered.generated().split(' ').next(),
        repo.score("HEAD")["test_result"].as_str()
    );
    assert_lacks(&answered.stdout, "127.0.0.1");
}
