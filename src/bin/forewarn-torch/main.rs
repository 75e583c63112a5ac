//! forewarn's worker, and the only code that links libtorch. It answers requests on its standard input.

mod cito;
mod device;
mod dqn;
mod network;
mod perceptron;
#[path = "../../backend/protocol.rs"]
mod protocol;
mod sentence;

use std::panic::AssertUnwindSafe;

use protocol::{Failure, Reply, Request};
use serde::Serialize;

type Result<T> = std::result::Result<T, Failure>;

fn main() {
    println!("{}", protocol::greeting());
    let Some(device) = std::env::args()
        .nth(1)
        .filter(|word| !word.starts_with('-'))
    else {
        return;
    };
    let mut devices = device::Choice::new(device);
    while let Some(request) = protocol::receive(&mut std::io::stdin())
        .ok()
        .and_then(|body| protocol::decode(&body))
    {
        // tch turns libtorch's exceptions into panics.
        let answered = std::panic::catch_unwind(AssertUnwindSafe(|| answer(request, &mut devices)));
        let failure = |panic: Box<dyn std::any::Any + Send>| {
            Err(device::explain(
                panic
                    .downcast_ref::<String>()
                    .map_or("an internal error", String::as_str),
            ))
        };
        if let Err(failure) = answered.unwrap_or_else(failure) {
            say(Reply::<()>::Failed(failure));
        }
    }
}

fn answer(request: Request, devices: &mut device::Choice) -> Result<()> {
    // The sizes past which a GPU should repay its start, and more threads their waiting.
    match request {
        Request::Device => say(Reply::Done(device::name(devices.pick(true)?))),
        Request::Embed { model, texts } => {
            let device = devices.pick(texts.iter().map(String::len).sum::<usize>() > 50_000)?;
            say(Reply::Done(sentence::embed(&model, &texts, device)?));
        }
        Request::Classify {
            examples,
            labels,
            queries,
        } => {
            let device = devices.pick(examples.iter().map(Vec::len).sum::<usize>() > 2_000_000)?;
            say(Reply::Done(perceptron::classify(
                &examples, &labels, &queries, device,
            )));
        }
        Request::Teach { agent, batches } => say(Reply::Done(dqn::teach(
            agent,
            &batches,
            devices.pick(false)?,
        ))),
        Request::Order(training) => {
            say(Reply::Done(cito::train(
                &training,
                devices.pick(training.priorities.len() > 100)?,
            )));
        }
    }
    Ok(())
}

/// Also tells forewarn that we are alive.
fn report(activity: &str, done: usize, total: usize) {
    say(Reply::<()>::Progress {
        activity: activity.into(),
        done,
        total,
    });
}

/// With nobody listening, there is nothing left to do.
fn say(reply: Reply<impl Serialize>) {
    if protocol::send(&mut std::io::stdout().lock(), &reply).is_err() {
        std::process::exit(0);
    }
}

impl Failure {
    fn input(message: String) -> Self {
        Self {
            is_bad_input: true,
            message,
            hint: None,
        }
    }

    fn environment(message: String, hint: &str) -> Self {
        Self {
            is_bad_input: false,
            message,
            hint: Some(hint.into()),
        }
    }
}
