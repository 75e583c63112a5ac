//! Tells the worker where its libraries are, so that running it needs no environment variable.

use std::env;
use std::ops::RangeInclusive;

/// The minor versions of Python 3 for which PyTorch 2.11 is built.
const PYTHON_VERSIONS: RangeInclusive<u32> = 10..=14;

fn main() {
    println!("cargo::rerun-if-env-changed=LIBTORCH");
    println!("cargo::rerun-if-env-changed=FOREWARN_WORKER_WHEEL");
    if env::var("CARGO_FEATURE_TORCH").is_err() {
        return;
    }
    if env::var("FOREWARN_WORKER_WHEEL").is_ok() {
        search_in_own_environment();
    } else if let Ok(libtorch) = env::var("LIBTORCH") {
        search_in(&format!("{libtorch}/lib"));
    }
}

/// A wheel puts the worker into the `bin` of a Python environment that also has PyTorch.
fn search_in_own_environment() {
    let is_for_macos = env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "macos");
    let own_folder = if is_for_macos {
        "@loader_path"
    } else {
        "$ORIGIN"
    };
    for minor in PYTHON_VERSIONS {
        search_in(&format!(
            "{own_folder}/../lib/python3.{minor}/site-packages/torch/lib"
        ));
    }
}

fn search_in(folder: &str) {
    println!("cargo::rustc-link-arg-bin=forewarn-torch=-Wl,-rpath,{folder}");
}
