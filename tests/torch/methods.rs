//! The neural methods, on the CPU, with the real models.

use indoc::indoc;
use serde_json::{Value, json};

use crate::snapshots::transcript::Transcript;
use crate::support::{JsonExt, Repo, Tool, assert_has, cache_path};

const SENTENCE_MODELS: [&str; 3] = [
    "all-MiniLM-L6-v2",
    "all-mpnet-base-v2",
    "paraphrase-multilingual-MiniLM-L12-v2",
];

/// This prints the embeddings of `texts.json` by each model that its arguments name. It also saves
/// the first model in the folder `local`.
const REFERENCE_EMBEDDER: &str = indoc! {"
    import json, sys
    from sentence_transformers import SentenceTransformer

    models = {name: SentenceTransformer(name, device='cpu') for name in sys.argv[1:]}
    models['local'] = models[sys.argv[1]]
    models['local'].save('local')
    texts = json.load(open('texts.json'))
    print(json.dumps({
        name: model.encode(texts, normalize_embeddings=True).tolist()
        for name, model in models.items()
    }))
"};

/// Adds the worker, the user's way to the model hub, and a cache of models that outlives the test.
fn with_worker_and_hub(repo: &Repo) -> Repo {
    let mut repo = repo.with_tool(Tool::Worker);
    for (name, value) in std::env::vars() {
        let is_for_the_hub = ["HF_", "SSL_CERT", "HTTPS_PROXY"]
            .iter()
            .any(|prefix| name.to_uppercase().starts_with(prefix));
        if is_for_the_hub {
            repo = repo.with_variable(&name, value);
        }
    }
    repo.with_variable("HF_HOME", cache_path("hub"))
}

fn embed_command(model: &str) -> String {
    format!("eval embed texts.json --sentence-model {model}")
}

/// Asserts that two lists of unit vectors, one for each text, point the same ways.
fn assert_same_embeddings(ours: &Value, reference: &Value, texts: &[&str], model: &str) {
    assert_eq!(ours.items().len(), texts.len());
    for (index, text) in texts.iter().enumerate() {
        let ours = ours[index].items();
        let theirs = reference[index].items();
        assert_eq!(ours.len(), theirs.len());
        let pairs = ours.iter().zip(theirs);
        let cosine: f64 = pairs.map(|(x, y)| x.number() * y.number()).sum();
        assert!(cosine > 0.9999, "{model}: {cosine} on {text}");
    }
}

#[test]
#[ignore = "needs libtorch"]
fn embeddings_equal_those_of_sentence_transformers_and_a_bad_model_is_named() {
    let too_long = "The parser drops a trailing comma, again and again. ".repeat(90);
    let texts = [
        "",
        " Fix the login page\n",
        "Die Größe ändern, ﬁn",
        "カメラを開いて写真を拡大する 📷",
        "Исправить вход",
        &too_long,
    ];
    let folder = with_worker_and_hub(&Repo::folder());
    folder.write("texts.json", json!(texts).to_string());
    // Ours come first, so that on a fresh machine it is the worker that downloads the models.
    let ours = SENTENCE_MODELS.map(|model| folder.json(embed_command(model)));

    let python = Tool::PyTorch.path("torch/bin/python");
    let mut arguments = vec!["-c", REFERENCE_EMBEDDER];
    arguments.extend(SENTENCE_MODELS);
    let reference = folder.exec(&python, arguments).succeeded().json();
    for (model, ours) in SENTENCE_MODELS.into_iter().zip(ours) {
        assert_same_embeddings(&ours, &reference[model], &texts, model);
    }
    let local = folder.json(embed_command("local"));
    assert_same_embeddings(&local, &reference["local"], &texts, "local");

    let embed = |model| folder.run(embed_command(model));
    embed("./nowhere").assert_fails(2, "does not exist");
    folder.write("local/model.safetensors", "cut short");
    embed("local").assert_fails(2, "cannot use model.safetensors");
    folder.replace("local/config.json", r#""bert""#, r#""t5""#);
    embed("local").assert_fails(2, "it is t5");
}

#[test]
#[ignore = "needs libtorch"]
fn a_plan_with_no_history_is_ordered_by_meaning_and_embedded_once() {
    let plan = indoc! {"
        ID,Title
        C1,Rotate a photo
        C2,Pair wireless headphones
        C3,Pay for an order with an old Visa
    "};
    let repo = with_worker_and_hub(&Repo::new());
    repo.commit("Start", &[]);
    repo.commit("Reject expired credit cards", &[]);
    repo.write("../plan.csv", plan);
    let order_with = |encoder: &str| {
        let command = format!("order tests --plan ../plan.csv --encoder {encoder}");
        repo.json(command)["tests"].take()
    };

    let by_meaning = order_with("sbert");
    assert_eq!(by_meaning[0]["id"], "C3");
    assert_has(&by_meaning[0]["reasons"], "close in meaning");
    assert_eq!(order_with("tfidf")[0]["id"], "C1");

    let mut transcript = Transcript::new(&repo);
    let command = "order tests --plan ../plan.csv --encoder sbert";
    transcript.show_excerpt(command, &repo.ok(command));
    transcript.assert_matches("order_by_meaning");

    // The embeddings are cached, so the same order needs no worker.
    repo.write_user_file("config.toml", "torch.worker = '/usr/bin/false'");
    assert_eq!(order_with("sbert"), by_meaning);
}

#[test]
#[ignore = "needs libtorch"]
fn the_perceptron_learns_which_change_breaks_which_test_with_both_encoders() {
    let topics = ["camera", "battery", "network", "keyboard"];
    let mut runs = String::from("run,test,outcome\n");
    let mut changes = String::from("run,message,files\n");
    for run in 0..48 {
        // Each topic breaks the next one's test, so that shared words are no help.
        let changed = topics[run % topics.len()];
        let broken = topics[(run + 1) % topics.len()];
        changes += &format!("{run},Rework the {changed},\n");
        for topic in topics {
            let outcome = if topic == broken { "fail" } else { "pass" };
            runs += &format!("{run},{topic}Check,{outcome}\n");
        }
    }
    let folder = with_worker_and_hub(&Repo::folder());
    folder.write("runs.csv", runs);
    folder.write("changes.csv", changes);

    for encoder in ["tfidf", "sbert"] {
        let report = folder.json(format!("eval tests . --model mlp --encoder {encoder}"));
        let optimum = &report["baselines"]["optimal"]["apfd"];
        assert_eq!(&report["apfd"], optimum, "{encoder}");
    }
}

const EPISODES: usize = 6400;

/// Makes a folder whose `graph.json` has 14 classes with random edges, and 3 with none.
fn with_random_graph() -> Repo {
    let folder = Repo::folder().with_tool(Tool::Worker);
    folder.copy_project("class-graph");
    folder
}

fn solve_command(options: &str) -> String {
    format!("order classes --graph graph.json --episodes {EPISODES} {options}")
}

#[test]
#[ignore = "needs libtorch"]
fn the_learning_solvers_come_near_the_optimum() {
    let folder = with_random_graph();
    let optimum = folder.json(solve_command(""))["ocplx"].number();
    for (solver, steps_per_episode) in [("lm-cito", 15), ("dao-cito", 15), ("cd-cito", 17)] {
        let plan = folder.json(solve_command(&format!("--solver {solver}")));
        let near_optimum = optimum - 1e-9..1.2 * optimum;
        let cost = plan["ocplx"].number();
        assert!(near_optimum.contains(&cost), "{optimum} {plan}");

        let convergence = plan["training"]["convergence"].items();
        let first_mean = convergence.first().unwrap()["mean"].number();
        let last_mean = convergence.last().unwrap()["mean"].number();
        assert!(first_mean > 1.5 * optimum, "{optimum} {plan}");
        assert!(last_mean < 1.3 * optimum, "{optimum} {plan}");
        assert_eq!(plan["training"]["steps"], EPISODES * steps_per_episode);
    }
}

#[test]
#[ignore = "needs libtorch"]
fn training_takes_the_same_course_only_with_the_same_seed() {
    let folder = with_random_graph();
    let course_with = |seed: u32| {
        let command = solve_command(&format!("--solver lm-cito --seed {seed}"));
        folder.json(command)["training"]["convergence"].take()
    };
    let course = course_with(5);
    assert_eq!(course_with(5), course);
    assert_ne!(course_with(6), course);
}

#[test]
#[ignore = "needs libtorch"]
fn training_stops_at_the_time_limit() {
    let plan = with_random_graph().ok(solve_command("--solver lm-cito --time-limit 0s"));
    assert_has(&plan, "when time ran out");
}
