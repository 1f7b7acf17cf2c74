//! The solved boards in the user's cache folder.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::Context;
use etcetera::BaseStrategy;
use indicatif::HumanBytes;
use tileproof_analysis::{BoardReview, Puzzle, Solution};
use tileproof_core::{Board, Rules};

use crate::atomic_file::AtomicFile;
use crate::guard::OutputKind;
use crate::terminal;
use crate::writing::create_folder;

/// The solution from the cache, with `only` as in [`Puzzle::read`]. If the cache has no sound one,
/// it is solved and kept.
pub(crate) fn solution(puzzle: Puzzle, only: Option<&[Board]>) -> Solution {
    let path = path_of(puzzle);
    if let Ok(path) = &path
        && let Ok(file) = File::open(path)
    {
        if let Some(solution) = puzzle.read(file, only) {
            return solution;
        }
        terminal::warning(format_args!("{} is damaged or outdated", path.display()));
    }
    terminal::remark(format_args!("solving {}", puzzle.rules()));
    let solution = puzzle.solve(terminal::fraction_bar());
    if let Err(error) = path.and_then(|path| keep(&solution, &path)) {
        terminal::warning(format_args!("the table is not kept for next time: {error:#}"));
    }
    solution
}

/// Reviews one board, with exact values if its size can be solved.
pub(crate) fn review_board(rules: Rules, board: &Board) -> anyhow::Result<BoardReview> {
    let solution = Puzzle::of(rules).map(|puzzle| {
        // A board that no game reaches is solved down to any boards of the table.
        let part = solution(puzzle, Some(&[*board]));
        if part.moves(board).is_some() { part } else { solution(puzzle, None) }
    });
    Ok(BoardReview::of(rules, board, solution.as_ref())?)
}

/// The solutions that a run over many games needs, each loaded when its first game comes.
pub(crate) struct Solutions {
    /// One rate serves all games, so that inputs cannot ask for a hundred tables of a size.
    four_percent: u8,
    loaded: Mutex<BTreeMap<Puzzle, Solution>>,
}

impl Solutions {
    pub(crate) fn new(four_percent: Option<u8>) -> Self {
        let four_percent = four_percent.unwrap_or(Rules::default().four_percent());
        Self { four_percent, loaded: Mutex::default() }
    }

    /// None for rules that are not solved.
    pub(crate) fn get(&self, rules: Rules) -> Option<Solution> {
        let puzzle = Puzzle::of(rules.with_four_percent(self.four_percent.into()).ok()?)?;
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        Some(loaded.entry(puzzle).or_insert_with(|| solution(puzzle, None)).clone())
    }

    pub(crate) fn were_used(&self) -> bool {
        !self.loaded.lock().unwrap_or_else(PoisonError::into_inner).is_empty()
    }
}

fn path_of(puzzle: Puzzle) -> anyhow::Result<PathBuf> {
    let size = puzzle.rules().size();
    let fours = puzzle.rules().four_percent();
    let user = etcetera::choose_base_strategy().context("found no home folder")?;
    Ok(user.cache_dir().join("tileproof").join(format!("{size}-{fours}.table")))
}

fn keep(solution: &Solution, path: &Path) -> anyhow::Result<()> {
    create_folder(path.parent().unwrap_or(path))?;
    let mut file = AtomicFile::create(path, OutputKind::Update)?;
    solution.write(&mut file)?;
    file.commit()?;
    let states = solution.states();
    let size = HumanBytes(fs::metadata(path)?.len());
    terminal::remark(format_args!("solved {states} states; kept {size} in {}", path.display()));
    Ok(())
}
