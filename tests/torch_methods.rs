//! The neural methods, on the CPU, with the real models.

use serde_json::{Value, json};

use crate::support::{Repo, Tool, assert_has};

/// With the way to the hub, and a cache of it that outlives the test.
fn with_hub(repo: Repo) -> Repo {
    let leads_there = |name: &str| {
        ["HF_", "SSL_CERT", "HTTPS_PROXY"]
            .iter()
            .any(|start| name.to_uppercase().starts_with(start))
    };
    let passed = std::env::vars().filter(|(name, _)| leads_there(name));
    passed
        .fold(repo.with_tool(Tool::Worker), |repo, (name, value)| {
            repo.with_variable(&name, value)
        })
        .with_variable("HF_HOME", Tool::PyTorch.path("hub"))
}

#[test]
#[ignore = "needs libtorch"]
fn embeddings_equal_those_of_sentence_transformers() {
    let (folder, long) = (
        with_hub(Repo::folder()),
        "The parser drops a trailing comma, again and again. ".repeat(90),
    );
    let texts = [
        "",
        " Fix the login page\n",
        "Die Größe ändern, ﬁn",
        "カメラを開いて写真を拡大する 📷",
        "Исправить вход",
        &long,
    ];
    folder.write("texts.json", json!(texts).to_string());
    let ours = |model| folder.json(&["eval", "embed", "texts.json", "--sentence-model", model]);
    let mut all = Vec::from(
        [
            "all-MiniLM-L6-v2",
            "all-mpnet-base-v2",
            "paraphrase-multilingual-MiniLM-L12-v2",
        ]
        .map(|model| (model, ours(model))),
    );
    let script = "import json, sys\nfrom sentence_transformers import SentenceTransformer\n\
        models = {name: SentenceTransformer(name, device='cpu') for name in sys.argv[1:]}\nmodels[sys.argv[1]].save('local')\n\
        models['local'] = models[sys.argv[1]]\ntexts = json.load(open('texts.json'))\n\
        print(json.dumps({name: model.encode(texts, normalize_embeddings=True).tolist() for name, model in models.items()}))";
    let arguments: Vec<_> = ["-c", script]
        .into_iter()
        .chain(all.iter().map(|(model, _)| *model))
        .collect();
    let reference = folder
        .exec(&Tool::PyTorch.path("torch/bin/python"), &arguments)
        .succeeded()
        .json();
    all.push(("local", ours("local")));

    let vectors = |value: &Value| serde_json::from_value::<Vec<Vec<f64>>>(value.clone()).unwrap();
    for (model, ours) in all {
        let (ours, theirs) = (vectors(&ours), vectors(&reference[model]));
        assert_eq!((ours.len(), ours[0].len()), (texts.len(), theirs[0].len()));
        for ((ours, theirs), text) in ours.iter().zip(theirs).zip(texts) {
            let cosine: f64 = ours.iter().zip(theirs).map(|(a, b)| a * b).sum();
            assert!(cosine > 0.9999, "{model}: {cosine} on {text}");
        }
    }

    let embed = |model| folder.run(&["eval", "embed", "texts.json", "--sentence-model", model]);
    embed("./nowhere").assert_fails(2, "does not exist");
    folder.write("local/model.safetensors", "cut short");
    embed("local").assert_fails(2, "cannot use model.safetensors");
    folder.replace("local/config.json", "\"bert\"", "\"t5\"");
    embed("local").assert_fails(2, "it is t5");
}

#[test]
#[ignore = "needs libtorch"]
fn a_plan_with_no_history_is_ordered_by_meaning_and_embedded_once() {
    let repo = with_hub(Repo::new());
    repo.commit("Start", &[]);
    repo.commit("Reject expired credit cards", &[]);
    repo.write(
        "../plan.csv",
        "ID,Title\nC1,Rotate a photo\nC2,Pair wireless headphones\nC3,Pay for an order with an old Visa\n",
    );
    let order = |encoder| {
        repo.json(&[
            "order",
            "tests",
            "--plan",
            "../plan.csv",
            "--encoder",
            encoder,
        ])["tests"]
            .take()
    };
    let by_meaning = order("sbert");
    assert_eq!(
        [&order("tfidf")[0]["id"], &by_meaning[0]["id"]],
        ["C1", "C3"]
    );
    assert_has(&by_meaning[0]["reasons"], "close in meaning");
    repo.write_user_file("config.toml", "torch.worker = '/usr/bin/false'");
    assert_eq!(order("sbert"), by_meaning);
}

