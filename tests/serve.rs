//! `tileproof serve` as a process: started with no set-up, stopped, and killed.
#![cfg(feature = "server")]

mod common;

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::{Duration, Instant};

use common::Sandbox;
use serde_json::{Value, json};
use tileproof_analysis::Strategy;
use tileproof_core::{Board, Rules};
use tileproof_record::Replay;

struct Process {
    child: Child,
    url: String,
    log: String,
}

impl Process {
    fn start(sandbox: &Sandbox) -> Self {
        let mut child =
            sandbox.command(&["serve", "--port", "0"]).stderr(Stdio::piped()).spawn().unwrap();
        let (mut stderr, mut log) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        while !log.contains("--open") {
            assert_ne!(stderr.read_line(&mut log).unwrap(), 0, "{log}");
        }
        let url = log.split_whitespace().find(|word| word.starts_with("http://")).unwrap().into();
        Self { child, url, log }
    }
}

impl Drop for Process {
    /// On Unix this is `kill -9`.
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

/// The operator's back end, which repeats each request until it is answered.
struct Client {
    /// None while the server is down.
    url: Mutex<Option<String>>,
    key: String,
    answered: AtomicUsize,
    cut_off: AtomicUsize,
}

impl Client {
    fn new(sandbox: &Sandbox, server: &Process) -> Self {
        let key = String::from_utf8(sandbox.read("tileproof.key")).unwrap().trim().into();
        Self { url: Some(server.url.clone()).into(), key, answered: 0.into(), cut_off: 0.into() }
    }

    fn send(&self, method: &str, path: &str, body: &str) -> String {
        let agent = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .proxy(None)
            .build()
            .new_agent();
        let began = Instant::now();
        while began.elapsed() < Duration::from_secs(60) {
            let Some(url) = self.url.lock().unwrap().clone() else {
                thread::sleep(Duration::from_millis(5));
                continue;
            };
            let request =
                ureq::http::Request::builder().method(method).uri(format!("{url}/v1/{path}"));
            let request =
                request.header("authorization", format!("Bearer {}", self.key)).body(body);
            let read = |mut answer: ureq::http::Response<ureq::Body>| {
                let text = answer.body_mut().with_config().read_to_string()?;
                assert!(answer.status().is_success(), "{method} {path}: {text}");
                Ok(text)
            };
            if let Ok(text) = agent.run(request.unwrap()).and_then(read) {
                self.answered.fetch_add(1, SeqCst);
                return text;
            }
            self.cut_off.fetch_add(1, SeqCst);
        }
        panic!("{method} {path} got no answer");
    }

    fn post(&self, path: &str, body: impl ToString) -> Value {
        self.send("POST", path, &body.to_string()).parse().unwrap()
    }

    fn ticketed(&self, request: Value) -> Value {
        let ticket = self.post("tickets", request);
        let seed = ticket["seed"].as_str().unwrap().parse().unwrap();
        let mut replay = Replay::from(&Strategy::Routine.play(Rules::default(), seed, 30));
        replay.ticket = ticket["ticket"].as_str().map(Into::into);
        self.post("entries", replay.to_token().unwrap())
    }

