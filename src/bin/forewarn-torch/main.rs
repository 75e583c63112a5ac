//! forewarn's worker, and the only code that links libtorch.
//!
//! Its argument names a device, and it answers the requests that arrive on its standard input.
//! With no argument, or with an option such as `--version`, it only prints its greeting.

mod cito;
mod device;
mod dqn;
mod failure;
mod network;
mod perceptron;
#[path = "../../backend/protocol.rs"]
mod protocol;
mod replies;
mod sentence;
mod tensors;

use std::panic::{self, AssertUnwindSafe};

use device::{DeviceChoice, Workload};
use failure::Result;
use protocol::{Failure, Request};

// Past these sizes, a GPU should repay the time that it takes to start, and more threads the time
// that they wait for each other.
const LARGE_TEXT_BYTES: usize = 50_000;
const LARGE_EXAMPLE_NUMBERS: usize = 2_000_000;
const LARGE_CLASS_COUNT: usize = 100;

fn main() {
    println!("{}", protocol::greeting());
    let mut devices = match std::env::args().nth(1) {
        Some(name) if !name.starts_with('-') => DeviceChoice::new(name),
        _ => return,
    };
    while let Ok(body) = protocol::receive(&mut std::io::stdin()) {
        if let Err(failure) = answer_on_any_device(&body, &mut devices) {
            replies::send_failure(failure);
        }
    }
}

/// A GPU may lack an operator or the memory. If the user did not ask for it, the CPU takes over.
fn answer_on_any_device(body: &[u8], devices: &mut DeviceChoice) -> Result<()> {
    loop {
        // An attempt uses its request up, so each decodes its own.
        let Some(request) = protocol::decode(body) else {
            // The two programs are out of step. forewarn reports a worker that ends unasked.
            std::process::exit(0);
        };
        // tch turns libtorch's exceptions into panics.
        let payload = match panic::catch_unwind(AssertUnwindSafe(|| answer(request, devices))) {
            Ok(result) => return result,
            Err(payload) => payload,
        };
        let message = payload.downcast_ref::<String>();
        let failure = Failure::from_exception(message.map_or("an internal error", String::as_str));
        let Some(gpu) = devices.give_up_gpu() else {
            return Err(failure);
        };
        let cause = failure.message;
        replies::send_note(format!("using the CPU, since {gpu} failed: {cause}"));
    }
}

fn answer(request: Request, devices: &mut DeviceChoice) -> Result<()> {
    let device = devices.prepare_for(workload_of(&request))?;
    match request {
        Request::Device => replies::send_answer(device::name(device)),
        Request::Embed { model, texts } => {
            replies::send_answer(sentence::embed(&model, &texts, device)?);
        }
        Request::Classify {
            examples,
            labels,
            queries,
        } => replies::send_answer(perceptron::classify(&examples, &labels, &queries, device)),
        Request::TrainDqn { agent, batches } => {
            replies::send_answer(dqn::train(agent, &batches, device));
        }
        Request::LearnOrder(task) => replies::send_answer(cito::learn_order(&task, device)),
    }
    Ok(())
}

fn workload_of(request: &Request) -> Workload {
    let is_large = match request {
        Request::Device => true,
        Request::Embed { texts, .. } => {
            texts.iter().map(String::len).sum::<usize>() > LARGE_TEXT_BYTES
        }
        Request::Classify { examples, .. } => {
            examples.iter().map(Vec::len).sum::<usize>() > LARGE_EXAMPLE_NUMBERS
        }
        Request::TrainDqn { .. } => false,
        Request::LearnOrder(task) => task.priorities.len() > LARGE_CLASS_COUNT,
    };
    if is_large {
        Workload::Large
    } else {
        Workload::Small
    }
}
