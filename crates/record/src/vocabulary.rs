//! The names that claims go by, in games, tables and step logs alike.

/// The words of a name's last part in lower case: `info.totalScore` has `total` and `score`.
#[derive(Clone)]
pub(crate) struct Words {
    list: Vec<String>,
    /// Whether they are part of a sentence, in which any word may turn up.
    is_prose: bool,
}

impl Words {
    pub(crate) fn of(name: &str) -> Self {
        let (mut words, mut previous) = (Vec::<String>::new(), ' ');
        for c in name.rsplit('.').next().unwrap_or(name).chars() {
            match words.last_mut() {
                _ if !c.is_alphanumeric() => {}
                Some(word)
                    if previous.is_alphanumeric()
                        && !(c.is_uppercase() && previous.is_lowercase()) =>
                {
                    word.extend(c.to_lowercase());
                }
                _ => words.push(c.to_lowercase().collect()),
            }
            previous = c;
        }
        Self { list: words, is_prose: name.contains(' ') }
    }

    /// Whether any word, or its singular, is in the space-separated `list`.
    pub(crate) fn has(&self, list: &str) -> bool {
        self.list.iter().any(|word| is_in(word, list))
    }

    /// Whether there is a word of `list`, and no other but those of `fillers`.
    pub(crate) fn is(&self, list: &str, fillers: &str) -> bool {
        self.has(list) && self.list.iter().all(|word| is_in(word, list) || is_in(word, fillers))
    }

    /// The game's score, now or at its end, and not a record, an estimate or one move's points.
    pub(crate) fn is_score(&self) -> bool {
        const OTHERS: &str = "best hi high highest top max min record average avg mean median target \
            goal step move delta gain gained added increase change reward merge expected estimated \
            predicted heuristic eval evaluation search depth per normalized normalised log rank";
        const FILLERS: &str = "total current cur curr cumulative running game episode new next after \
            before prev previous old last final end ending claimed player my your user agent bot ai env";
        self.is("score point pt totalscore finalscore gamescore", FILLERS)
            || self.is_prose && self.has("score scored") && !self.has(OTHERS)
    }

    /// Of a move other than the last, or of another game.
    pub(crate) fn is_of_another_time(&self) -> bool {
        self.has("before prev previous old last next")
    }

    /// The words of a form's question that say what it asks for, run together.
    pub(crate) fn subject(&self) -> String {
        const ASKING: &str =
            "what which is was the a your paste enter upload here please full game";
        self.list.iter().filter(|word| !is_in(word, ASKING)).map(String::as_str).collect()
    }

    pub(crate) fn is_max_tile(&self) -> bool {
        const FILLERS: &str = "final tile value reached your the is was current";
        self.is("maxtile max maximum highest largest biggest", FILLERS)
            || self.has("tile") && self.is("best top", FILLERS)
    }

    /// Says that no move is left.
    pub(crate) fn is_over(&self) -> bool {
        self.is("over gameover lost dead", "is game final")
    }

    pub(crate) fn is_won(&self) -> bool {
        self.is("won win", "final has is game you")
    }

    pub(crate) fn is_move_count(&self) -> bool {
        self.is("move movecount totalmove nummove", "total num number n count final of made")
            && self.has("moves count total num number n movecount totalmove nummove")
    }

    pub(crate) fn is_player(&self) -> bool {
        self.is("player playername username nickname", "name your")
    }
}

fn is_in(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| {
        listed == word || (listed.len() > 1 && Some(listed) == word.strip_suffix('s'))
    })
}
