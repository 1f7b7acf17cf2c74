use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};
use jiff::Timestamp;
use serde::Serialize;
use tileproof_core::Seed;
use tileproof_record::Replay;
use tileproof_verify::ticket::{Gate, Keys, Ticket};
use tileproof_verify::{Policy, Run, Verifier};

use crate::inputs::read_game;
use crate::key_args::KeySource;
use crate::key_file::{create_key_file, random, rotate_key_file};
use crate::policy_args::{PolicyArgs, RulesArgs};
use crate::values::{parse_seconds, parse_time, time_or_now};
use crate::{report, streams, terminal};

/// Issue tickets that bind a game to a player, a seed and a time
///
/// Given the same key, `verify` refuses a game whose ticket is missing, forged, expired or
/// another's.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: TicketCommand,
}

const EXAMPLES: &str = "\
Examples:
  tileproof ticket new-key -o tileproof.key
  tileproof ticket issue --key-file tileproof.key --player ada --json
  tileproof verify --ranked --single --key-file tileproof.key --player ada game.json";

#[derive(clap::Subcommand)]
enum TicketCommand {
    /// Make a secret signing key
    NewKey {
        /// Write it to a new file that only you can read, instead of printing it
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
        /// Add it to this key file as the newest key. The older keys still check old tickets
        #[arg(long, value_name = "FILE", conflicts_with = "output")]
        rotate: Option<PathBuf>,
    },
    /// Print a new ticket
    Issue {
        /// The player who may use the ticket
        #[arg(long, value_name = "NAME")]
        player: String,
        /// The challenge that it enters, for `verify --challenge`
        #[arg(long, value_name = "NAME")]
        challenge: Option<String>,
        /// How long the ticket stays valid
        #[arg(long, value_name = "TIME", default_value = "24h", value_parser = parse_seconds)]
        expires_in: u64,
        /// The seed [default: a random one]
        #[arg(long, allow_hyphen_values = true)]
        seed: Option<Seed>,
        #[command(flatten)]
        rules: RulesArgs,
        /// Print the ticket with its id, seed and terms as JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        keys: KeySource,
    },
    /// Print what a ticket says as JSON, and with a key check its signature
    Show {
        /// The ticket
        ticket: String,
        #[command(flatten)]
        keys: KeySource,
    },
    /// Print a valid game as JSON with a receipt, so that it verifies after its ticket expires
    ///
    /// The game must keep the policy. Unless --policy names a file, that forbids undo.
    Stamp {
        /// The game, or - for standard input
        path: PathBuf,
        /// Use this game of a file that holds several, counting from 1
        #[arg(long, value_name = "N")]
        game: Option<NonZeroUsize>,
        /// When the game was received [default: now]
        #[arg(long, value_name = "TIME", value_parser = parse_time)]
        received_at: Option<Timestamp>,
        #[command(flatten)]
        keys: KeySource,
        #[command(flatten)]
        policy: Box<PolicyArgs>,
    },
    /// Print the public keys that check this operator's refereed games, newest first
    RefereeKey {
        #[command(flatten)]
        keys: KeySource,
    },
}

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
        let mut out = io::stdout();
        match self.action {
            TicketCommand::NewKey { output: Some(path), .. } => drop(create_key_file(&path)?),
            TicketCommand::NewKey { rotate: Some(path), .. } => rotate_key_file(&path)?,
            TicketCommand::NewKey { .. } => {
                streams::make_output_private().context("cannot keep the key from other users")?;
                writeln!(out, "{}", Keys::new(random()?).reveal_newest())?;
            }
            TicketCommand::Issue { player, challenge, expires_in, seed, rules, json, keys } => {
                let mut ticket =
                    Ticket::new(&player, rules.rules()?, time_or_now(None), expires_in, random()?)?;
                if let Some(seed) = seed {
                    ticket = ticket.with_seed(seed);
                }
                if let Some(name) = challenge {
                    ticket = ticket.with_challenge(&name)?;
                }
                let text = ticket.sign(&keys.required()?);
                writeln!(out, "{}", if json { describe(&text, &ticket)? } else { text })?;
            }
            TicketCommand::Show { ticket: text, keys } => {
                let ticket = Ticket::read_unchecked(&text)?;
                match keys.keys()?.map(|keys| Ticket::check(&text, &keys)) {
                    None => terminal::warning("no key was given, so the signature is not checked"),
                    Some(Ok(_)) => {}
                    Some(Err(error)) => {
                        terminal::error(error);
                        return Ok(ExitCode::FAILURE);
                    }
                }
                writeln!(out, "{}", describe(text.trim(), &ticket)?)?;
            }
            TicketCommand::Stamp { path, game, received_at, keys, policy } => {
                let mut demands = policy.policy()?;
                demands.forbid_undo |= !policy.has_file();
                ensure!(
                    !demands.single || game.is_none(),
                    "--game picks one of several games, and the policy requires a single one"
                );
                let replay = read_game(&path, game, &demands.read_options())?;
                return stamp(replay, demands, &keys.required()?, time_or_now(received_at));
            }
            TicketCommand::RefereeKey { keys } => {
                keys.required()?.referee_keys().try_for_each(|key| writeln!(out, "{key}"))?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

#[derive(Serialize)]
struct Description<'a> {
    ticket: &'a str,
    ticket_id: &'a str,
    player: &'a str,
    rules: &'a str,
    size: String,
    four_percent: u8,
    seed: &'a str,
    issued_at: String,
    expires_at: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    challenge: Option<&'a str>,
}

fn describe(text: &str, ticket: &Ticket) -> anyhow::Result<String> {
    let time = |seconds: u64| anyhow::Ok(Timestamp::from_second(seconds.try_into()?)?.to_string());
    let rules = ticket.rules();
    Ok(serde_json::to_string(&Description {
        ticket: text,
        ticket_id: ticket.id(),
        player: ticket.player(),
        rules: rules.set().name(),
        size: rules.size().to_string(),
        four_percent: rules.four_percent(),
        seed: ticket.seed().as_str(),
        issued_at: time(ticket.issued_at())?,
        expires_at: time(ticket.expires_at())?,
        challenge: ticket.challenge(),
    })?)
}

fn stamp(
    replay: Replay,
    policy: Policy,
    keys: &Keys,
    received_at: u64,
) -> anyhow::Result<ExitCode> {
    let verifier = Verifier::new(policy).with_gate(Gate::new(keys.clone()));
    let verdict = Run::new(verifier).received_at(received_at).verify(&replay);
    let Some(replay) = keys.stamp(replay, &verdict, received_at) else {
        verdict.problems().iter().for_each(terminal::error);
        return Ok(report::exit_code(verdict.status()));
    };
    writeln!(io::stdout(), "{}", replay.to_json().context("cannot write the game as JSON")?)?;
    Ok(ExitCode::SUCCESS)
}
