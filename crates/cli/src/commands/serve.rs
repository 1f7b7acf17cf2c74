mod config_file;
mod log;

use std::net::{IpAddr, Ipv4Addr, TcpListener};
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use clap::{Args as _, Command, FromArgMatches};
use tileproof_server::{Config, Server, back_up, interrupted, make_private, restore};
use tileproof_verify::ticket::Keys;

use crate::key_args::KeySource;
use crate::key_file::{create_key_file, read_key_file};
use crate::terminal::{Printable, remark};
use crate::values::parse_seconds;

/// Run a leaderboard with a JSON API and a web page
///
/// With no key given, it uses the .key file beside the database, which it makes on the first run.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_args = super::common_flags("config database back-up restore key-file open host port cors-origin behind-proxy"))]
pub(crate) struct Args {
    /// Read settings from this TOML file. Flags override it
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The SQLite file, which is created if it is missing
    #[arg(long, value_name = "FILE", default_value = "tileproof.db")]
    database: PathBuf,
    /// Copy the database to this new file, and exit. The server may be running
    #[arg(long, value_name = "FILE", conflicts_with_all = ["Serving", "key_file"])]
    back_up: Option<PathBuf>,
    /// Restore this backup, and exit. The current database is kept under another name
    #[arg(long, value_name = "FILE", conflicts_with_all = ["Serving", "key_file", "back_up"])]
    restore: Option<PathBuf>,
    #[command(flatten)]
    keys: KeySource,
    #[command(flatten)]
    serving: Serving,
}

#[derive(clap::Args)]
struct Serving {
    /// Let visitors choose a nickname and play. Without this, only you can start games
    #[arg(long)]
    open: bool,
    /// The address to listen on
    #[arg(long, default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// The port; 0 takes a free one
    #[arg(long, default_value_t = 2048)]
    port: u16,
    /// Start with a new signing key, if the old one is lost. Earlier tickets stop working
    #[arg(long)]
    accept_new_key: bool,
    /// Let pages from this origin, or * for any, call the API; may be repeated
    #[arg(long, value_name = "ORIGIN")]
    cors_origin: Vec<String>,
    /// Take each client's address from the last entry of X-Forwarded-For
    #[arg(long)]
    behind_proxy: bool,
    /// How the log on standard error is written
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    log_format: log::LogFormat,
    /// What is logged
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    log_level: log::LogLevel,
    /// Requests a second from one address; 0 for no limit
    #[arg(long, value_name = "N", default_value_t = Config::default().rate_limit, help_heading = "Limits")]
    rate_limit: u32,
    /// The largest request body
    #[arg(long, value_name = "N", default_value_t = Config::default().max_body_bytes, help_heading = "Limits")]
    max_body_bytes: usize,
    /// The unfinished games and unused tickets that one player may hold
    #[arg(long, value_name = "N", default_value_t = Config::default().max_open_games, help_heading = "Limits")]
    max_open_games: NonZeroU32,
    /// How long a ticket or a refereed game lasts [default: until its challenge closes, or else 24h]
    #[arg(long, value_name = "TIME", value_parser = parse_seconds, help_heading = "Limits")]
    expires_in: Option<u64>,
    /// How long a request's headers may take to arrive, and then its body
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = parse_seconds, help_heading = "Limits")]
    request_timeout: u64,
    /// Each player's attempts at the daily challenge; 0 for no daily challenge
    #[arg(long, value_name = "N", default_value_t = Config::default().daily_attempts, help_heading = "Limits")]
    daily_attempts: u32,
}

const EXAMPLES: &str = "\
Examples:
  tileproof serve --open
  tileproof serve --database scores.db --behind-proxy --cors-origin https://game.example
  tileproof serve --config server.toml
  tileproof serve --database scores.db --back-up copy.db
  tileproof serve --database scores.db --restore copy.db";

