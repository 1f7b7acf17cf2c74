//! Checks a game against the policy.

use tileproof_core::{Rules, Seed};
use tileproof_logs::Source;
use tileproof_record::names::Role;
use tileproof_record::{ClaimColumn, Format, Replay, quote};

use crate::replayer::Replayed;
use crate::site::fits_rate;
use crate::{ClaimKind, Code, Evidence, Note, Policy, Verdict};

impl Policy {
    /// Turns each problem that the policy allows into a note. If the policy checks rewards, the note
    /// about a shaped reward turns into a problem.
    pub(crate) fn excuse(&self, verdict: &mut Verdict) {
        let is_shaped =
            |note: &mut Note| self.check_rewards && matches!(note, Note::ShapedReward(_));
        for note in verdict.notes.extract_if(.., is_shaped) {
            if let Note::ShapedReward(problem) = note {
                let place = verdict.problems.partition_point(|other| {
                    other.move_number().is_some() && other.move_number() <= problem.move_number()
                });
                verdict.problems.insert(place, *problem);
                verdict.checked.insert(ClaimKind::Reward);
            }
        }
        for note in &verdict.notes {
            if let Note::ShapedReward(problem) = note {
                verdict.unchecked.extend(problem.field().map(String::from));
            }
        }
        let allowed = verdict.problems.extract_if(.., |problem| self.excuses(problem));
        verdict.notes.extend(allowed.map(|problem| Note::Allowed(problem.into())));
    }

    /// Adds a problem to the verdict for each demand that its game fails.
    #[inline]
    pub(crate) fn enforce(
        &self,
        replay: &Replay,
        replayed: Option<&Replayed>,
        verdict: &mut Verdict,
    ) {
        self.enforce_rules(replay, replayed.map_or(0, |found| found.outcome.breaks), verdict);
        self.enforce_site(replay, verdict);
        let has_no_step = replay.steps.is_some() && replay.events.is_empty();
        if self.check_rewards && !verdict.checked.contains(ClaimKind::Reward) && !has_no_step {
            verdict.refuse(Code::RewardMismatch, "the policy checks rewards, and the log has none");
        }
        let is_mask = |column: &ClaimColumn| column.role == Role::LegalMoves;
        if self.check_legal_moves && !replay.steps.iter().flat_map(|log| &log.claims).any(is_mask) {
            let message = "the policy checks legal moves, and the log has none";
            verdict.refuse(Code::LegalMovesMismatch, message);
        }
        let is_seeded =
            replay.seed().is_some() || (!self.ranked && verdict.evidence == Some(Evidence::Seeded));
        if (self.ranked || self.require_seeded) && !is_seeded {
            verdict.refuse(
                Code::NotSeeded,
                "the policy requires seeded spawns; the game must take its new tiles from \
                 tileproof's spawn rule, and send the seed",
            );
        }
        if (self.ranked || self.require_score) && !verdict.checked.contains(ClaimKind::Score) {
            verdict.refuse(
                Code::NoScoreClaim,
                "the policy requires a score claim that can be checked",
            );
        }
        if self.require_finished && verdict.over != Some(true) {
            verdict
                .refuse(Code::NotFinished, "the policy requires a game that is shown to be over");
        }
        if let (true, undos @ 1..) = (self.ranked || self.forbid_undo, verdict.undos) {
            verdict.refuse(
                Code::UndoUsed,
                format_args!("the policy forbids undo, and the game has {undos}"),
            );
        }
        if let (true, skipped @ 1..) = (self.strict || self.forbid_skipped, verdict.skipped) {
            let message = format_args!(
                "the policy forbids moves that change nothing, and the log has {skipped}"
            );
            verdict.refuse(Code::SkippedMoves, message);
        }
        if self.forbid_ai && replay.notes.contains(&tileproof_record::Note::SiteAi) {
            verdict.refuse(Code::AiAssisted, "the policy forbids help from an AI, and the site marks that its AI made some moves");
        }
        if self.strict && verdict.partial {
            verdict.refuse(Code::PartialLog, "the policy requires a log that begins at an opening");
        }
        if self.single && verdict.source().is_some_and(|source| !source.is_only()) {
            verdict.refuse(
                Code::MultipleGames,
                "the policy requires exactly one game, and the input has more",
            );
        }
        if (self.ranked || self.strict) && replay.unknown_keys().next().is_some() {
            let keys = Vec::from_iter(replay.unknown_keys().map(|key| quote(&key.name))).join(", ");
            let is_table = verdict.source().and_then(Source::format) == Some(Format::Table);
            let advice = if is_table {
                "to accept a column, pass --ignore-field"
            } else {
                "put your own data under meta"
            };
            let message = format_args!("unknown keys were not checked: {keys}; {advice}");
            verdict.refuse(Code::UnknownKey, message);
        }
    }

    #[inline]
    fn enforce_site(&self, replay: &Replay, verdict: &mut Verdict) {
        if self.site.is_empty() {
            return;
        }
        let (code, found) = match replay.site_game().map(|game| &game.dealer) {
            Some(Ok(dealer)) if self.site.contains(&dealer.site()) => return,
            Some(Ok(dealer)) => (Code::NotSeeded, format!("the seed is {}'s", dealer.site())),
            Some(Err(reason)) => (Code::Unsupported, reason.to_string()),
            None => (Code::NotSeeded, "the game is in none of its formats".into()),
        };
        let site = Vec::from_iter(self.site.iter().map(|site| site.name())).join("'s or ");
        verdict.refuse(
            code,
            format_args!("the policy requires spawns from {site}'s seed, and {found}"),
        );
    }

    #[inline]
    fn enforce_rules(&self, replay: &Replay, breaks: u64, verdict: &mut Verdict) {
        let of_site = replay.site_game().filter(|_| verdict.evidence == Some(Evidence::Site));
        let seed = of_site.map_or(replay.seed().map(Seed::as_str), |game| game.seed.as_deref());
        if let Some(required) =
            self.seed.as_ref().filter(|required| Some(required.as_str()) != seed)
        {
            let found = seed.map_or("none".into(), |seed| format!("{seed:?}"));
            let message = format_args!(
                "the policy requires the seed {:?}, and the game has {found}",
                required.as_str()
            );
            verdict.refuse(Code::SeedMismatch, message);
        }
        let rules = replay.rules;
        let preset = self.ranked.then(Rules::default);
        let set = self.rules.or(preset.map(Rules::set));
        let size = self.size.or(preset.map(Rules::size));
        // The preset's rate is the usual one of whichever rule set is required.
        let percent = self
            .four_percent
            .or(preset.map(|_| Rules::new(set.unwrap_or_default(), rules.size()).four_percent()));
        let mut mismatch = |required: String, found: String| {
            verdict.refuse(
                Code::RulesMismatch,
                format_args!("the policy requires {required}, and the game has {found}"),
            );
        };
        if let Some(set) = set.filter(|&set| set != rules.set() || breaks > 0) {
            let found =
                if breaks > 0 { "paid breaks".into() } else { format!("{} rules", rules.set()) };
            mismatch(format!("{set} rules"), found);
        } else if let Some(percent) = percent
            .filter(|&percent| percent != rules.four_percent() && !fits_rate(replay, percent))
        {
            mismatch(format!("{percent}% 4s"), format!("{}%", rules.four_percent()));
        }
        if let Some(size) = size.filter(|&size| size != rules.size()) {
            mismatch(format!("a {size} board"), rules.size().to_string());
        }
    }
}
