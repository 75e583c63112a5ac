//! Writes replies to forewarn, on the standard output.

use serde::Serialize;

use crate::protocol::{self, Failure, Reply};

/// Reports progress, which also tells forewarn that the worker has not hung.
pub fn send_progress(activity: &str, done: usize, total: usize) {
    send(Reply::<()>::Progress {
        activity: activity.to_owned(),
        done,
        total,
    });
}

pub fn send_note(note: String) {
    send(Reply::<()>::Note(note));
}

pub fn send_answer(answer: impl Serialize) {
    send(Reply::Done(answer));
}

pub fn send_failure(failure: Failure) {
    send(Reply::<()>::Failed(failure));
}

fn send(reply: Reply<impl Serialize>) {
    if protocol::send(&mut std::io::stdout().lock(), &reply).is_err() {
        // Nobody is listening, so there is nothing left to do.
        std::process::exit(0);
    }
}
