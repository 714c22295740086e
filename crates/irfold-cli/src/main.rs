//! The `irfold` executable.

mod memory;

fn main() -> std::process::ExitCode {
    memory::keep_freed_memory();
    irfold_cli::run(std::env::args_os().collect())
}
