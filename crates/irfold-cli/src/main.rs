//! The `irfold` executable.

fn main() -> std::process::ExitCode {
    irfold_cli::run(std::env::args_os().collect())
}