#[test]
#[ignore = "needs libtorch"]
fn the_perceptron_learns_which_change_breaks_which_test_with_both_encoders() {
    let (folder, topics) = (
        with_hub(Repo::folder()),
        ["camera", "battery", "network", "keyboard"],
    );
    let (mut runs, mut changes) = (
        "run,test,outcome\n".to_owned(),
        "run,message,files\n".to_owned(),
    );
    for run in 0..48 {
        changes += &format!("{run},Rework the {},\n", topics[run % 4]);
        // Each topic breaks the next one's test, so that shared words are no help.
        let outcome = |test: usize| {
            if test == (run + 1) % 4 {
                "fail"
            } else {
                "pass"
            }
        };
        (0..4).for_each(|test| runs += &format!("{run},{}Check,{}\n", topics[test], outcome(test)));
    }
    folder.write("runs.csv", runs);
    folder.write("changes.csv", changes);
    for encoder in ["tfidf", "sbert"] {
        let report = folder.json(&["eval", "tests", ".", "--model", "mlp", "--encoder", encoder]);
        assert_eq!(
            report["apfd"], report["baselines"]["optimal"]["apfd"],
            "{encoder}"
        );
    }
}

#[test]
#[ignore = "needs libtorch"]
fn the_learning_solvers_come_near_the_optimum_and_repeat_themselves() {
    let (folder, mut draw) = (
        Repo::folder().with_tool(Tool::Worker),
        fastrand::Rng::with_seed(2),
    );
    let pairs = (0..14)
        .flat_map(|from| (0..14).map(move |to| (from, to)))
        .filter(|(from, to)| from != to);
    let edges = pairs.filter_map(|(from, to)| {
        let edge = json!({"from": format!("C{from}"), "to": format!("C{to}"), "attribute": 0, "dynamic": 0, "method": draw.u8(1..9), "inherits": to < from && draw.u8(..6) == 0});
        (draw.u8(..4) == 0).then_some(edge)
    });
    let classes: Vec<_> = (0..17)
        .map(|class| json!({"name": format!("C{class}")}))
        .collect();
    folder.write(
        "graph.json",
        json!({"classes": classes, "edges": edges.collect::<Vec<_>>()}).to_string(),
    );
    let command = |more: &[&'static str]| {
        [
            &[
                "order",
                "classes",
                "--graph",
                "graph.json",
                "--episodes",
                "6400",
            ],
            more,
        ]
        .concat()
    };
    let optimum = folder.json(&command(&[]))["ocplx"].as_f64().unwrap();

    for (solver, actions) in [("lm-cito", 15), ("dao-cito", 15), ("cd-cito", 17)] {
        let plan = folder.json(&command(&["--solver", solver]));
        let means: Vec<_> = plan["training"]["convergence"]
            .as_array()
            .unwrap()
            .iter()
            .map(|at| at["mean"].as_f64().unwrap())
            .collect();
        assert!(
            (optimum - 1e-9..1.2 * optimum).contains(&plan["ocplx"].as_f64().unwrap()),
            "{optimum} {plan}"
        );
        assert!(
            means[0] > 1.5 * optimum && means[means.len() - 1] < 1.3 * optimum,
            "{optimum} {means:?}"
        );
        assert_eq!(plan["training"]["steps"], 6400 * actions);
    }
    let course = |seed| {
        folder.json(&command(&["--solver", "lm-cito", "--seed", seed]))["training"]["convergence"]
            .take()
    };
    assert!(course("5") == course("5") && course("5") != course("6"));
    assert_has(
        &folder.ok(&command(&["--solver", "lm-cito", "--time-limit", "0s"])),
        "when time ran out",
    );
}
