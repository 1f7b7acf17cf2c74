//! The attributes that an AsciiDoc page sets, as when it is built alone with none given.

use std::collections::HashMap;

/// Values can refer to each other, and so double on every line.
const MAX_VALUE_BYTES: usize = 4096;

#[derive(Default)]
pub(super) struct Attributes {
    values: HashMap<String, String>,
    /// How many of the open conditions are false, or inside one that is.
    false_conditions: usize,
}

impl Attributes {
    /// The folder in which the page looks for images.
    pub(super) fn images_folder(&self) -> &str {
        self.values.get("imagesdir").map_or("", String::as_str)
    }

    pub(super) fn read(&mut self, line: &str) {
        let directive = line.strip_suffix(']').and_then(|line| line.split_once('['));
        let Some(((keyword, names), body)) =
            directive.and_then(|(head, body)| Some((head.split_once("::")?, body)))
        else {
            return self.assign(line);
        };
        let is_set = |name: &str| self.values.contains_key(&name.to_lowercase());
        let are_set = if names.contains('+') {
            names.split('+').all(is_set)
        } else {
            names.split(',').any(is_set)
        };
        let holds = self.false_conditions == 0 && are_set == (keyword == "ifdef");
        match (keyword, body) {
            ("ifdef" | "ifndef", "") => self.false_conditions += usize::from(!holds),
            ("ifdef" | "ifndef", entry) if holds => self.assign(entry),
            // An expression is about the build, such as its back end, so it counts as false.
            ("ifeval", _) => self.false_conditions += 1,
            ("endif", _) => self.false_conditions = self.false_conditions.saturating_sub(1),
            _ => {}
        }
    }

    /// Follows `:name: value`, or `:name!:` and `:!name:`, which unset it.
    fn assign(&mut self, line: &str) {
        let entry = line.strip_prefix(':').and_then(|entry| entry.split_once(':'));
        let Some((name, value)) = entry.filter(|_| self.false_conditions == 0) else { return };
        let name = name.to_lowercase();
        if name.contains('!') {
            self.values.remove(name.trim_matches('!'));
        } else {
            self.values.insert(name, self.expand(value.trim()));
        }
    }

    /// `text` with each `{name}` that is set replaced by its value.
    fn expand(&self, text: &str) -> String {
        let mut expanded = String::new();
        for piece in text.split_inclusive('}') {
            let reference = piece.strip_suffix('}').and_then(|piece| piece.rsplit_once('{'));
            let known = reference.and_then(|(before, name)| Some((before, self.values.get(name)?)));
            match known.filter(|(_, value)| expanded.len() + value.len() < MAX_VALUE_BYTES) {
                Some((before, value)) => expanded.extend([before, value]),
                None => expanded += piece,
            }
        }
        expanded
    }
}
