//! Merges the fields of a table's row, a wrapper or a flag into the replay that they are about. Both
//! are checked, and any disagreement is a problem.

use std::fmt::Display;

use super::{GameFields, folded};
use crate::{Action, Anomaly, AnomalyKind, Events, ReadError, Replay, quote};

impl GameFields {
    /// Adds the fields to a game that they stand beside.
    pub fn added_to(self, mut game: Replay) -> Result<Replay, ReadError> {
        let mut outer = self.replay;
        let rules = game.rules;
        game.compare("rules", self.set, rules.set());
        game.compare("size", self.size, rules.size());
        game.compare("four_percent", self.four_percent, rules.four_percent().into());
        game.unchecked.append(&mut outer.unchecked);
        match game.seed().cloned() {
            Some(own) => game.compare("seed", self.seed, own),
            None if self.seed.is_some() => game.leave_unchecked("seed"),
            None => {}
        }
        match (self.spawns, game.spawns.list()) {
            (Some(spawns), Some(own)) if spawns != own => game.contradict("spawns", other_list()),
            (Some(_), None) => game.leave_unchecked("spawns"),
            _ => {}
        }
        if self.has_moves && !actions(&outer.events).eq(actions(&game.events)) {
            game.contradict("moves", other_list());
        }
        if self.times.is_some() {
            game.leave_unchecked("times");
        }
        if let Some(stated) = self.undos {
            // A replay need not show its undos, so only fewer than it has are a disagreement.
            let shown =
                actions(&game.events).filter(|&action| action == Action::Undo).count() as u64;
            let own = game.undos.saturating_add(shown);
            game.compare("undos", Some(stated.min(own)), own);
            game.undos = game.undos.max(stated.saturating_sub(shown));
        }

        let lower_case = |name: &Option<String>| name.as_deref().map(str::to_lowercase);
        if lower_case(&outer.player) != lower_case(&game.player) {
            game.player = game.merged("player", outer.player, game.player.clone());
        }
        game.ticket = game.merged("ticket", outer.ticket, game.ticket.clone());
        game.receipt = game.merged("receipt", outer.receipt, game.receipt.clone());
        game.meta = game.meta.or(outer.meta);

        if let Some(cells) = &self.flat_board {
            let size = Some(rules.size()).filter(|size| size.area() == cells.len());
            outer.claims.board = Some(folded(cells, size)?);
        }
        game.add_claims(outer.claims);
        for claims in self.aliased {
            game.add_claims(claims);
        }
        game.check_lengths().map(|()| game)
    }
}

fn actions(events: &Events) -> impl Iterator<Item = Action> {
    events.iter().map(|event| event.action)
}

fn other_list() -> ReadError {
    ReadError::malformed("they differ from the replay's")
}

impl Replay {
    /// Records a contradiction if `field` is `stated` beside the replay, and is not the replay's `own`.
    pub fn compare<T: PartialEq + Display>(&mut self, field: &str, stated: Option<T>, own: T) {
        if let Some(other) = stated.filter(|stated| *stated != own) {
            let expected = format_args!("{}, as the replay has", quote(own.to_string()));
            self.contradict(field, ReadError::found(other.to_string(), expected));
        }
    }

    fn contradict(&mut self, field: &str, error: ReadError) {
        let kind = AnomalyKind::Contradicts(error);
        self.anomalies.push(Anomaly { entry: None, line: None, field: field.into(), kind });
    }

    fn merged(
        &mut self,
        field: &str,
        stated: Option<String>,
        own: Option<String>,
    ) -> Option<String> {
        let Some(own) = own else { return stated };
        self.compare(field, stated.as_ref(), &own);
        Some(own)
    }
}
