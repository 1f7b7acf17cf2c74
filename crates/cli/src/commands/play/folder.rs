//! The saved games and best scores.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::Context;
use tileproof_core::{Rules, Seed};
use tileproof_logs::{ReadOptions, decode_text};
use tileproof_tui::{Session, Store};
use tileproof_verify::History;

use crate::atomic_file::{AtomicFile, Lock};
use crate::guard::{ForceArg, OutputKind};
use crate::terminal::{self, Printable};
use crate::writing::{create_folder, names_binary};

const GAMES: &str = "games";
const BEST_SCORES: &str = "best.json";
/// Far more than a score for each of the rules takes.
const MOST_SCORE_BYTES: usize = 1 << 20;

/// How each new game begins.
pub(super) struct NewGameSettings {
    pub rules: Rules,
    pub seed: Option<Seed>,
    pub player: Option<String>,
}

impl NewGameSettings {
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

pub(super) struct GameFolder {
    home: PathBuf,
    start: NewGameSettings,
    /// The name after which games are numbered, if the user gave one.
    output: Option<PathBuf>,
    /// The file of the game in play, once it has one.
    file: Option<PathBuf>,
    /// What that file held when this run last read or wrote it; none if it has done neither.
    file_bytes: Option<Vec<u8>>,
    /// The number of the game's moves and undos that are in some file.
    entries_kept: usize,
    force: ForceArg,
    /// What became of each file, in words.
    news: Vec<String>,
    best_score: u64,
    /// Why the best score could not be kept, which must not keep a game from being saved.
    best_score_error: Option<anyhow::Error>,
}

impl GameFolder {
    pub(super) fn open(
        home: PathBuf,
        output: Option<PathBuf>,
        force: ForceArg,
        start: NewGameSettings,
    ) -> Self {
        let file = output.clone();
        let mut folder = Self {
            home,
            start,
            output,
            file,
            file_bytes: None,
            entries_kept: 0,
            force,
            news: Vec::new(),
            best_score: 0,
            best_score_error: None,
        };
        folder.best_score_error = folder.raise_best_score(0).err();
        folder
    }

    /// Notes that `session` is in a file already, with the file and its bytes if it goes back there.
    pub(super) fn continue_from(&mut self, session: &Session, file: Option<(PathBuf, Vec<u8>)>) {
        self.entries_kept = session.replay().events.len();
        if let Some((file, bytes)) = file {
            self.file = Some(file);
            self.file_bytes = Some(bytes);
        }
    }

    /// Tells the user where the games are.
    pub(super) fn report(&self) {
        if let Some(error) = &self.best_score_error {
            terminal::warning(format_args!("the best score was not kept: {error:#}"));
        }
        for news in &self.news {
            terminal::remark(Printable(news));
        }
    }

    /// Reads the file afresh each time, since another game may be running.
    fn raise_best_score(&mut self, score: u64) -> anyhow::Result<()> {
        self.best_score = self.best_score.max(score);
        let path = self.home.join(BEST_SCORES);
        if self.best_score == 0 && !path.exists() {
            return Ok(());
        }
        create_folder(&self.home)?;
        let cannot_read = || format!("cannot read {}", path.display());
        let lock = lock_or_create(&path).with_context(cannot_read)?;
        let mut scores: BTreeMap<String, u64> =
            match decode_text(&lock.read(MOST_SCORE_BYTES)?).as_str() {
                "" => BTreeMap::new(),
                text => serde_json::from_str(text).with_context(cannot_read)?,
            };
        let stored = scores.entry(self.start.rules.to_string()).or_default();
        self.best_score = self.best_score.max(*stored);
        if std::mem::replace(stored, self.best_score) < self.best_score {
            AtomicFile::replace(
                &path,
                OutputKind::Update,
                serde_json::to_string_pretty(&scores)? + "\n",
            )?;
        }
        Ok(())
    }

