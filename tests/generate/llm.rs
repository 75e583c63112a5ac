//! The LLM generator: its filters against a scripted server, and the protocol against a real one.

use indoc::{formatdoc, indoc};
use serde_json::json;

use crate::support::chat::{Answer, LlamaServer, ScriptedServer};
use crate::support::projects::{CART, CART_TESTS, PRICE_TESTS, PRICES};
use crate::support::{Output, Repo, assert_has, assert_lacks};

const KEY: &str = "sk-made-up-for-tests";

fn use_endpoint(repo: &Repo, endpoint: &str, more_settings: &str) {
    let config = formatdoc! {"
        [generate]
        generator = 'llm'
        endpoint = '{endpoint}'
        model = 'small'
        api_key = '{KEY}'
        {more_settings}
    "};
    repo.write_user_file("config.toml", &config);
}

/// Makes the Python shop. Its last commit changes the price of light parcels, which no test covers.
fn shop_with_untested_change() -> Repo {
    let repo = Repo::python();
    repo.commit_edit(PRICE_TESTS, "shipping(1) == 3", "True");
    repo.commit_edit(PRICES, "return 3", "return 2");
    repo
}

#[test]
fn only_tests_that_build_pass_and_add_coverage_are_kept() {
    let unsupported = json!({"message": "Unsupported parameter", "param": "max_tokens"});
    let too_long = json!({"message": "the request exceeds the available context size"});
    let cut_off_reply = indoc! {"
        ```python
        import invented
        def test_invented():
            assert invented.x
        def test_heavy():
            assert shipping(9) == 9
        def test_mistaken():
            assert shipping(1) == 0
        def test_letter():
            assert shipping(0) == 3
        def test_twin():
            assert shipping(2) == 3
        def test_cut_off():
            assert shipping("
    };
    let server = ScriptedServer::start(vec![
        Answer::RateLimit(json!({"error": {"message": "slow down"}})),
        Answer::Status("400 Bad Request", json!({"error": unsupported})),
        Answer::Reply("I am sorry, but I cannot help with that."),
        Answer::Status("400 Bad Request", json!({"error": too_long})),
        Answer::Reply(cut_off_reply),
    ]);
    let repo = shop_with_untested_change();
    use_endpoint(&repo, &server.endpoint, "");

    let found = repo.generate("");
    assert_eq!(found.generated(), "defect !test_letter");
    assert_has(&found.stdout, "wrote no usable test");
    assert_has(&found.stdout, "2 tests that did not pass on the parent");
    assert_has(&found.stdout, "2 tests that added no coverage");

    let requests = server.requests();
    let first = &requests[0];
    assert_has(&first.head, "POST /v1/chat/completions");
    assert_has(&first.head, &format!("authorization: Bearer {KEY}"));
    assert_eq!(first.body["model"], "small");
    assert_eq!(first.body["temperature"], 0);
    for part in ["def shipping(weight)", "def test_checkout()", "return 3"] {
        assert_has(&first.body["messages"][0]["content"], part);
    }
    // The second answer refused this parameter.
    assert_eq!(requests[2].body.get("max_tokens"), None);
    assert_eq!(requests[2].body["max_completion_tokens"], 1500);
}

#[test]
#[ignore = "needs Maven"]
fn java_tests_that_stop_compiling_are_dropped_one_by_one() {
    let server = ScriptedServer::start(vec![Answer::Reply(indoc! {"
        ```java
        import made.up.Thing;
        public class CartTest {
          @Test public void invented() { Cart.wrap(1); }
          @Test public void heavy() { assertEquals(9, Cart.shipping(9)); }
          @Test public void large() {
            assertEquals(190, Cart.discount(200));
          }
        }
        ```
    "})]);
    let repo = Repo::maven();
    use_endpoint(&repo, &server.endpoint, "budget = '10m'");
    repo.commit_edit("pom.xml", "<module>app</module>", "");
    repo.replace(CART, "total - 10", "total - 20");
    repo.replace(CART_TESTS, "shipping", "postage");
    repo.commit_edit(CART, "shipping", "postage");

    let found = repo.generate("");
    assert_eq!(found.generated(), "defect !large");
    assert_has(&found.stdout, "dropped 1 test that did not build");
    assert_has(&found.stdout, "dropped 1 test that no longer built");
    let new_behaviour = &found.json()["tests"][0]["new"];
    assert_has(new_behaviour, "expected:<190> but was:<180>");
}

/// Generates with a server that always gives this answer, and asserts that the key is not printed.
#[track_caller]
fn generate_against(answer: Answer, more_settings: &str) -> Output {
    let server = ScriptedServer::start(vec![answer]);
    let repo = shop_with_untested_change();
    use_endpoint(&repo, &server.endpoint, more_settings);
    let output = repo.generate("");
    assert_lacks(&output.both_streams(), KEY);
    output
}

#[test]
fn the_servers_error_is_shown_without_the_key() {
    let error = json!({"error": format!("no model for {KEY}")});
    let failed = generate_against(Answer::Status("404 Not Found", error), "");
    failed.assert_fails(3, "no model for [key]");
}

#[test]
fn a_reply_that_is_all_reasoning_names_the_limit() {
    let choice = json!({"message": {"content": ""}, "finish_reason": "length"});
    let failed = generate_against(Answer::Status("200 OK", json!({"choices": [choice]})), "");
    failed.assert_fails(3, "generate.reply_tokens");
}

#[test]
fn a_lasting_rate_limit_is_named() {
    let failed = generate_against(Answer::RateLimit(json!({})), "");
    failed.assert_fails(3, "429 Too Many Requests");
}

#[test]
fn an_answer_that_is_no_chat_completion_is_named() {
    let failed = generate_against(Answer::Status("200 OK", json!("<html>")), "");
    failed.assert_fails(3, "sent no chat completion");
}

#[test]
fn a_silent_server_is_given_up_at_the_timeout() {
    let failed = generate_against(Answer::Silence, "timeout = '1s'");
    failed.assert_fails(3, "did not answer within 1s");
}

#[test]
fn a_misspelt_setting_is_named_without_the_key() {
    let failed = generate_against(Answer::Reply(""), &format!("apikey = '{KEY}'"));
    failed.assert_fails(2, "unknown field `apikey`");
}

#[test]
fn a_repository_cannot_choose_the_endpoint() {
    let server = ScriptedServer::start(vec![Answer::Reply("")]);
    let repo = shop_with_untested_change();
    let config = format!("generate.endpoint = '{}'", server.endpoint);
    repo.write(".forewarn.toml", config);
    repo.generate("--generator llm")
        .assert_fails(2, "needs generate.endpoint");
    assert!(server.requests().is_empty());
}

#[test]
#[ignore = "needs llama.cpp"]
fn a_real_llama_server_is_understood() {
    let patient_settings = indoc! {"
        budget = '10m'
        timeout = '5m'
        reply_tokens = 40
    "};
    let server = LlamaServer::start(KEY);
    let repo = shop_with_untested_change();
    use_endpoint(&repo, &server.endpoint, patient_settings);
    repo.with_variable("FOREWARN_API_KEY", "another")
        .generate("")
        .assert_fails(3, "401 Unauthorized");

    // So small a model seldom writes a test worth keeping, so any verdict will do.
    let answered = repo.generate("");
    assert_eq!(
        answered.generated().split(' ').next(),
        repo.score("HEAD")["test_result"].as_str()
    );
    // No note complains of the server.
    assert_lacks(&answered.stdout, "127.0.0.1");
}
