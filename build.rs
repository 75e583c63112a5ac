//! Tells the worker where its libraries are, so that running it needs no environment variable.

fn main() {
    println!("cargo::rerun-if-env-changed=LIBTORCH");
    if let (Ok(_), Ok(libtorch)) = (
        std::env::var("CARGO_FEATURE_TORCH"),
        std::env::var("LIBTORCH"),
    ) {
        println!("cargo::rustc-link-arg-bin=forewarn-torch=-Wl,-rpath,{libtorch}/lib");
    }
}
