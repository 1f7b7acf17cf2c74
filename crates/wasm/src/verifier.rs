//! Verdicts and tickets.

use tileproof_core::{Rules, Seed};
use tileproof_logs::Reader;
use tileproof_verify::ticket::{Gate, Keys, RefereeKey, Ticket};
use tileproof_verify::{Code, Policy, Run, Verifier};
use wasm_bindgen::prelude::*;

use crate::engine::rules;

/// A run whose verdicts are JSON.
#[wasm_bindgen]
pub struct Judge(pub(crate) Run);

#[wasm_bindgen]
impl Judge {
    /// A judge with a policy in JSON, or else in TOML.
    #[wasm_bindgen(constructor)]
    pub fn new(policy: &str, is_json: bool) -> Result<Self, JsError> {
        let policy = if is_json {
            // By way of a value, so that no error cites a column of text that the caller never saw.
            serde_json::from_value(serde_json::from_str(policy)?)?
        } else {
            Policy::from_toml(policy.as_bytes())?
        };
        Ok(Self(Run::new(Verifier::new(policy))))
    }

    /// Requires a signature by one of the operator's `keys`, or else of the referees.
    pub fn require_signature(
        &mut self,
        keys: Option<String>,
        referee_keys: Vec<String>,
        received_at: f64,
        player: Option<String>,
        seed_hash: Option<String>,
        challenge: Option<String>,
    ) -> Result<(), JsError> {
        let referees = referee_keys.iter().map(|key| key.parse::<RefereeKey>());
        let mut gate = match keys {
            Some(keys) => Gate::new(keys.parse()?),
            None => Gate::refereed(referees.collect::<Result<Vec<_>, _>>()?),
        };
        if let Some(player) = player {
            gate = gate.with_player(&player);
        }
        if let Some(name) = challenge {
            gate = gate.with_challenge(&name);
        }
        if let Some(hash) = seed_hash {
            gate = gate.with_seed_hash(&hash);
        }
        self.0 =
            Run::new(self.0.verifier().clone().with_gate(gate)).received_at(received_at as u64);
        Ok(())
    }

    /// The verdict on a submission, which must be exactly one game.
    pub fn verify(&mut self, submission: &[u8]) -> Result<String, JsError> {
        let mut object = Vec::with_capacity(1024);
        self.0.verify_submission(submission).write_json(&mut object)?;
        Ok(String::from_utf8(object)?)
    }

    /// A submission that was received at `received_at` as JSON with a receipt, if it is valid.
    pub fn stamp(
        &self,
        submission: &[u8],
        keys: &str,
        received_at: f64,
    ) -> Result<Option<String>, JsError> {
        // A ticket counts once in a run, and the verdict is asked for next.
        let verdict = self.0.clone().verify_submission(submission);
        let options = self.0.verifier().policy().read_options();
        let Ok(replay) = Reader::new(submission, "submission", &options).single() else {
            return Ok(None);
        };
        let stamped = keys.parse::<Keys>()?.stamp(replay, &verdict, received_at as u64);
        Ok(stamped.map(|replay| replay.to_json()).transpose()?)
    }

    /// The list of the verdicts on all games of `log`, and one more if they fail together.
    pub fn verify_all(&mut self, log: &[u8]) -> Result<String, JsError> {
        let mut list = Vec::new();
        let mut count = 0;
        for verdict in self.0.read(log, "log").take(MOST_GAMES + 1) {
            list.push(if count == 0 { b'[' } else { b',' });
            verdict.write_json(&mut list)?;
            count += 1;
        }
        if let Some(verdict) = self.0.closing_verdict() {
            list.push(b',');
            verdict.write_json(&mut list)?;
        }
        list.push(b']');
        match count {
            0 => Err(JsError::new("found no game")),
            1..=MOST_GAMES => Ok(String::from_utf8(list)?),
            _ => Err(JsError::new(&format!("found more than {MOST_GAMES} games; split the log"))),
        }
    }

    /// The answer for all that was judged.
    pub fn status(&self) -> String {
        self.0.status().name().into()
    }
}

/// All the verdicts of one call have to fit in one JavaScript string.
const MOST_GAMES: usize = 200_000;

/// The name of every problem code, from which the build makes their type.
#[wasm_bindgen]
pub fn codes() -> Vec<String> {
    Code::NAMES.iter().map(|&name| name.into()).collect()
}

/// A key as a line of a key file, from 32 random bytes.
#[wasm_bindgen]
pub fn new_key(random: &[u8]) -> Result<String, JsError> {
    Ok(Keys::new(random.try_into()?).reveal_newest())
}

/// The seed, if one is chosen, and the rules of a ticket to be issued.
#[wasm_bindgen]
pub struct Offer {
    seed: Option<Seed>,
    rules: Rules,
}

#[wasm_bindgen]
impl Offer {
    /// An offer with the default for each part that is missing.
    #[wasm_bindgen(constructor)]
    pub fn new(
        seed: Option<String>,
        set: Option<String>,
        size: Option<String>,
        four_percent: Option<u32>,
    ) -> Result<Self, JsError> {
        let seed = seed.map(|seed| seed.parse()).transpose()?;
        Ok(Self { seed, rules: rules(set, size, four_percent)? })
    }

    /// The signed ticket for `player`, good from `now` for `seconds`, from 32 random bytes.
    pub fn sign(
        self,
        keys: &str,
        player: &str,
        challenge: Option<String>,
        now: f64,
        seconds: u32,
        random: &[u8],
    ) -> Result<String, JsError> {
        let ticket =
            Ticket::new(player, self.rules, now as u64, seconds.into(), random.try_into()?)?;
        let ticket =
            challenge.iter().try_fold(ticket, |ticket, name| ticket.with_challenge(name))?;
        Ok(self.seed.into_iter().fold(ticket, Ticket::with_seed).sign(&keys.parse()?))
    }
}
