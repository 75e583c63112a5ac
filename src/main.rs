fn main() -> std::process::ExitCode {
    forewarn::run()
}
