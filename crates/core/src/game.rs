use crate::{Board, Dealer, Direction, Directions, MoveError, Position, Rules, Seed, Spawn};

/// What one move did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Turn {
    /// The points scored.
    pub points: u64,
    /// The tile that appeared; none after the last move of a tutorial game.
    pub spawn: Option<Spawn>,
}

/// A seeded game in play.
#[derive(Clone, Debug)]
pub struct Game {
    seed: Seed,
    dealer: Dealer,
    position: Position,
    moves: Vec<Direction>,
    undos: u64,
    /// The position before every 64th move, from which an undo replays.
    checkpoints: Vec<Position>,
}

const CHECKPOINT_MOVES: usize = 64;

impl Game {
    /// A game at its opening.
    pub fn new(rules: Rules, seed: Seed) -> Self {
        let dealer = Dealer::new(rules, &seed);
        let mut game = Self {
            seed,
            dealer,
            position: Position::new(rules),
            moves: Vec::new(),
            undos: 0,
            checkpoints: Vec::new(),
        };
        for _ in 0..rules.opening_tiles() {
            game.spawn();
        }
        game
    }

    /// Slides the tiles and deals the next one.
    pub fn play(&mut self, direction: Direction) -> Result<Turn, MoveError> {
        let before = self.position;
        let points = self.position.slide(direction)?;
        if self.moves.len().is_multiple_of(CHECKPOINT_MOVES) {
            self.checkpoints.push(before);
        }
        self.moves.push(direction);
        Ok(Turn { points, spawn: self.spawn() })
    }

    /// Takes back the last move and its spawn, also after game over, and returns that move.
    pub fn undo(&mut self) -> Option<Direction> {
        self.position = self.checkpoints.pop()?;
        let mut since = self.moves.split_off(self.checkpoints.len() * CHECKPOINT_MOVES);
        self.dealer.seek((self.rules().opening_tiles() + self.moves.len()) as u64);
        let last = since.pop()?;
        for direction in since {
            self.play(direction).ok()?;
        }
        self.undos += 1;
        Some(last)
    }

    fn spawn(&mut self) -> Option<Spawn> {
        let spawn = self.dealer.deal(self.position.board())?;
        self.position.place(spawn).ok().map(|()| spawn)
    }

    /// The seed.
    pub fn seed(&self) -> &Seed {
        &self.seed
    }

    /// The rules in force.
    pub fn rules(&self) -> Rules {
        self.position.rules()
    }

    /// The game as a player sees it: everything but the coming spawns.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The moves that counted and were not taken back.
    pub fn moves(&self) -> &[Direction] {
        &self.moves
    }

    /// The number of moves that were taken back. A search should try its moves on a clone.
    pub fn undos(&self) -> u64 {
        self.undos
    }

    /// The board.
    pub fn board(&self) -> &Board {
        self.position.board()
    }

    /// The sum of all tiles made by merges.
    pub fn score(&self) -> u64 {
        self.position.score()
    }

    /// Whether a 2048 tile has been made.
    pub fn is_won(&self) -> bool {
        self.position.is_won()
    }

    /// Whether no further move counts.
    pub fn is_over(&self) -> bool {
        self.position.is_over()
    }

    /// The moves that count.
    pub fn legal_moves(&self) -> Directions {
        self.position.legal_moves()
    }
}
