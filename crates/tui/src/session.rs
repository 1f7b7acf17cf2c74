//! A game in play, with the log that becomes its replay.

use std::io;
use std::time::Duration;

use tileproof_core::{Cell, Direction, Game, Rules, Seed};
use tileproof_record::{Action, Claims, Replay};
use tileproof_verify::History;

/// Where games and the best score are kept.
pub trait Store {
    /// The highest score of the games saved under these rules.
    fn best_score(&self) -> u64;

    /// Saves the game, in place of its last save.
    fn save(&mut self, session: &Session) -> io::Result<()>;

    /// Saves the game, and only then puts a new one in its place.
    fn start_over(&mut self, session: &mut Session) -> io::Result<()>;
}

/// A seeded game that logs its moves, undos and times, and pauses at 2048.
#[derive(Clone, Debug)]
pub struct Session {
    game: Game,
    log: Replay,
    since_last_event: Duration,
    keeps_going: bool,
    best_score: u64,
    spawned: Option<Cell>,
}

impl Session {
    /// A game at its opening.
    pub fn new(rules: Rules, seed: Seed, player: Option<String>) -> Self {
        let mut log = Replay::new(rules, seed.clone());
        log.player = player;
        Self::at(Game::new(rules, seed), log)
    }

    /// Takes up a game where its replay ends. None unless it is seeded and all its moves are legal.
    pub fn resume(mut replay: Replay) -> Option<Self> {
        let mut game = Game::new(replay.rules, replay.seed()?.clone());
        let history = History::of(&replay)?;
        for step in history.steps() {
            game.play(step.direction).ok()?;
        }
        // The seed gives the spawns, and a list of them would fall behind.
        replay.spawns = game.seed().clone().into();
        history.first_fault().is_none().then(|| Self::at(game, replay))
    }

    fn at(game: Game, log: Replay) -> Self {
        let keeps_going = game.is_won();
        let best_score = game.score();
        Self { game, log, since_last_event: Duration::ZERO, keeps_going, best_score, spawned: None }
    }

    /// The game as it stands.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The highest score that this game has had, before any undo.
    pub fn best_score(&self) -> u64 {
        self.best_score
    }

    /// Everything played so far, with true claims.
    pub fn replay(&self) -> Replay {
        let mut replay = self.log.clone();
        replay.claims = Claims::of(self.game.position());
        replay
    }

    /// Returns whether the move counted.
    pub(crate) fn play(&mut self, direction: Direction) -> bool {
        if self.is_paused() {
            return false;
        }
        let Ok(turn) = self.game.play(direction) else { return false };
        self.spawned = turn.spawn.map(|spawn| spawn.cell);
        self.best_score = self.best_score.max(self.game.score());
        self.note(Action::Move(direction));
        true
    }

    /// Returns whether there was a move to take back.
    pub(crate) fn undo(&mut self) -> bool {
        let undone = self.game.undo().is_some();
        if undone {
            self.spawned = None;
            self.note(Action::Undo);
        }
        undone
    }

    fn note(&mut self, action: Action) {
        let millis = std::mem::take(&mut self.since_last_event).as_millis();
        self.log.events.push(action, u32::try_from(millis).ok());
    }

    pub(crate) fn pass_time(&mut self, elapsed: Duration) {
        self.since_last_event += elapsed;
    }

    /// Whether the game waits at 2048 for the player to keep going or start over.
    pub(crate) fn is_paused(&self) -> bool {
        self.game.is_won() && !self.keeps_going && !self.game.is_over()
    }

    pub(crate) fn keep_going(&mut self) {
        self.keeps_going |= self.is_paused();
    }

    pub(crate) fn spawned(&self) -> Option<Cell> {
        self.spawned
    }

    /// What the game announces, if anything.
    pub(crate) fn news(&self) -> Option<&'static str> {
        match (self.game.is_won() && !self.keeps_going, self.game.is_over()) {
            (true, true) => Some("You made 2048! No moves left"),
            (true, false) => Some("You made 2048!"),
            (false, true) => Some("No moves left"),
            (false, false) => None,
        }
    }
}
