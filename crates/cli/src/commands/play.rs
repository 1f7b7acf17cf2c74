mod folder;

use std::fs;
use std::io::{self, BufWriter, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail, ensure};
use etcetera::BaseStrategy;
use tileproof_core::Seed;
use tileproof_logs::ReadOptions;
use tileproof_record::Replay;
use tileproof_tui::{Session, Store};
use tileproof_verify::Verifier;

use self::folder::{GameFolder, NewGameSettings};
use crate::guard::{ForceArg, OutputKind, holds_only_our_games};
use crate::inputs::read_game;
use crate::policy_args::RulesArgs;
use crate::terminal::{self, Printable, counted};
use crate::writing::names_binary;
use crate::{signals, streams};

/// Play 2048 in the terminal, and keep the replay
///
/// Each game is saved with its times and undos, also on Ctrl-C. Without a terminal, it reads moves
/// line by line and prints the boards.
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    /// The seed: any text, which decides every new tile [default: a random one for each game]
    #[arg(long, allow_hyphen_values = true)]
    seed: Option<Seed>,
    #[command(flatten)]
    rules: RulesArgs,
    /// The player's name, for the replay
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Continue this seeded replay [default: the last game in the home folder]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "rules", "size", "four_percent", "player"])]
    resume: Option<Option<PathBuf>>,
    /// Save to this .json or .2048 file. Its previous game and any later ones go in numbered files
    /// beside it [default: in the home folder]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArg,
    /// The folder for games and best scores [default: tileproof in the user's data folder]
    #[arg(long, value_name = "DIR", env = "TILEPROOF_HOME")]
    home: Option<PathBuf>,
    /// Read lines and print boards, even on a terminal
    #[arg(long)]
    plain: bool,
}

const AFTER_HELP: &str = "\
Keys:
  arrows or w a s d   move          k or enter    keep going after 2048
  z or ctrl-z         undo          q or ctrl-c   save and quit
  n                   new game

Examples:
  tileproof play
  tileproof play --resume
  tileproof play --seed 42 --rules tutorial -o game.json";

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
        let is_fit = |name: &String| name.len() <= Replay::MAX_PLAYER_BYTES;
        ensure!(
            self.player.iter().all(is_fit),
            "--player takes at most {} bytes",
            Replay::MAX_PLAYER_BYTES
        );
        if let Some(output) = &self.output {
            // This refuses an unknown extension.
            names_binary(output)?;
            OutputKind::Games(self.force).check(output)?;
        }
        let home = self.home.map_or_else(default_home, Ok)?;
        let (mut session, mut folder) = match self.resume {
            Some(file) => {
                let file = file.map_or_else(|| folder::latest_game(&home), Ok)?;
                // Read first, so that a change by another process shows at the next save.
                let bytes = (file.is_file() && holds_only_our_games(&file))
                    .then(|| fs::read(&file).ok())
                    .flatten();
                let (session, can_save_back) = resume(&file)?;
                let stays =
                    self.output.as_ref().is_none_or(|out| streams::is_same_file(out, &file));
                let mut folder = GameFolder::open(
                    home,
                    self.output,
                    self.force,
                    NewGameSettings::like(&session),
                );
                if stays {
                    folder.continue_from(
                        &session,
                        bytes.filter(|_| can_save_back).map(|bytes| (file, bytes)),
                    );
                }
                (session, folder)
            }
            None => {
                let start = NewGameSettings {
                    rules: self.rules.rules()?,
                    seed: self.seed,
                    player: self.player,
                };
                (start.session()?, GameFolder::open(home, self.output, self.force, start))
            }
        };

        let stop = signals::stop_flag()?;
        let is_typed = io::stdin().is_terminal();
        let is_dumb = std::env::var_os("TERM").is_some_and(|kind| kind == "dumb");
        let played = if is_typed && io::stdout().is_terminal() && !self.plain && !is_dumb {
            tileproof_tui::play(&mut session, &mut folder, terminal::colors(), stop).map(|()| 0)
        } else {
            let output = &mut BufWriter::new(io::stdout());
            tileproof_tui::play_lines(&mut session, &mut folder, io::stdin(), output, stop)
        };
        let saved = folder.save(&session);
        folder.report();
        if let Err(error) = saved {
            terminal::remark(Printable(session.replay().to_json()?));
            bail!("{error}; the game is printed above instead");
        }
        // A typing slip is no failure, but a script should hear that a line of it was not played.
        let refused = played?;
        ensure!(refused == 0 || is_typed, "could not read {}", counted(refused, "line"));
        Ok(ExitCode::SUCCESS)
    }
}

fn default_home() -> anyhow::Result<PathBuf> {
    let user =
        etcetera::choose_base_strategy().context("found no home folder; name one with --home")?;
    Ok(user.data_dir().join("tileproof"))
}

/// The game in `file`, and whether it can be saved back there without loss.
fn resume(file: &Path) -> anyhow::Result<(Session, bool)> {
    let mut replay = read_game(file, None, &ReadOptions::default())?;
    let refusal = format!("cannot resume {}", file.display());
    if let Some(problem) = Verifier::default().verify(&replay).problems().first() {
        bail!("{refusal}: {problem}");
    }
    ensure!(replay.receipt.is_none(), "{refusal}: a referee has signed it as it is");
    let is_compact = replay.meta.is_none() && replay.to_binary().is_ok();
    // What unknown keys say may not hold after further moves, so they stay behind in the file.
    let unknown_keys = replay.unchecked.extract_if(.., |field| field.is_unknown).count();
    let can_save_back =
        unknown_keys == 0 && names_binary(file).is_ok_and(|is_binary| !is_binary || is_compact);
    let session = Session::resume(replay)
        .with_context(|| format!("{refusal}: it has no tileproof seed to take new tiles from"))?;
    Ok((session, can_save_back))
}
