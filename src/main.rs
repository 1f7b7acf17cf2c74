//! The `tileproof` command.

fn main() -> std::process::ExitCode {
    tileproof_cli::run(std::env::args_os().collect())
}