    /// A lost move would have the next refused, and a doubled one would give another board.
    fn refereed(&self, request: Value) -> Value {
        let mut game = self.post("games", request);
        let path = format!("games/{}", game["game"].as_str().unwrap());
        for number in 1..=5 {
            let rows: Vec<Vec<u64>> = serde_json::from_value(game["board"].clone()).unwrap();
            let direction = Board::from_rows(&rows).unwrap().legal_moves().iter().next().unwrap();
            game = self.post(
                &format!("{path}/moves"),
                json!({ "move": number, "direction": direction.name() }),
            );
            assert_eq!(game["moves"], number);
        }
        game["entry"] = self.post(&format!("{path}/finish"), "")["entry"].clone();
        game
    }
}

#[test]
fn it_starts_with_no_set_up_and_its_games_verify_offline() {
    let sandbox = Sandbox::new();
    let server = Process::start(&sandbox);
    let client = Client::new(&sandbox, &server);
    assert!(server.url.starts_with("http://127.0.0.1:") && !server.log.contains(&client.key[6..]));

    let game = client.refereed(json!({ "player": "ada" }));
    let replay = client.send("GET", "entries/1/replay", "");
    let about: Value = client.send("GET", "server", "").parse().unwrap();
    let (referee, hash) =
        (about["referee_keys"][0].as_str().unwrap(), game["seed_hash"].as_str().unwrap());
    let offline = sandbox.pipe(
        &["verify", "--json", "--ranked", "--referee-key", referee, "--seed-hash", hash, "-"],
        &replay,
    );
    assert_eq!((offline.status, &offline.json()[0]["evidence"]), (0, &json!("refereed")));

    let log = replay + r#"{"seed": "42", "moves": "DLDR", "score": 80}"#;
    let printed = sandbox.write("log", &log).run(&["verify", "--json", "--ranked", "log"]).json();
    assert_eq!(client.post("verify?ranked=true", log)["verdicts"], json!(printed));

    assert_eq!(sandbox.run(&["serve", "--back-up", "copy.db"]).status, 0);
    assert!(sandbox.read("copy.db").starts_with(b"SQLite"));
    let keyless = sandbox.run(&["serve", "--port", "0", "--database", "copy.db"]);
    assert!(keyless.status == 2 && keyless.stderr.contains("copy.key does not"), "{keyless:?}");
    let taken = sandbox.run(&["serve", "--port", server.url.rsplit(':').next().unwrap()]);
    assert!(taken.status == 2 && taken.stderr.contains("cannot listen"), "{taken:?}");
}

#[cfg(unix)]
#[test]
fn sigterm_stops_it_cleanly() {
    let sandbox = Sandbox::new();
    let mut server = Process::start(&sandbox);
    Client::new(&sandbox, &server).ticketed(json!({ "player": "ada" }));
    let kill = format!("kill -TERM {}", server.child.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    assert!(server.child.wait().unwrap().success());
    assert!(!sandbox.path("tileproof.db-wal").exists());
}

fn survives(kills: usize, clients: usize) {
    let (sandbox, is_done) = (Sandbox::new(), &AtomicBool::new(false));
    let server = Process::start(&sandbox);
    let client = &Client::new(&sandbox, &server);
    let play = |player: usize| {
        let games = (0..).take_while(|_| !is_done.load(SeqCst)).map(|n| {
            let request = json!({ "player": format!("p{player}"), "request_id": n.to_string() });
            if player.is_multiple_of(2) {
                client.ticketed(request)
            } else {
                client.refereed(request)
            }
        });
        games.collect::<Vec<_>>()
    };
    let (_server, games) = thread::scope(|scope| {
        let players: Vec<_> =
            (0..clients).map(|player| scope.spawn(move || play(player))).collect();
        let server = (0..kills).fold(server, |server, round| {
            let enough = client.answered.load(SeqCst) + clients * (3 + round % 7);
            while client.answered.load(SeqCst) < enough && !players.iter().any(|p| p.is_finished())
            {
                thread::sleep(Duration::from_millis(1));
            }
            *client.url.lock().unwrap() = None;
            drop(server);
            let server = Process::start(&sandbox);
            *client.url.lock().unwrap() = Some(server.url.clone());
            server
        });
        is_done.store(true, SeqCst);
        (server, players.into_iter().map(|player| player.join().unwrap()).collect::<Vec<_>>())
    });

    for mode in ["ticketed", "refereed"] {
        let page: Value =
            client.send("GET", &format!("leaderboard?mode={mode}&limit=100"), "").parse().unwrap();
        for standing in page["standings"].as_array().unwrap() {
            let player: usize = standing["player"].as_str().unwrap()[1..].parse().unwrap();
            assert_eq!(standing["attempts"], games[player].len());
        }
    }
    let mut acknowledged = games.concat();
    acknowledged.sort_by_key(|game| game["entry"].as_u64());
    let export = client.send("GET", "export?format=token", "");
    let stored =
        sandbox.pipe(&["verify", "--json", "--ranked", "--key-file", "tileproof.key", "-"], export);
    let outcome =
        |game: &Value| json!([game["player"], game["moves"], game["score"], game["board"]]);
    assert_eq!(stored.status, 0);
    assert_eq!(
        Vec::from_iter(stored.json().iter().map(outcome)),
        Vec::from_iter(acknowledged.iter().map(outcome))
    );
    let (answered, cut_off) = (client.answered.load(SeqCst), client.cut_off.load(SeqCst));
    println!(
        "{kills} kills, {answered} requests answered, {cut_off} cut off, {} entries",
        acknowledged.len()
    );
}

#[test]
fn a_kill_under_load_loses_and_doubles_nothing() {
    survives(3, 8);
}

#[test]
#[ignore = "takes a while"]
fn a_hundred_kills_under_load_lose_and_double_nothing() {
    survives(100, 64);
}
