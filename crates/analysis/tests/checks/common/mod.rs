use tileproof_analysis::Strategy;
use tileproof_core::Rules;
use tileproof_record::Replay;
use tileproof_verify::History;

/// The routine's game on `seed`.
pub(crate) fn played(seed: u64) -> Replay {
    Replay::from(&Strategy::Routine.play(Rules::default(), seed.into(), usize::MAX))
}

pub(crate) fn history(replay: &Replay) -> History {
    History::of(replay).unwrap()
}

/// The same game with its seed replaced by its spawns.
pub(crate) fn logged(replay: &Replay) -> Replay {
    let history = history(replay);
    let spawns = history.opening().tiles().chain(history.steps().filter_map(|step| step.spawn));
    let mut logged = replay.clone();
    logged.spawns = Vec::from_iter(spawns).into();
    logged
}
