//! The saved games and best scores.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::Context;
use tileproof_core::{Rules, Seed};
use tileproof_record::decode_text;
use tileproof_tui::{Session, Store};
use tileproof_verify::History;

use crate::atomic_file::AtomicFile;
use crate::terminal::{self, Printable};
use crate::writing::names_binary;

const GAMES: &str = "games";
const BEST_SCORES: &str = "best.json";

/// How each new game begins.
pub(super) struct Start {
    pub rules: Rules,
    pub seed: Option<Seed>,
    pub player: Option<String>,
}

impl Start {
    pub(super) fn like(session: &Session) -> Self {
        Self { rules: session.game().rules(), seed: None, player: session.replay().player }
    }

    pub(super) fn session(&self) -> anyhow::Result<Session> {
        let seed = match &self.seed {
            Some(seed) => seed.clone(),
            None => format!("{:016x}", getrandom::u64().map_err(anyhow::Error::msg)?).parse()?,
        };
        Ok(Session::new(self.rules, seed, self.player.clone()))
    }
}

pub(super) struct Folder {
    home: PathBuf,
    start: Start,
    /// The name after which games are numbered, if the user gave one.
    output: Option<PathBuf>,
    /// The file of the game in play, once it has one.
    file: Option<PathBuf>,
    saved: Vec<PathBuf>,
    best_score: u64,
    /// Why the best score could not be kept, which must not keep a game from being saved.
    best_score_error: Option<anyhow::Error>,
}

impl Folder {
    pub(super) fn open(home: PathBuf, output: Option<PathBuf>, start: Start) -> Self {
        let file = output.clone();
        let mut folder = Self {
            home,
            start,
            output,
            file,
            saved: Vec::new(),
            best_score: 0,
            best_score_error: None,
        };
        folder.best_score_error = folder.raise_best_score(0).err();
        folder
    }

    pub(super) fn continue_in(&mut self, file: PathBuf) {
        self.file = Some(file);
    }

    /// Tells the user where the games are.
    pub(super) fn report(&self) {
        if let Some(error) = &self.best_score_error {
            terminal::warning(format_args!("the best score was not kept: {error:#}"));
        }
        for file in &self.saved {
            terminal::remark(format_args!("saved {}", Printable(file.display())));
        }
    }

    /// Reads the file afresh each time, since another game may be running.
    fn raise_best_score(&mut self, score: u64) -> anyhow::Result<()> {
        self.best_score = self.best_score.max(score);
        let path = self.home.join(BEST_SCORES);
        let read = || -> anyhow::Result<BTreeMap<String, u64>> {
            match fs::read(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => Ok(BTreeMap::new()),
                bytes => Ok(serde_json::from_str(&decode_text(&bytes?))?),
            }
        };
        let mut scores = read().with_context(|| format!("cannot read {}", path.display()))?;
        let stored = scores.entry(self.start.rules.to_string()).or_default();
        self.best_score = self.best_score.max(*stored);
        if std::mem::replace(stored, self.best_score) < self.best_score {
            create_folder(&self.home)?;
            AtomicFile::replace(&path, serde_json::to_string_pretty(&scores)? + "\n")?;
        }
        Ok(())
    }

    /// Takes the first free name by creating the file, so that two games at once get two names.
    fn reserve_file(&self) -> anyhow::Result<PathBuf> {
        let (pattern, mut number) = match &self.output {
            Some(output) => (output.clone(), 2),
            None => (create_folder(&self.home.join(GAMES))?.join("game.json"), 1_u64),
        };
        loop {
            let mut name = pattern.file_stem().unwrap_or_default().to_owned();
            name.push(format!("-{number}"));
            let path = pattern
                .with_file_name(name)
                .with_added_extension(pattern.extension().unwrap_or_default());
            match File::create_new(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
                created => {
                    return created
                        .with_context(|| format!("cannot write {}", path.display()))
                        .map(|_| path);
                }
            }
        }
    }

    fn write(&mut self, session: &Session) -> anyhow::Result<()> {
        let replay = session.replay();
        // A game without a move is only worth a file that was asked for, and is not there yet.
        if replay.events.is_empty() && self.file.as_ref().is_none_or(|file| file.exists()) {
            return Ok(());
        }
        let file = self.file.clone().map_or_else(|| self.reserve_file(), Ok)?;
        self.file = Some(file.clone());
        if names_binary(&file)? {
            AtomicFile::replace(&file, History::compact(&replay)?.to_binary()?)?;
        } else {
            AtomicFile::replace(&file, replay.to_json()? + "\n")?;
        }
        if self.saved.last() != Some(&file) {
            self.saved.push(file);
        }
        self.best_score_error = self.raise_best_score(session.best_score()).err();
        Ok(())
    }
}

impl Store for Folder {
    fn best_score(&self) -> u64 {
        self.best_score
    }

    fn save(&mut self, session: &Session) -> io::Result<()> {
        self.write(session).map_err(|error| io::Error::other(format!("{error:#}")))
    }

    fn start_over(&mut self, session: &mut Session) -> io::Result<()> {
        let next = self.start.session().map_err(io::Error::other)?;
        if !session.replay().events.is_empty() {
            self.save(session)?;
            self.file = None;
        }
        *session = next;
        Ok(())
    }
}

fn create_folder(path: &Path) -> anyhow::Result<&Path> {
    fs::create_dir_all(path).with_context(|| format!("cannot create {}", path.display()))?;
    Ok(path)
}

/// The game that was saved last in `home`.
pub(super) fn latest_game(home: &Path) -> anyhow::Result<PathBuf> {
    let folder = home.join(GAMES);
    let games = fs::read_dir(&folder).into_iter().flatten().flatten().filter_map(|entry| {
        let found = entry.metadata().ok().filter(|found| found.len() > 0)?;
        // Numbers break a tie in time, and the longer of two is the larger.
        let name = entry.file_name().into_string().ok().filter(|name| name.ends_with(".json"))?;
        Some((found.modified().ok()?, name.len(), entry.path()))
    });
    let latest = games.max().map(|(.., path)| path);
    latest.with_context(|| format!("there is no game to resume in {}", folder.display()))
}
