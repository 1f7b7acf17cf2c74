//! A ticket and its text.

use base64::Engine;
use tileproof_core::{Rules, Seed};

use super::{BASE64, Keys, decode_array, hex};

const MAX_PLAYER_CHARS: usize = 64;

/// Why a ticket cannot be made or accepted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TicketError {
    /// A part is not what the format requires.
    #[error("the ticket is malformed: expected {0}")]
    Malformed(&'static str),
    /// The player's name is empty, too long or not plain text.
    #[error("expected a player of 1 to 64 characters, with no control character or outer space")]
    Player,
    /// None of the keys signed it, or it was changed since.
    #[error("the ticket was not signed with this key, or was changed")]
    Forged,
}

/// Permission for one player to play one seed, under given rules, until a given time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ticket {
    id: String,
    player: String,
    rules: Rules,
    seed: Seed,
    issued_at: u64,
    expires_at: u64,
    challenge: Option<String>,
}

impl Ticket {
    /// A ticket whose id and seed are the two halves of `random`, which must come from a
    /// cryptographic generator. It is good from `now` for `seconds`.
    pub fn new(
        player: &str,
        rules: Rules,
        now: u64,
        seconds: u64,
        random: [u8; 32],
    ) -> Result<Self, TicketError> {
        let (id, seed) = random.split_at(16);
        Self {
            id: hex(id),
            player: player.to_owned(),
            rules,
            seed: hex(seed).parse().map_err(|_| TicketError::Malformed("a seed"))?,
            issued_at: now,
            expires_at: now.saturating_add(seconds),
            challenge: None,
        }
        .well_formed()
    }

    /// The same ticket for a seed of the operator's choice.
    pub fn with_seed(self, seed: Seed) -> Self {
        Self { seed, ..self }
    }

    /// The same ticket under an id of the operator's choice: 1 to 64 letters, digits, `-` or `_`.
    pub fn with_id(self, id: &str) -> Result<Self, TicketError> {
        Self { id: id.to_owned(), ..self }.well_formed()
    }

    /// The same ticket as an entry to a challenge, whose name is 1 to 64 letters, digits, `-` or `_`.
    pub fn with_challenge(self, name: &str) -> Result<Self, TicketError> {
        Self { challenge: Some(name.to_owned()), ..self }.well_formed()
    }

    /// The ticket's text, signed with the newest key.
    pub fn sign(&self, keys: &Keys) -> String {
        let Self { id, rules, issued_at, expires_at, .. } = self;
        let set = rules.set();
        let size = rules.size();
        let four_percent = rules.four_percent();
        let seed = BASE64.encode(self.seed.as_str());
        let player = BASE64.encode(&self.player);
        let terms =
            format!("{id}.{set}.{size}.{four_percent}.{issued_at}.{expires_at}.{seed}.{player}");
        // Version 1 is enough without a challenge, and games that were built for it can read it.
        let body = match &self.challenge {
            Some(challenge) => format!("tpt2.{terms}.{challenge}"),
            None => format!("tpt1.{terms}"),
        };
        format!("{body}.{}", BASE64.encode(keys.tag(&body)))
    }

    /// Reads a ticket that one of `keys` signed. It may have expired.
    pub fn check(text: &str, keys: &Keys) -> Result<Self, TicketError> {
        let ticket = Self::read_unchecked(text)?;
        let (body, tag) = text.trim().rsplit_once('.').unwrap_or_default();
        let is_signed = decode_array(tag).is_some_and(|tag| keys.made(&tag, body));
        is_signed.then_some(ticket).ok_or(TicketError::Forged)
    }

    /// Reads what a ticket says without the key, as a game does to learn its seed and rules.
    pub fn read_unchecked(text: &str) -> Result<Self, TicketError> {
        use TicketError::Malformed;
        let parts: Vec<_> = text.trim().splitn(12, '.').collect();
        let (terms, challenge) = match &parts[..] {
            ["tpt1", terms @ .., _] => (terms, None),
            ["tpt2", terms @ .., challenge, _] => (terms, Some(*challenge)),
            _ => (&[][..], None),
        };
        let [id, set, size, four_percent, issued_at, expires_at, seed, player] = *terms else {
            return Err(Malformed("tpt1 and nine more parts, or tpt2 and ten, separated by dots"));
        };
        let rules = || {
            let rules = Rules::new(set.parse().ok()?, size.parse().ok()?);
            rules.with_four_percent(four_percent.parse().ok()?).ok()
        };
        let time = |digits: &str| digits.parse().map_err(|_| Malformed("times in whole seconds"));
        let decoded = |part| String::from_utf8(BASE64.decode(part).ok()?).ok();
        let seed = decoded(seed).and_then(|seed| seed.parse().ok());
        Self {
            id: id.to_owned(),
            player: decoded(player).ok_or(Malformed("a player in base64url, without padding"))?,
            rules: rules()
                .ok_or(Malformed("rules, size and rate of 4s, such as classic.4x4.10"))?,
            seed: seed.ok_or(Malformed("a seed in base64url, without padding"))?,
            issued_at: time(issued_at)?,
            expires_at: time(expires_at)?,
            challenge: challenge.map(String::from),
        }
        .well_formed()
    }

    /// Whether a ticket can name this player.
    pub fn check_player(name: &str) -> Result<(), TicketError> {
        let is_plain = !name.contains(char::is_control) && name.trim() == name;
        let fits = (1..=MAX_PLAYER_CHARS).contains(&name.chars().count());
        (is_plain && fits).then_some(()).ok_or(TicketError::Player)
    }

    fn well_formed(self) -> Result<Self, TicketError> {
        Self::check_player(&self.player)?;
        let is_label = |text: &String| {
            (1..=64).contains(&text.len())
                && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        };
        let expected = if !is_label(&self.id) {
            "an id of 1 to 64 letters, digits, - or _"
        } else if !self.challenge.iter().all(is_label) {
            "a challenge of 1 to 64 letters, digits, - or _"
        } else if self.expires_at <= self.issued_at {
            "an expiry after the time of issue"
        } else if self.expires_at >= 100_000_000_000 {
            // Milliseconds, as JavaScript's clock gives, would make a ticket that never expires.
            "times in seconds since 1970, not milliseconds, before the year 5000"
        } else {
            return Ok(self);
        };
        Err(TicketError::Malformed(expected))
    }

    /// What the operator stores, so that the ticket counts once.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Whose ticket it is.
    pub fn player(&self) -> &str {
        &self.player
    }

    /// The challenge that it enters.
    pub fn challenge(&self) -> Option<&str> {
        self.challenge.as_deref()
    }

    /// The rules to play by.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The seed to play.
    pub fn seed(&self) -> &Seed {
        &self.seed
    }

    /// When it was issued.
    pub fn issued_at(&self) -> u64 {
        self.issued_at
    }

    /// The first second at which a game is too late.
    pub fn expires_at(&self) -> u64 {
        self.expires_at
    }
}