    /// Takes the first free name by creating the file, so that two games at once get two names.
    fn reserve_file(&self) -> anyhow::Result<PathBuf> {
        let (pattern, mut number) = match &self.output {
            Some(output) => (output.clone(), 2),
            None => {
                let games = self.home.join(GAMES);
                create_folder(&games)?;
                (games.join("game.json"), 1_u64)
            }
        };
        loop {
            let mut name = pattern.file_stem().unwrap_or_default().to_owned();
            name.push(format!("-{number}"));
            let path = pattern
                .with_file_name(name)
                .with_added_extension(pattern.extension().unwrap_or_default());
            match File::create_new(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
                Err(error) => {
                    return Err(error).context(format!("cannot write {}", path.display()));
                }
                Ok(_) => return Ok(path),
            }
        }
    }

    fn write(&mut self, session: &Session) -> anyhow::Result<()> {
        let entries = session.replay().events.len();
        // A game without a new move is only worth a file that was asked for, and is not there yet.
        if entries == self.entries_kept && self.file.as_ref().is_none_or(|file| file.exists()) {
            return Ok(());
        }
        let (file, _lock) = self.claim_file()?;
        let bytes = if names_binary(&file)? {
            History::compact(&session.replay())?.to_binary()?
        } else {
            (session.replay().to_json()? + "\n").into()
        };
        if let Err(error) = AtomicFile::replace(&file, OutputKind::Update, &bytes) {
            if file.symlink_metadata().is_ok_and(|found| found.is_file() && found.len() == 0) {
                fs::remove_file(&file)?;
            }
            return Err(error);
        }
        let news = format!("saved {}", file.display());
        if self.news.last() != Some(&news) {
            self.news.push(news);
        }
        self.file = Some(file);
        self.file_bytes = Some(bytes);
        self.entries_kept = entries;
        self.best_score_error = self.raise_best_score(session.best_score()).err();
        Ok(())
    }

    /// The file for the game in play, which holds nothing that a save would lose while the lock lasts.
    fn claim_file(&mut self) -> anyhow::Result<(PathBuf, Option<Lock>)> {
        let Some(file) = self.file.clone() else { return Ok((self.reserve_file()?, None)) };
        if file.exists() && !file.is_file() {
            return Ok((file, None));
        }
        let lock =
            lock_or_create(&file).with_context(|| format!("cannot write {}", file.display()))?;
        let most = ReadOptions::default().max_size;
        let found = lock.read(most)?;
        match &self.file_bytes {
            _ if found.is_empty() => {}
            Some(ours) if *ours == found => {}
            None if self.force.force => {}
            None if found.len() < most => {
                let earlier = self.reserve_file()?;
                AtomicFile::replace(&earlier, OutputKind::Update, found)?;
                self.news.push(format!(
                    "kept the earlier {} as {}",
                    file.display(),
                    earlier.display()
                ));
            }
            _ => {
                self.news.push(format!(
                    "left {} as it is, since it holds something else",
                    file.display()
                ));
                return Ok((self.reserve_file()?, None));
            }
        }
        Ok((file, Some(lock)))
    }
}

fn lock_or_create(path: &Path) -> io::Result<Lock> {
    if !path.exists() {
        File::options().append(true).create(true).open(path)?;
    }
    Lock::wait_for(path)
}

impl Store for GameFolder {
    fn best_score(&self) -> u64 {
        self.best_score
    }

    fn save(&mut self, session: &Session) -> io::Result<()> {
        self.write(session).map_err(|error| io::Error::other(format!("{error:#}")))
    }

    fn start_over(&mut self, session: &mut Session) -> io::Result<()> {
        let next = self.start.session().map_err(io::Error::other)?;
        if !session.replay().events.is_empty() || self.file_bytes.is_some() {
            self.save(session)?;
            self.file = None;
            self.file_bytes = None;
            self.entries_kept = 0;
        }
        *session = next;
        Ok(())
    }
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
