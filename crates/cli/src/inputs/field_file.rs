//! What the name of an `.npy` file says, where a log has one such file for each field.

use std::path::Path;

use tileproof_record::names::{Name, Role};

/// The parts of a data set.
const SPLITS: [&str; 7] = ["", "train", "test", "val", "valid", "validation", "eval"];
/// With a number, these name one log of several.
const RUNS: [&str; 4] = ["ep", "episode", "game", "run"];

#[derive(Default)]
pub(super) struct FieldFile {
    /// What the files of one log have in common, such as `train3` for `train_boards_3.npy` and
    /// `train_actions_3.npy`.
    pub(super) log: String,
    pub(super) field: String,
    /// Names all files of the log, as `train_*_3.npy` does.
    #[cfg_attr(not(feature = "numpy"), expect(dead_code))]
    pub(super) pattern: String,
}

impl FieldFile {
    pub(super) fn of(path: &Path) -> Option<Self> {
        let stem = path.file_name()?.to_str()?.strip_suffix(".npy")?;
        let mut log = String::new();
        let mut words = Vec::new();
        for word in stem.split(['_', '-', '.', ' ']) {
            let letters = word.trim_end_matches(|c: char| c.is_ascii_digit());
            let is = |known: &&str| letters.eq_ignore_ascii_case(known);
            if SPLITS.iter().any(is) || letters != word && RUNS.iter().any(is) {
                log += word;
            } else {
                log.extend(word.chars().filter(char::is_ascii_digit));
                words.push(letters);
            }
        }
        let field = if words.is_empty() { stem.to_owned() } else { words.join("_") };
        let (before, after) = stem.split_once(&field).unwrap_or_default();
        Some(Self { pattern: format!("{before}*{after}.npy"), log, field })
    }

    /// Whether its field is one that makes no log by itself.
    pub(super) fn is_beside_boards(&self) -> bool {
        let name = Name::of(&self.field);
        matches!(name.role(), Some((Role::Move | Role::Reward | Role::Done | Role::Score, _)))
            || name.has("acts rews y label labels target targets")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_has_a_log_and_a_field() {
        for (name, parts) in [
            ("boards.npy", ["", "boards", "*.npy"]),
            ("next_obs3.npy", ["3", "next_obs", "*3.npy"]),
            ("train_actions.npy", ["train", "actions", "train_*.npy"]),
            ("ep12_boards.npy", ["ep12", "boards", "ep12_*.npy"]),
        ] {
            let FieldFile { log, field, pattern } = FieldFile::of(Path::new(name)).unwrap();
            assert_eq!([log, field, pattern], parts);
        }
    }
}
