//! The `tileproof` command.

fn main() -> std::process::ExitCode {
    tileproof::run(std::env::args_os().collect())
}
