use std::process::ExitCode;

/// Not built yet.
#[derive(clap::Args)]
pub(crate) struct Args {}

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
        anyhow::bail!("render is not built yet")
    }
}
