//! The `callgate` binary.

fn main() -> std::process::ExitCode {
    callgate::cli::run()
}
