//! What the operator decides.

use std::num::NonZeroU32;
use std::time::Duration;

/// A server's settings. The defaults suit a small public site.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    /// Whether visitors may claim a nickname and start games without the operator.
    pub open: bool,
    /// The origins whose pages may call the API, such as `https://example.com`, or `*` for all.
    pub cors_origins: Vec<String>,
    /// Whether a client's address is the last one in `X-Forwarded-For`.
    pub behind_proxy: bool,
    /// The requests a second allowed to each address but the operator's; 0 for no limit.
    pub rate_limit: u32,
    /// The largest request body.
    pub max_body_bytes: usize,
    /// The unfinished games and unused tickets that one player may hold.
    pub max_open_games: NonZeroU32,
    /// How long a ticket or a refereed game lasts. By default, one in a challenge lasts until that
    /// closes, and any other for a day.
    pub expires_in: Option<Duration>,
    /// How long a request's headers may take to arrive, and its body, and how long a client may
    /// leave an answer unread.
    pub request_timeout: Duration,
    /// Each player's attempts at the daily challenge; 0 for no daily challenge.
    pub daily_attempts: u32,
    /// Whether to start with keys that the database has never run with. Its earlier tickets and
    /// signatures can then no longer be checked.
    pub accept_new_key: bool,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            open: false,
            cors_origins: Vec::new(),
            behind_proxy: false,
            rate_limit: 50,
            max_body_bytes: 2 << 20,
            max_open_games: const { NonZeroU32::new(10).unwrap() },
            expires_in: None,
            request_timeout: Duration::from_secs(30),
            daily_attempts: 1,
            accept_new_key: false,
        }
    }
}
