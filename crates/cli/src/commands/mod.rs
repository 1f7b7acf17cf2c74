//! One file for each command.

mod audit;
mod convert;
mod diff;
mod docs;
mod explain;
mod manual;
#[cfg(feature = "tui")]
mod play;
mod record;
mod render;
mod review;
#[cfg(feature = "server")]
mod serve;
mod sim;
mod standings;
mod stats;
mod test_engine;
mod ticket;
mod verify;
#[cfg(feature = "tui")]
mod watch;

use std::process::ExitCode;

use clap::{Arg, CommandFactory};

use crate::atomic_file;

/// Lists only the flags with these `names` under `-h`. `--help` lists all.
fn common_flags(names: &'static str) -> impl Fn(Arg) -> Arg {
    move |arg| {
        let is_rare = arg.get_long().is_some_and(|long| !names.split(' ').any(|name| name == long));
        arg.hide_short_help(is_rare)
    }
}

/// Replays and verifies 2048 games, audits their logs and draws their boards.
#[derive(clap::Parser)]
#[command(name = "tileproof", version, max_term_width = 100, after_help = EXAMPLES)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
}

const EXAMPLES: &str = "\
Examples:
  tileproof verify --ranked --single game.json   Is this high score real?
  tileproof verify logs/                         Does my engine follow the rules?
  tileproof docs --check docs/                   Are my diagrams up to date?

Use -h for a command's common flags, and --help for all of them.";

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Verify(verify::Args),
    Explain(explain::Args),
    Standings(standings::Args),
    TestEngine(test_engine::Args),
    Record(record::Args),
    Convert(convert::Args),
    Render(render::Args),
    Docs(docs::Args),
    Audit(audit::Args),
    Review(review::Args),
    Diff(diff::Args),
    Stats(stats::Args),
    Sim(sim::Args),
    #[cfg(feature = "tui")]
    Play(play::Args),
    #[cfg(feature = "tui")]
    Watch(watch::Args),
    Ticket(ticket::Args),
    #[cfg(feature = "server")]
    Serve(serve::Args),
    Completions(manual::Completions),
    Man(manual::Man),
}

impl Command {
    pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
        if !self.handles_interrupts() {
            atomic_file::clean_up_on_interrupt();
        }
        match self {
            Self::Verify(args) => args.run(),
            Self::Explain(args) => args.run(),
            Self::TestEngine(args) => args.run(),
            Self::Standings(args) => args.run(),
            Self::Record(args) => args.run(),
            Self::Convert(args) => args.run(),
            Self::Render(args) => args.run(),
            Self::Docs(args) => args.run(),
            Self::Audit(args) => args.run(),
            Self::Review(args) => args.run(),
            Self::Diff(args) => args.run(),
            Self::Stats(args) => args.run(),
            Self::Sim(args) => args.run(),
            #[cfg(feature = "tui")]
            Self::Play(args) => args.run(),
            #[cfg(feature = "tui")]
            Self::Watch(args) => args.run(),
            Self::Ticket(args) => args.run(),
            #[cfg(feature = "server")]
            Self::Serve(args) => args.run(),
            Self::Completions(args) => args.run(Cli::command()),
            Self::Man(args) => args.run(Cli::command()),
        }
    }

    fn handles_interrupts(&self) -> bool {
        match self {
            #[cfg(feature = "tui")]
            Self::Play(_) | Self::Watch(_) => true,
            #[cfg(feature = "server")]
            Self::Serve(_) => true,
            Self::TestEngine(_) => true,
            _ => false,
        }
    }
}