impl Args {
    pub(crate) fn run(mut self) -> anyhow::Result<ExitCode> {
        if let Some(path) = &self.config {
            self =
                self.over_file(path).with_context(|| format!("cannot use {}", path.display()))?;
        }
        let name = self.database.file_name().unwrap_or_default().to_string_lossy();
        ensure!(
            !name.contains(":memory:") && !self.database.to_string_lossy().starts_with("file:"),
            "found --database {}, expected a file: the server answers only once a write is on disk",
            self.database.display()
        );
        if let Some(copy) = &self.back_up {
            back_up(&self.database, copy)?;
        } else if let Some(backup) = &self.restore {
            if let Some(former) = restore(backup, &self.database)? {
                remark(format_args!("The former database is now {}.", Printable(former.display())));
            }
            remark("Restored. The next start closes the games that were open in the backup.");
        } else {
            self.serve()?;
        }
        Ok(ExitCode::SUCCESS)
    }

    /// The settings in a file, but for those that the command line gives.
    fn over_file(&self, path: &Path) -> anyhow::Result<Self> {
        let command = Self::augment_args(Command::new("serve")).no_binary_name(true);
        let typed: Vec<_> = std::env::args_os().skip_while(|arg| arg != "serve").skip(1).collect();
        let given = command.clone().try_get_matches_from(&typed)?;
        let is_copying = self.back_up.is_some() || self.restore.is_some();
        let mut flags = Vec::new();
        for (id, flag) in config_file::flags(path, &command)? {
            let is_given = given.value_source(&id) == Some(clap::parser::ValueSource::CommandLine);
            if !is_given && (!is_copying || id == "database") {
                flags.push(flag);
            }
        }
        let matches = command.try_get_matches_from(flags.into_iter().chain(typed));
        let matches = matches.map_err(|error| {
            let message = error.to_string();
            let first_line = message.lines().next().unwrap_or_default();
            anyhow!("{}", first_line.trim_start_matches("error: "))
        })?;
        Ok(Self::from_arg_matches(&matches)?)
    }

    fn serve(&self) -> anyhow::Result<()> {
        let Serving { host, port, open, log_format, log_level, .. } = self.serving;
        let _log = log::start(log_format, log_level);
        let listener = TcpListener::bind((host, port))
            .with_context(|| format!("cannot listen on {host}, port {port}"))?;
        let keys = self.keys.keys()?.map_or_else(|| self.keys_beside_database(), Ok)?;
        if let Some(path) = self.keys.file() {
            make_private(path);
        }
        let server = Server::open(&self.database, keys, self.serving.config())?;

        let database = Printable(self.database.display());
        let address = listener.local_addr()?;
        tracing::info!("Serving {database} at http://{address}");
        if open {
            tracing::info!("Visitors may claim a nickname and play.");
        } else {
            tracing::info!("Only the operator's key starts games; --open lets visitors play.");
        }
        server.run(listener, interrupted())?;
        tracing::info!("Stopped.");
        Ok(())
    }

    fn keys_beside_database(&self) -> anyhow::Result<Keys> {
        let path = self.database.with_extension("key");
        if path.exists() {
            let keys = read_key_file(&path)?;
            make_private(&path);
            return Ok(keys);
        }
        // A new key would disown the tickets and signatures of the old one.
        ensure!(
            !self.database.exists(),
            "{} exists but {} does not; give its key with --key-file or TILEPROOF_KEY; if it is lost, make one with `tileproof ticket new-key` and start with --accept-new-key",
            self.database.display(),
            path.display()
        );
        let keys = create_key_file(&path)?;
        tracing::info!(
            "Made the operator's key in {}; keep it secret, and keep a copy.",
            Printable(path.display())
        );
        Ok(keys)
    }
}

impl Serving {
    fn config(&self) -> Config {
        let mut config = Config::default();
        config.open = self.open;
        config.cors_origins = self.cors_origin.clone();
        config.behind_proxy = self.behind_proxy;
        config.rate_limit = self.rate_limit;
        config.max_body_bytes = self.max_body_bytes;
        config.max_open_games = self.max_open_games;
        config.expires_in = self.expires_in.map(Duration::from_secs);
        config.request_timeout = Duration::from_secs(self.request_timeout);
        config.daily_attempts = self.daily_attempts;
        config.accept_new_key = self.accept_new_key;
        config
    }
}
