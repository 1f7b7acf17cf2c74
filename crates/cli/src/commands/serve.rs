use std::net::{IpAddr, Ipv4Addr, TcpListener};
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, ensure};
use tileproof_server::{Config, Server, back_up, interrupted};
use tileproof_verify::ticket::Keys;

use crate::key_args::{KeySource, create_key_file, parse_seconds, read_key_file};
use crate::terminal::{Printable, remark};

/// Run a leaderboard with a JSON API and a web page
///
/// With no key given, it uses the .key file beside the database, which it makes on the first run.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Let visitors claim a nickname and play; otherwise only the operator's key starts games
    #[arg(long)]
    open: bool,
    /// The address to listen on
    #[arg(long, default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// The port; 0 takes a free one
    #[arg(long, default_value_t = 2048)]
    port: u16,
    /// The SQLite file, which is created if it is missing
    #[arg(long, value_name = "FILE", default_value = "tileproof.db")]
    database: PathBuf,
    #[command(flatten)]
    keys: KeySource,
    /// Let pages from this origin, or * for any, call the API; may be repeated
    #[arg(long, value_name = "ORIGIN")]
    cors_origin: Vec<String>,
    /// Take each client's address from the last entry of X-Forwarded-For
    #[arg(long)]
    behind_proxy: bool,
    /// Copy the database, which may be in use, to a new file, and exit
    #[arg(long, value_name = "FILE")]
    back_up: Option<PathBuf>,
    /// Requests a second from one address; 0 for no limit
    #[arg(long, value_name = "N", default_value_t = Config::default().rate_limit, help_heading = "Limits")]
    rate_limit: u32,
    /// The largest request body
    #[arg(long, value_name = "N", default_value_t = Config::default().max_body_bytes, help_heading = "Limits")]
    max_body_bytes: usize,
    /// The unfinished games and unused tickets that one player may hold
    #[arg(long, value_name = "N", default_value_t = Config::default().max_open_games, help_heading = "Limits")]
    max_open_games: NonZeroU32,
    /// How long a ticket or a refereed game lasts
    #[arg(long, value_name = "TIME", default_value = "24h", value_parser = parse_seconds, help_heading = "Limits")]
    expires_in: u64,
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
  tileproof serve --database scores.db --back-up copy.db";

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
        if let Some(copy) = &self.back_up {
            back_up(&self.database, copy)?;
            return Ok(ExitCode::SUCCESS);
        }
        let listener = TcpListener::bind((self.host, self.port))
            .with_context(|| format!("cannot listen on {}, port {}", self.host, self.port))?;
        let keys = self.keys.keys()?.map_or_else(|| self.keys_beside_database(), Ok)?;
        let server = Server::open(&self.database, keys, self.config())?;

        remark(format_args!(
            "Serving {} at http://{}",
            Printable(self.database.display()),
            listener.local_addr()?
        ));
        remark(if self.open {
            "Visitors may claim a nickname and play."
        } else {
            "Only the operator's key starts games; --open lets visitors play."
        });
        server.run(listener, interrupted())?;
        remark("Stopped.");
        Ok(ExitCode::SUCCESS)
    }

    fn keys_beside_database(&self) -> anyhow::Result<Keys> {
        let path = self.database.with_extension("key");
        if path.exists() {
            return Ok(read_key_file(&path)?.0);
        }
        // A new key would disown the tickets and signatures of the old one.
        ensure!(
            !self.database.exists(),
            "{} exists but {} does not; give its key with --key-file or TILEPROOF_KEY, or make a new one with `tileproof ticket new-key`",
            self.database.display(),
            path.display()
        );
        let keys = create_key_file(&path)?;
        remark(format_args!(
            "Made the operator's key in {}; keep it secret, and keep a copy.",
            Printable(path.display())
        ));
        Ok(keys)
    }

    fn config(&self) -> Config {
        let mut config = Config::default();
        config.open = self.open;
        config.cors_origins = self.cors_origin.clone();
        config.behind_proxy = self.behind_proxy;
        config.rate_limit = self.rate_limit;
        config.max_body_bytes = self.max_body_bytes;
        config.max_open_games = self.max_open_games;
        config.expires_in = Duration::from_secs(self.expires_in);
        config.request_timeout = Duration::from_secs(self.request_timeout);
        config.daily_attempts = self.daily_attempts;
        config
    }
}
