//! The command line's description of itself, for shells and for `man`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use crate::atomic_file::AtomicFile;
use crate::guard::{ForceArg, OutputKind};
use crate::writing::create_folder;

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tileproof completions bash > tileproof.bash")]
pub(crate) struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub(crate) fn run(self, command: clap::Command) -> anyhow::Result<ExitCode> {
        // The generator panics if it cannot write, so it gets a buffer.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut { command }, "tileproof", &mut script);
        io::stdout().write_all(&script)?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Print the man page
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  tileproof man > tileproof.1\n  tileproof man -o man1")]
pub(crate) struct Man {
    /// Write it to this folder instead, with a page for each command
    #[arg(short, long, value_name = "FOLDER")]
    output: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArg,
}

impl Man {
    pub(crate) fn run(self, command: clap::Command) -> anyhow::Result<ExitCode> {
        match &self.output {
            None => clap_mangen::Man::new(command).render(&mut io::stdout())?,
            Some(folder) => {
                create_folder(folder)?;
                let mut command = command.disable_help_subcommand(true);
                command.build();
                self.write_pages(&command, folder)?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }

    fn write_pages(&self, command: &clap::Command, folder: &Path) -> anyhow::Result<()> {
        let page = clap_mangen::Man::new(command.clone());
        let mut file = AtomicFile::create(
            &folder.join(page.get_filename()),
            OutputKind::View(&[], self.force),
        )?;
        page.render(&mut file)?;
        file.commit()?;
        command.get_subcommands().try_for_each(|command| self.write_pages(command, folder))
    }
}
