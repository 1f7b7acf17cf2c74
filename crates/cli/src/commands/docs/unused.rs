//! The pictures that tileproof drew and no page shows.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use tileproof_render::PICTURE_EXTENSIONS;

/// How far back from its extension a path in a page is followed.
const LONGEST_PATH: usize = 256;

/// By the last word of their names: each picture's real path, and the path to show for it.
#[derive(Default)]
pub(super) struct Unused(HashMap<String, HashMap<PathBuf, PathBuf>>);

impl Unused {
    pub(super) fn insert(&mut self, real: PathBuf, shown: PathBuf) {
        self.0.entry(last_word(&real)).or_default().insert(real, shown);
    }

    pub(super) fn remove(&mut self, real: &Path) {
        if let Some(namesakes) = self.0.get_mut(&last_word(real)) {
            namesakes.remove(real);
        }
    }

    /// Removes the pictures that a page in `folder` names, in a link, a tag or a sentence.
    pub(super) fn remove_named(&mut self, folder: &Path, text: &str) {
        for (dot, _) in text.match_indices('.') {
            let Some(end) = text.get(dot..dot + ".svg".len()) else { continue };
            if !PICTURE_EXTENSIONS.iter().any(|kind| end[1..].eq_ignore_ascii_case(kind)) {
                continue;
            }
            let is_in_path = |c: char| is_in_word(c) || "/\\%".contains(c);
            let before = &text[text.ceil_char_boundary(dot.saturating_sub(LONGEST_PATH))..dot];
            let stem = &before[before.trim_end_matches(is_in_path).len()..];
            let named = folder.join([stem, end].concat().replace('\\', "/").replace("%20", " "));
            if !self.0.contains_key(&last_word(&named)) {
                continue;
            }
            match named.canonicalize() {
                Ok(real) => self.remove(&real),
                // A URL or a path from a site's root leads to no file here, and may mean any.
                Err(_) => drop(self.0.remove(&last_word(&named))),
            }
        }
    }

    pub(super) fn into_sorted(self) -> Vec<PathBuf> {
        let mut pictures: Vec<_> = self.0.into_values().flat_map(HashMap::into_values).collect();
        pictures.sort();
        pictures
    }
}

fn last_word(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name[name.trim_end_matches(is_in_word).len()..].into()
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || ".-_".contains(c)
}
