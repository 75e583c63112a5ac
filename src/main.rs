/// Diffing and parsing make many small allocations. This serves tree-sitter's and SQLite's too.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    forewarn::run()
}
