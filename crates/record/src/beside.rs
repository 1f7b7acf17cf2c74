//! What a table's row, a wrapper or a flag says of a replay. This is the one place where that is
//! merged, so that both are checked and any disagreement is a problem.

use std::fmt::Display;

use tileproof_core::{RuleSet, Seed, Size, Spawn};

use crate::error::quote;
use crate::{Action, Claims, Events, ReadError, Replay, Says, Statement};

pub(crate) struct Beside {
    pub seed: Option<Seed>,
    pub set: Option<RuleSet>,
    pub size: Option<Size>,
    pub four_percent: Option<u64>,
    pub events: Option<Events>,
    pub spawns: Option<Vec<Spawn>>,
    pub has_times: bool,
    pub undos: Option<u64>,
    /// Its claims, texts and unknown keys.
    pub rest: Replay,
}

impl Beside {
    pub(crate) fn added_to(self, mut replay: Replay) -> Result<Replay, ReadError> {
        let (rules, rest) = (replay.rules, self.rest);
        replay.compare("rules", self.set, rules.set());
        replay.compare("size", self.size, rules.size());
        replay.compare("four_percent", self.four_percent, rules.four_percent().into());
        match replay.seed().cloned() {
            Some(own) => replay.compare("seed", self.seed, own),
            None if self.seed.is_some() => replay.unchecked.push("seed".into()),
            None => {}
        }
        match replay.spawns.list() {
            Some(own) if self.spawns.as_deref().is_some_and(|spawns| spawns != own) => {
                replay.contradict("spawns")
            }
            None if self.spawns.is_some() => replay.unchecked.push("spawns".into()),
            _ => {}
        }
        let actions = |events: &Events| Vec::from_iter(events.iter().map(|event| event.action));
        if self.events.is_some_and(|events| actions(&events) != actions(&replay.events)) {
            replay.contradict("moves");
        }
        if self.has_times {
            replay.unchecked.push("times".into());
        }
        if let Some(admitted) = self.undos {
            // A replay need not show its undos, so only fewer than it has are a disagreement.
            let shown =
                replay.events.iter().filter(|event| event.action == Action::Undo).count() as u64;
            let own = replay.undos.saturating_add(shown);
            replay.compare("undos", Some(admitted.min(own)), own);
            replay.undos = replay.undos.max(admitted.saturating_sub(shown));
        }

        let is_same_name = |own: &String| {
            rest.player.as_ref().is_some_and(|name| name.to_lowercase() == own.to_lowercase())
        };
        let player =
            rest.player.clone().filter(|_| !replay.player.as_ref().is_some_and(is_same_name));
        replay.player = replay.merged("player", player, replay.player.clone());
        replay.ticket = replay.merged("ticket", rest.ticket, replay.ticket.clone());
        replay.receipt = replay.merged("receipt", rest.receipt, replay.receipt.clone());
        replay.meta = replay.meta.or(rest.meta);

        let Claims { score, max_tile, over, won, board, moves } = rest.claims;
        let claims = [
            score.map(Says::Score),
            max_tile.map(Says::MaxTile),
            over.map(Says::Over),
            won.map(Says::Won),
            board.map(|board| Says::Board(board.into())),
            moves.map(Says::MoveCount),
        ];
        for statement in claims
            .into_iter()
            .flatten()
            .map(|says| Statement::of_game("", says))
            .chain(rest.statements)
        {
            replay.claim(statement);
        }
        replay.unknown_keys.extend(rest.unknown_keys);
        replay.unchecked.extend(rest.unchecked);
        replay.check_lengths().map(|()| replay)
    }
}

impl Replay {
    #[doc(hidden)]
    pub fn compare<T: PartialEq + Display>(&mut self, field: &str, beside: Option<T>, own: T) {
        if let Some(other) = beside.filter(|beside| *beside != own) {
            let error = ReadError::found(
                other.to_string(),
                format_args!("{}, as the replay has", quote(own.to_string())),
            );
            self.statements.push(Statement::of_game(field, Says::Contradicts(error)));
        }
    }

    fn contradict(&mut self, field: &str) {
        let error = ReadError::malformed("they are not those of the replay");
        self.statements.push(Statement::of_game(field, Says::Contradicts(error)));
    }

    fn merged(
        &mut self,
        field: &str,
        beside: Option<String>,
        own: Option<String>,
    ) -> Option<String> {
        let Some(own) = own else { return beside };
        self.compare(field, beside.as_ref(), &own);
        Some(own)
    }
}
