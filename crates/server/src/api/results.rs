//! The results of a challenge that has closed: signed for `tileproof standings`, or as a table.

use axum::extract::State;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use rusqlite::Connection;
use serde::Deserialize;
use serde_json::json;
use tileproof_record::text::csv_text;
use tileproof_verify::ticket::{
    Keys, Results, ResultsEntry, ResultsGame, ResultsPlayer, ResultsSummary,
};

use super::extract::{AppState, Path, Query};
use crate::refusal::{Code, Refusal, Result};
use crate::replays;
use crate::store::challenges::{self, Challenge};
use crate::store::entries::Entry;
use crate::store::{games, results};
use crate::time::Time;

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
enum ResultsFormat {
    #[default]
    Json,
    Csv,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ResultsQuery {
    #[serde(default)]
    format: ResultsFormat,
}

/// One snapshot of a challenge's players and entries.
struct Outcome {
    players: Vec<(ResultsPlayer, Option<i64>)>,
    games: Vec<(Entry, Vec<u8>)>,
}

pub(super) async fn download(
    State(app): AppState,
    Path(name): Path<String>,
    Query(ResultsQuery { format }): Query<ResultsQuery>,
) -> Result<impl IntoResponse> {
    let now = app.now();
    let name = challenges::full_name(&name, now);
    let find = move |db: &Connection| {
        let (leaderboard, challenge) = challenges::named(db, &name)?;
        if challenge.state(now) != challenges::State::Closed {
            let message = format_args!(
                "the results are published when the challenge closes, at {}",
                challenge.closes_at
            );
            return Err(Code::ChallengeNotClosed.because(message));
        }
        results::require_modest_size(db, leaderboard)?;
        Ok((leaderboard, challenge, results::open_games(db, leaderboard)?))
    };
    let (leaderboard, challenge, open) = app.store.read(find).await?;
    // Upkeep may not have reached the games that were in play at the close.
    for handle in open {
        let keys = app.keys.clone();
        app.store.write(move |db| games::get(db, &handle)?.finish(db, &keys, now)).await?;
    }
    let read = move |db: &Connection| {
        Ok(Outcome {
            players: results::players(db, leaderboard)?,
            games: results::games(db, leaderboard)?,
        })
    };
    let outcome = app.store.read(read).await?;

    let (media_type, extension) = match format {
        ResultsFormat::Json => ("application/json", "json"),
        ResultsFormat::Csv => ("text/csv; charset=utf-8", "csv"),
    };
    let download = format!("attachment; filename=\"{}-results.{extension}\"", challenge.name);
    let keys = app.keys.clone();
    let write = move || match format {
        ResultsFormat::Json => outcome.signed(challenge, &keys, now),
        ResultsFormat::Csv => outcome.table().map_err(Refusal::internal),
    };
    Ok((
        [(CONTENT_TYPE, media_type.to_owned()), (CONTENT_DISPOSITION, download)],
        app.compute(write).await?,
    ))
}

impl Outcome {
    fn signed(self, challenge: Challenge, keys: &Keys, now: Time) -> Result<Vec<u8>> {
        let name = challenge.name.clone();
        let game = |(entry, stored): (Entry, Vec<u8>)| {
            Ok(ResultsGame {
                player: entry.player.name,
                score: entry.score,
                token: replays::read(&stored)?.to_token().map_err(Refusal::internal)?,
                meta: ResultsEntry {
                    challenge: name.clone(),
                    entry: entry.id,
                    disqualified: entry.disqualified,
                },
            })
        };
        let games = self.games.into_iter().map(game).collect::<Result<_>>()?;
        let terms = json!(super::challenges::shown(challenge, now));
        let meta = ResultsSummary {
            challenge: name,
            terms: serde_json::from_value(terms).map_err(Refusal::internal)?,
            players: self.players.into_iter().map(|(player, _)| player).collect(),
            signature: String::new(),
        };
        serde_json::to_vec_pretty(&Results { meta, games }.sign(keys)).map_err(Refusal::internal)
    }

    fn table(self) -> csv::Result<Vec<u8>> {
        let mut table = csv::Writer::from_writer(Vec::new());
        table.write_record(["rank", "player", "score", "attempts", "entry"])?;
        for (ResultsPlayer { player, rank, attempts }, best) in self.players {
            let index = self.games.binary_search_by_key(&best, |(entry, _)| Some(entry.id));
            let score = index.ok().map(|index| self.games[index].0.score);
            table.serialize((rank, csv_text(Some(&player)), score, attempts, best))?;
        }
        Ok(table.into_inner().map_err(csv::IntoInnerError::into_error)?)
    }
}
