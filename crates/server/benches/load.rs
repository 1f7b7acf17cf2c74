//! A server on loopback under load, with its clients on the same machine.
//!
//! `cargo bench -p tileproof-server`. The database goes in the system's temporary folder.
//! It holds both ends of 900 connections, so `ulimit -n` must be 2048 or more.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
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
    serving_with(config, database, work)
}

fn serving_with<T>(config: Config, database: &Path, work: impl FnOnce(&str) -> T) -> T {
    let server = Server::open(database, keys(), config).unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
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

/// A whole game on a new ticket, its score and its length.
fn ticketed_game(client: &Client, player: &str) -> (String, u64, usize) {
    let ticket = client.post("tickets", json!({ "player": player }));
    let seed = ticket["seed"].as_str().unwrap().parse().unwrap();
    let game = Strategy::Routine.play(Rules::default(), seed, usize::MAX);
    let mut replay = Replay::from(&game);
    replay.ticket = ticket["ticket"].as_str().map(Into::into);
    (replay.to_json().unwrap(), game.score(), game.moves().len())
}

/// Whole games, each by another player, on tickets that were issued beforehand.
fn submissions(url: &str) {
    const EACH: usize = 400;
    let games = on_each_client(url, |n, client| {
        Vec::from_iter((0..EACH).map(|game| ticketed_game(&client, &format!("{n}-{game}"))))
    });
    let began = Instant::now();
    on_each_client(url, |n, client| {
        games[n]
            .iter()
            .for_each(|(json, score, _)| assert_eq!(client.post("entries", json)["score"], *score));
    });
    let count = CLIENTS * EACH;
    let client = Client::new(url);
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

/// What one address does to stall the server. Its connections stay open as long as they are kept.
struct Nuisance {
    name: &'static str,
    connections: usize,
    request: String,
    /// Whether it reads its answers and starts again.
    repeats: bool,
}

fn nuisances() -> [Nuisance; 4] {
    let post = |length: usize, body: &str| {
        format!(
            "POST /v1/verify HTTP/1.1\r\nX-Forwarded-For: 192.0.2.1\r\nConnection: close\r\n\
             Content-Length: {length}\r\n\r\n{body}"
        )
    };
    // Any of these columns might be a board's, and each guess is tried.
    let row = |cell: &dyn Fn(usize) -> String| Vec::from_iter((0..256).map(cell)).join(",") + "\n";
    let tiles = (0..28).map(|r| row(&|c| [0, 2, 4, 8][(r * r + c * 7 + r * c) % 4].to_string()));
    let csv = row(&|column| format!("c{column}")) + &String::from_iter(tiles);
    let nuisance =
        |name, connections, request, repeats| Nuisance { name, connections, request, repeats };
    [
        nuisance("nothing", 0, String::new(), false),
        nuisance("150 posts of a 16 KB CSV, over and over", 150, post(csv.len(), &csv), true),
        nuisance("64 stalled uploads", 64, post(1 << 20, &" ".repeat(20_000)), false),
        nuisance("900 idle connections", 900, String::new(), false),
    ]
}

impl Nuisance {
    fn keep_up(&self, url: &str, is_done: &AtomicBool) {
        let address = url.split('/').nth(2).unwrap();
        while !is_done.load(Relaxed) {
            let send = |_| {
                let mut stream = TcpStream::connect(address).unwrap();
                stream.write_all(self.request.as_bytes()).unwrap();
                stream
            };
            let streams = Vec::from_iter((0..self.connections).map(send));
            for mut stream in streams.iter().filter(|_| self.repeats) {
                stream.read_to_end(&mut Vec::new()).unwrap();
            }
            // Its requests stay within the rate limit of 50 a second.
            let pause = Duration::from_millis(20) * self.connections as u32;
            thread::park_timeout(if self.repeats { pause } else { Duration::from_secs(600) });
        }
    }

    /// Submissions with no key, each on a new connection, under the default limits.
    fn time_an_honest_player(&self, url: &str) {
        const GAMES: usize = 400;
        let operator = Client::new(url);
        let games = Vec::from_iter((0..GAMES).map(|n| ticketed_game(&operator, &n.to_string())));
        let is_done = AtomicBool::new(false);
        let mut times = Vec::new();
        thread::scope(|scope| {
            let nuisance = scope.spawn(|| self.keep_up(url, &is_done));
            for (json, score, _) in &games {
                thread::sleep(Duration::from_millis(25));
                let player = Client { authorization: String::new(), ..Client::new(url) };
                let began = Instant::now();
                assert_eq!(player.post("entries", json)["score"], *score);
                times.push(began.elapsed());
            }
            is_done.store(true, Relaxed);
            nuisance.thread().unpark();
        });
        times.sort();
        let median = times[GAMES / 2];
        let high = times[GAMES * 99 / 100];
        println!(
            "a submission beside {}: median {median:.1?}, 99th percentile {high:.1?}",
            self.name
        );
    }
}

/// One leaderboard with an entry for each player, and a thousand different scores. It is written as
/// version 1 and migrated, which ranks it. It returns queries for the middle page.
fn fill(database: &Path, entries: usize) -> [String; 2] {
    let db = rusqlite::Connection::open(database).unwrap();
    db.execute_batch(include_str!("../src/store/001-first.sql")).unwrap();
    db.execute_batch(&format!(
        "PRAGMA user_version = 1; PRAGMA application_id = 0x32303438; PRAGMA journal_mode = WAL;
         BEGIN;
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
    let middle = "SELECT concat_ws('_', '?after=' || ?1, minus_score, entry), '?around=' || player
                  FROM standings ORDER BY minus_score, entry LIMIT 1 OFFSET ?1 - 1";
    let queries: (String, String) =
        db.query_row(middle, [entries / 2], |row| row.try_into()).unwrap();
    drop(db);
    let mut config = Config::default();
    let began = Instant::now();
    // Nobody signed these entries.
    config.accept_new_key = true;
    drop(Server::open(database, keys(), config).unwrap());
    println!("{entries} entries migrated in {:.1?}", began.elapsed());
    queries.into()
}

fn pages(folder: &Path) {
    let small = folder.join("small.db");
    let large = folder.join("large.db");
    let [after, around] = fill(&small, 1000);
    let [large_after, large_around] = fill(&large, 1_000_000);
    let pages = [
        ("first", Default::default()),
        ("middle", [after, large_after]),
        ("a middle player's", [around, large_around]),
    ];
    let compare = |clients: [Client; 2]| {
        for (name, queries) in pages {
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
    for (number, nuisance) in nuisances().into_iter().enumerate() {
        let mut config = Config::default();
        let database = folder.path().join(format!("{number}.db"));
        config.behind_proxy = true;
        serving_with(config, &database, |url| nuisance.time_an_honest_player(url));
    }
    pages(folder.path());
}
