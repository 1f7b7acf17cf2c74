//! Recomputes the ranks of a challenge from the signed results that a server publishes.

use std::fs::File;
use std::io::{self, BufRead, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use tileproof_analysis::standings::{RankBy, Standings, Submission};
use tileproof_logs::{Reader, decode_text};
use tileproof_verify::ticket::Results;
use tileproof_verify::{Code, Evidence, Run, Verifier};

use super::Outcome;
use crate::inputs::{name_of, read_whole};
use crate::key_args::KeyArgs;
use crate::terminal;

/// The results show their mark within this many bytes.
const HEAD_BYTES: u64 = 8 << 10;

pub(super) struct ResultsFile {
    name: String,
    results: Results,
}

/// The results, if they are the one input. Among other inputs, their games are refused.
///
/// With a public key to check, an object around a list of games must be signed, whatever was cut from it.
pub(super) fn find(
    paths: &[PathBuf],
    max_size: usize,
    has_public_key: bool,
) -> anyhow::Result<Option<ResultsFile>> {
    let path = match paths {
        [] if !io::stdin().is_terminal() => Path::new("-"),
        [path] => path,
        _ => return Ok(None),
    };
    let mut head = Vec::new();
    if path == "-" {
        head.extend(io::stdin().lock().fill_buf()?);
    } else if let Some(Ok(file)) = path.is_file().then(|| File::open(path)) {
        file.take(HEAD_BYTES).read_to_end(&mut head)?;
    }
    let head = decode_text(&head);
    let is_wrapped = head.trim_start().starts_with('{') && head.contains("\"games\"");
    if !(head.contains(Results::MARK) || has_public_key && is_wrapped) {
        return Ok(None);
    }
    let name = name_of(path);
    let bytes = read_whole(path, max_size, "signed results")?;
    let results = Results::read_unchecked(&decode_text(&bytes)).context(name.clone())?;
    Ok(Some(ResultsFile { name, results }))
}

impl ResultsFile {
    /// None if the signature fails, since no figure in the file can then be trusted.
    pub(super) fn rank(
        self,
        by: RankBy,
        verifier: Verifier,
        keys: &KeyArgs,
    ) -> anyhow::Result<Option<Outcome>> {
        let Self { name, results } = self;
        ensure!(
            !keys.is_about_single_games(),
            "signed results take only --referee-key, --key-file and --challenge to check them"
        );
        let gate = keys.gate()?;
        if let Some(Err(error)) = gate.as_ref().map(|gate| gate.check_results(&results)) {
            terminal::error(format_args!("{name}: {error}"));
            return Ok(None);
        }
        let summary = &results.meta;
        let is_refereed =
            gate.is_some() && summary.terms.get("mode").is_some_and(|mode| mode == "refereed");
        let mut standings = Standings::new(by, true);
        for player in &summary.players {
            standings.add_player(&player.player);
        }

        let options = verifier.policy().read_options();
        // The signature on the whole vouches for each game, also where only the operator could check its ticket.
        let mut run = Run::new(verifier);
        for game in &results.games {
            let text = serde_json::to_vec(game)?;
            let source = format!("entry {}", game.meta.entry);
            let entries = Vec::from_iter(Reader::new(&text[..], &source, &options).entries());
            for verdict in run.verify_batch(&entries) {
                let mut submission = Submission::new(verdict, None, &game.player);
                submission.order = game.meta.entry.try_into().ok();
                submission.evidence =
                    is_refereed.then_some(Evidence::Refereed).or(submission.evidence);
                submission.objection = game.meta.disqualified.clone().or(submission.objection);
                standings.add(&submission);
            }
        }
        if results.games.is_empty() {
            run.add_empty_input(&name);
        }
        let ranking = standings.ranking();

        let rows = ranking.tables.iter().flat_map(|table| &table.rows);
        let computed = rows.map(|row| (row.rank as u64, &row.player));
        let stated =
            summary.players.iter().filter_map(|player| Some((player.rank?, &player.player)));
        if by == RankBy::Best && !computed.eq(stated) {
            run.fail(
                Code::ConflictingClaims,
                "the ranks that the file states do not follow from the games that count",
            );
        }
        let assurance = match gate {
            Some(_) => {
                "The server signed these results, and nothing has been added, removed or changed since."
            }
            None => {
                "The signature of these results was not checked. To check it, pass --referee-key."
            }
        };
        Ok(Some(Outcome {
            title: format!("Standings of {}", summary.challenge),
            assurance: Some(assurance.into()),
            attempts: summary
                .players
                .iter()
                .map(|player| (player.player.clone(), player.attempts))
                .collect(),
            ranking,
            run,
        }))
    }
}
