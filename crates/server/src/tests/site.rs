use std::error::Error;
use std::net::{SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;
use tileproof_analysis::Strategy;
use tileproof_core::{Game, Rules};
use tileproof_record::Replay;
use tileproof_verify::ticket::Keys;
use tokio::sync::oneshot;
use ureq::http::{HeaderMap, Request};

use crate::app::App;
use crate::time::Time;
use crate::{Config, Server};

/// 2030-01-01T12:00:00Z.
pub(super) const NOON: u64 = 1_893_499_200;

pub(super) struct Site {
    pub(super) folder: TempDir,
    pub(super) config: Config,
    pub(super) keys: Keys,
    clock: Arc<AtomicU64>,
    running: Option<(SocketAddr, oneshot::Sender<()>, JoinHandle<()>)>,
}

#[derive(Debug)]
pub(super) struct Answer {
    pub(super) status: u16,
    pub(super) headers: HeaderMap,
    pub(super) bytes: Vec<u8>,
}

impl Answer {
    pub(super) fn text(&self) -> &str {
        str::from_utf8(&self.bytes).unwrap()
    }

    pub(super) fn json(&self) -> Value {
        serde_json::from_slice(&self.bytes).unwrap()
    }

    #[track_caller]
    pub(super) fn ok(&self) -> Value {
        assert!(self.status < 300, "{} {}", self.status, self.text());
        self.json()
    }

    /// The status and the code, as in `409 ticket_used`.
    pub(super) fn refusal(&self) -> String {
        format!("{} {}", self.status, self.json()["error"]["code"].as_str().unwrap_or("accepted"))
    }
}

impl Site {
    pub(super) fn new() -> Self {
        Self::with(|_| {})
    }

    pub(super) fn with(change: impl FnOnce(&mut Config)) -> Self {
        let mut site = Self::stopped();
        change(&mut site.config);
        site.restart();
        site
    }

    pub(super) fn stopped() -> Self {
        Self {
            folder: TempDir::new().unwrap(),
            config: Config { rate_limit: 0, ..Config::default() },
            keys: Keys::new([7; 32]),
            clock: Arc::new(NOON.into()),
            running: None,
        }
    }

    pub(super) fn database(&self) -> PathBuf {
        self.folder.path().join("test.db")
    }

    pub(super) fn restart(&mut self) {
        self.stop();

        let clock = Arc::clone(&self.clock);
        let clock = Box::new(move || Time(clock.load(SeqCst)));
        let app =
            App::open(&self.database(), self.keys.clone(), self.config.clone(), clock).unwrap();
        let server = Server::of(app).unwrap();
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let (stop, stopped) = oneshot::channel();
        let run = move || server.run(listener, async { stopped.await.unwrap() }).unwrap();
        self.running = Some((address, stop, thread::spawn(run)));
    }

    /// Why the server does not start, which must leave the database as it was.
    #[track_caller]
    pub(super) fn refusal_to_start(&self) -> String {
        let before = std::fs::read(self.database()).unwrap();
        let opened = Server::open(&self.database(), self.keys.clone(), self.config.clone());
        assert!(std::fs::read(self.database()).unwrap() == before);
        opened.err().unwrap().source().unwrap().to_string()
    }

    pub(super) fn stop(&mut self) {
        if let Some((_, stop, thread)) = self.running.take() {
            stop.send(()).unwrap();
            thread.join().unwrap();
        }
    }

    pub(super) fn address(&self) -> SocketAddr {
        self.running.as_ref().unwrap().0
    }

    pub(super) fn put_clock_back(&self, seconds: u64) {
        self.pass(seconds.wrapping_neg());
    }

    pub(super) fn pass(&self, seconds: u64) {
        self.clock.fetch_add(seconds, SeqCst);
    }

    /// Sends a request such as `GET /v1/health`, and holds the answer against `openapi.json`.
    pub(super) fn send(&self, line: &str, headers: &[(&str, &str)], body: &[u8]) -> Answer {
        let (method, path) = line.split_once(' ').unwrap();
        let request =
            Request::builder().method(method).uri(format!("http://{}{path}", self.address()));
        let request =
            headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let agent = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .proxy(None)
            .build()
            .new_agent();
        let (head, mut body) = agent.run(request.body(body).unwrap()).unwrap().into_parts();
        let answer = Answer {
            status: head.status.as_u16(),
            headers: head.headers,
            bytes: body.read_to_vec().unwrap(),
        };
        super::description::check(method, path, answer.status, &answer.headers, &answer.bytes);
        answer
    }

    pub(super) fn get(&self, path: &str) -> Answer {
        self.send(&format!("GET {path}"), &[], b"")
    }

    pub(super) fn post(&self, path: &str, body: impl ToString) -> Answer {
        self.send(&format!("POST {path}"), &[], body.to_string().as_bytes())
    }

    pub(super) fn with_key(&self, key: &str, line: &str, body: Value) -> Answer {
        let body = if body.is_null() { String::new() } else { body.to_string() };
        self.send(line, &[("authorization", &format!("Bearer {key}"))], body.as_bytes())
    }

    pub(super) fn operator(&self, line: &str, body: Value) -> Answer {
        self.with_key(&self.keys.reveal_newest(), line, body)
    }

    pub(super) fn ticket(&self, player: &str) -> Value {
        self.operator("POST /v1/tickets", json!({ "player": player })).ok()
    }

    pub(super) fn submit(&self, replay: &Replay) -> Answer {
        self.post("/v1/entries", replay.to_json().unwrap())
    }

    /// A ticketed entry of so many moves. With 0, it has one move that scores nothing.
    pub(super) fn enter(&self, player: &str, moves: usize) -> Value {
        let ticket = self.ticket(player);
        let mut replay = played(&ticket, moves);
        if moves == 0 {
            let board = replay.claims.board.unwrap();
            let scoreless = board.legal_moves().iter().find(|&way| board.slide(way).points == 0);
            replay.events = scoreless.into_iter().collect();
            replay.claims = Default::default();
        }
        self.submit(&replay).ok()
    }

    /// A new visitor's key.
    #[track_caller]
    pub(super) fn claim(&self, name: &str) -> String {
        let claimed = self.post("/v1/players", json!({ "player": name })).ok();
        claimed["player_key"].as_str().unwrap().into()
    }

    pub(super) fn start(&self, request: Value) -> Value {
        self.operator("POST /v1/games", request).ok()
    }

    pub(super) fn try_move(&self, game: &Value, direction: &str) -> Answer {
        let body = json!({ "move": game["moves"].as_u64().unwrap() + 1, "direction": direction });
        self.post(&format!("{}/moves", path_of(game)), body)
    }

    /// Makes the first move that counts, and returns it with the answer.
    pub(super) fn any_move(&self, game: &Value) -> (&'static str, Value) {
        let tried = ["down", "left", "right", "up"].map(|d| move || (d, self.try_move(game, d)));
        let (direction, answer) =
            tried.iter().map(|go| go()).find(|(_, a)| a.status != 422).unwrap();
        (direction, answer.ok())
    }

    /// Finishes a game after one more move, so that it is an entry.
    pub(super) fn move_and_finish(&self, game: &Value) -> Value {
        self.finish(&self.any_move(game).1)
    }

    pub(super) fn finish(&self, game: &Value) -> Value {
        self.post(&format!("{}/finish", path_of(game)), "").ok()
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.stop();
    }
}

pub(super) fn path_of(game: &Value) -> String {
    format!("/v1/games/{}", game["game"].as_str().unwrap())
}

pub(super) fn carrying(ticket: &Value, game: &Game) -> Replay {
    let mut replay = Replay::from(game);
    replay.ticket = ticket["ticket"].as_str().map(Into::into);
    replay
}

/// An honest 4x4 game of `moves` moves on the ticket.
pub(super) fn played(ticket: &Value, moves: usize) -> Replay {
    let seed = ticket["seed"].as_str().unwrap().parse().unwrap();
    carrying(ticket, &Strategy::Routine.play(Rules::default(), seed, moves))
}

/// Waits for what the server does in the background.
#[track_caller]
pub(super) fn eventually(is_done: impl Fn() -> bool) {
    let pause = || thread::sleep(Duration::from_millis(10));
    assert!((0..3000).any(|_| is_done() || (pause(), false).1), "it did not happen in 30 s");
}

/// Runs `request` on eight threads at once.
pub(super) fn race(request: impl Fn(usize) -> Answer + Sync) -> Vec<Answer> {
    let request = &request;
    let ready = &std::sync::Barrier::new(8);
    thread::scope(|scope| {
        let racer = |index| scope.spawn(move || (ready.wait(), request(index)).1);
        (0..8)
            .map(racer)
            .collect::<Vec<_>>()
            .into_iter()
            .map(|racer| racer.join().unwrap())
            .collect()
    })
}

/// One field of each object in a list.
pub(super) fn column(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}
