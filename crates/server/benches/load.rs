//! A server on loopback under load, with its clients on the same machine.
//!
//! `cargo bench -p tileproof-server`. The database goes in the system's temporary folder.

use std::net::TcpListener;
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tileproof_analysis::Strategy;
use tileproof_core::{Board, Rules};
use tileproof_record::Replay;
use tileproof_server::{Config, Server};
use tileproof_verify::ticket::Keys;

const CLIENTS: usize = 64;

struct Client {
    agent: ureq::Agent,
    url: String,
    authorization: String,
}

impl Client {
    fn new(url: &str) -> Self {
        let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
        Self { agent, url: url.into(), authorization: format!("Bearer {}", keys().reveal_newest()) }
    }

    fn get(&self, path: &str) -> String {
        self.agent
            .get(format!("{}{path}", self.url))
            .call()
            .unwrap()
            .body_mut()
            .read_to_string()
            .unwrap()
    }

    fn post(&self, path: &str, body: impl ToString) -> Value {
        let request = self
            .agent
            .post(format!("{}{path}", self.url))
            .header("authorization", &self.authorization);
        request
            .send(body.to_string())
            .unwrap()
            .body_mut()
            .read_to_string()
            .unwrap()
            .parse()
            .unwrap()
    }
}

fn keys() -> Keys {
    Keys::new([1; 32])
}

fn serving<T>(database: &Path, work: impl FnOnce(&str) -> T) -> T {
    let mut config = Config::default();
    config.rate_limit = 0;
    let (server, listener) = (
        Server::open(database, keys(), config).unwrap(),
        TcpListener::bind("127.0.0.1:0").unwrap(),
    );
    let url = format!("http://{}/v1/", listener.local_addr().unwrap());
    thread::scope(|scope| {
        let (_stop, stopped) = tokio::sync::oneshot::channel::<()>();
        scope.spawn(|| server.run(listener, async { drop(stopped.await) }).unwrap());
        work(&url)
    })
}

fn on_each_client<T: Send>(url: &str, work: impl Fn(usize, Client) -> T + Sync) -> Vec<T> {
    let work = &work;
    thread::scope(|scope| {
        let threads =
            Vec::from_iter((0..CLIENTS).map(|n| scope.spawn(move || work(n, Client::new(url)))));
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

fn per_second(count: usize, since: Instant) -> u64 {
    (count as f64 / since.elapsed().as_secs_f64()) as u64
}

/// Whole games, each by another player, on tickets that were issued beforehand.
fn submissions(url: &str) {
    const EACH: usize = 400;
    let games = on_each_client(url, |n, client| {
        Vec::from_iter((0..EACH).map(|game| {
            let ticket = client.post("tickets", json!({ "player": format!("{n}-{game}") }));
            let seed = ticket["seed"].as_str().unwrap().parse().unwrap();
            let game = Strategy::Routine.play(Rules::default(), seed, usize::MAX);
            let mut replay = Replay::from(&game);
            replay.ticket = ticket["ticket"].as_str().map(Into::into);
            (replay.to_json().unwrap(), game.score(), game.moves().len())
        }))
    });
    let began = Instant::now();
    on_each_client(url, |n, client| {
        games[n]
            .iter()
            .for_each(|(json, score, _)| assert_eq!(client.post("entries", json)["score"], *score));
    });
    let (count, client) = (CLIENTS * EACH, Client::new(url));
    let stored = per_second(count, began);
    while !client.get("health").contains(r#""pending_audits":0"#) {
        thread::sleep(Duration::from_millis(100));
    }
    let moves = games.iter().flatten().map(|game| game.2).sum::<usize>() / count;
    println!(
        "{count} games of {moves} moves: {stored} a second stored, {} stored and audited",
        per_second(count, began)
    );
}

fn refereed_moves(url: &str) {
    const EACH: usize = 500;
    let began = Instant::now();
    on_each_client(url, |n, client| {
        let mut game = client.post("games", json!({ "player": n.to_string(), "size": "8x8" }));
        let path = format!("games/{}/moves", game["game"].as_str().unwrap());
        for number in 1..=EACH {
            let rows: Vec<Vec<u64>> = serde_json::from_value(game["board"].take()).unwrap();
            let direction = Board::from_rows(&rows).unwrap().legal_moves().iter().next().unwrap();
            game = client.post(&path, json!({ "move": number, "direction": direction.name() }));
        }
        assert_eq!(game["moves"], EACH);
    });
    println!("{} refereed moves: {} a second", CLIENTS * EACH, per_second(CLIENTS * EACH, began));
}

/// One leaderboard with an entry for each player, and a thousand different scores. It returns the
/// cursor of the middle.
fn fill(database: &Path, entries: usize) -> String {
    drop(Server::open(database, keys(), Config::default()).unwrap());
    let db = rusqlite::Connection::open(database).unwrap();
    db.execute_batch(&format!(
        "BEGIN;
         INSERT INTO leaderboards (id, mode, rules, size, four_percent) VALUES (1, 'refereed', 'classic', '4x4', 10);
         WITH RECURSIVE n (i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < {entries})
         INSERT INTO players SELECT i, i, i, i, NULL FROM n;
         INSERT INTO entries SELECT id, 1, id, hex(randomblob(32)), id * 7919 % 1000 * 4, 200,
             zeroblob(16), 1, 0, 0, zeroblob(256) FROM players;
         INSERT INTO audits SELECT id, 0, '{{}}' FROM entries;
         INSERT INTO standings SELECT 1, player, 1, -score, id FROM entries;
         COMMIT"
    ))
    .unwrap();
    let middle = "SELECT concat_ws('_', ?1, minus_score, entry) FROM standings ORDER BY minus_score, entry LIMIT 1 OFFSET ?1 - 1";
    db.query_row(middle, [entries / 2], |row| row.get(0)).unwrap()
}

fn pages(folder: &Path) {
    let (small, large) = (folder.join("small.db"), folder.join("large.db"));
    let middles =
        [fill(&small, 1000), fill(&large, 1_000_000)].map(|cursor| format!("?after={cursor}"));
    let compare = |clients: [Client; 2]| {
        for (name, queries) in [("first", Default::default()), ("middle", middles)] {
            let mut times = [Vec::new(), Vec::new()];
            for side in [0, 1].repeat(2000) {
                let began = Instant::now();
                let page = clients[side].get(&format!("leaderboard{}", queries[side]));
                times[side].push(began.elapsed().as_micros());
                assert_eq!(page.matches("rank").count(), 25);
            }
            let [small, large] = times.map(|mut times| *times.select_nth_unstable(1000).1);
            let ratio = large as f64 / small as f64;
            println!(
                "{name} page, median: {small} us at 1,000 entries, {large} us at 1,000,000 ({ratio:.2}x)"
            );
        }
    };
    serving(&small, |small| serving(&large, |large| compare([small, large].map(Client::new))));
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    serving(&folder.path().join("submissions.db"), submissions);
    serving(&folder.path().join("moves.db"), refereed_moves);
    pages(folder.path());
}
