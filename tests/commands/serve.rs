//! `tileproof serve` as a process: started with no set-up, stopped, and killed.
#![cfg(feature = "server")]

use std::io::{BufRead, BufReader};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::{Duration, Instant};

use crate::common::Sandbox;
use serde_json::{Value, json};
use tileproof_analysis::Strategy;
use tileproof_core::{Board, Rules};
use tileproof_record::Replay;

struct Process {
    child: Child,
    url: String,
    /// What it said on starting.
    log: String,
    /// Unread, which must not stall the server.
    #[cfg_attr(not(unix), expect(dead_code))]
    stderr: BufReader<ChildStderr>,
}

impl Process {
    fn start(sandbox: &Sandbox) -> Self {
        Self::of(sandbox.command(&["serve", "--port", "0"]))
    }

    /// Starts it from a shell that has run `set_up`.
    #[cfg(unix)]
    fn after(set_up: &str, sandbox: &Sandbox) -> Self {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{set_up}; exec \"$0\" serve --port 0"), crate::common::BINARY]);
        shell.current_dir(sandbox.path("")).env_remove("TILEPROOF_KEY");
        Self::of(shell)
    }

    fn of(mut command: Command) -> Self {
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut stderr = BufReader::new(child.stderr.take().unwrap());
        let mut log = String::new();
        while !log.contains("--open") {
            assert_ne!(stderr.read_line(&mut log).unwrap(), 0, "{log}");
        }
        let url =
            log.split(['"', ' ', '\n']).find(|word| word.starts_with("http://")).unwrap().into();
        Self { child, url, log, stderr }
    }

    #[cfg(unix)]
    fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// The status of an anonymous request.
    fn status(&self, path: &str) -> u16 {
        let agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None);
        let agent = agent.timeout_global(Some(Duration::from_secs(20))).build().new_agent();
        agent.get(format!("{}/v1/{path}", self.url)).call().unwrap().status().as_u16()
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
    let referee = about["referee_keys"][0].as_str().unwrap();
    let hash = game["seed_hash"].as_str().unwrap();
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

    let in_use = sandbox.run(&["serve", "--restore", "copy.db"]);
    assert!(in_use.status == 2 && in_use.stderr.contains("stop the server"), "{in_use:?}");
    client.refereed(json!({ "player": "bob" }));
    drop(server);
    assert_eq!(sandbox.run(&["serve", "--restore", "copy.db"]).status, 0);
    let restored = Process::start(&sandbox);
    assert_eq!([restored.status("entries/1"), restored.status("entries/2")], [200, 404]);
}

#[cfg(unix)]
#[test]
fn an_ignored_hangup_stays_ignored_and_sigterm_stops_it_cleanly() {
    let sandbox = Sandbox::new();
    let mut server = Process::after("trap '' HUP", &sandbox);
    server.signal("HUP");
    Client::new(&sandbox, &server).ticketed(json!({ "player": "ada" }));
    server.signal("TERM");
    assert!(server.child.wait().unwrap().success());
    assert!(!sandbox.path("tileproof.db-wal").exists());
}

#[cfg(unix)]
#[test]
fn its_key_database_and_journals_become_the_owners_alone() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::new();
    let server = Process::start(&sandbox);
    assert_eq!(server.status("health"), 200);
    drop(server);
    let _server = Process::after("chmod 664 tileproof.*", &sandbox);
    for name in ["tileproof.key", "tileproof.db", "tileproof.db-wal", "tileproof.db-shm"] {
        assert_eq!(sandbox.path(name).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}

#[cfg(unix)]
#[test]
fn health_fails_once_no_file_can_grow() {
    let sandbox = Sandbox::new();
    let server = Process::after("trap '' XFSZ; ulimit -f 800", &sandbox);
    let statuses = (0..190).map(|_| server.status("health"));
    assert_eq!(statuses.into_iter().find(|&status| status != 200), Some(503));
}

#[cfg(unix)]
#[test]
fn idle_connections_make_way_for_a_new_one() {
    let sandbox = Sandbox::new();
    let server = Process::after("ulimit -n 64", &sandbox);
    let address = server.url.strip_prefix("http://").unwrap();
    let _idle = [(); 100].map(|()| std::net::TcpStream::connect(address).unwrap());
    assert_eq!(server.status("server"), 200);
}

#[cfg(unix)]
#[test]
fn a_file_sets_flags_and_the_log_holds_no_secret() {
    let sandbox = Sandbox::new();
    let settings = "\u{feff}port = 1\r\nlog-format = 'json'\r\nopen = false\r\nexpires_in = '2h'\r\n\
                    database = '../tileproof.db'\r\ncors_origin = ['https://game.example']\r\n";
    sandbox.write("etc/server.toml", settings);
    let mut server =
        Process::of(sandbox.command(&["serve", "--config", "etc/server.toml", "--port", "0"]));
    let client = Client::new(&sandbox, &server);
    let game = client.refereed(json!({ "player": "ada" }));
    let id = game["game"].as_str().unwrap();
    let seed = client.post(&format!("games/{id}/finish"), "")["seed"].clone();
    let token = client.post("tokens", json!({ "name": "kim" }))["token"].clone();
    assert_eq!(server.status(&format!("games/{id}/mistyped?seed={id}")), 404);
    client.send("PATCH", "players/ada", r#"{"banned": true}"#);
    assert_eq!(
        sandbox.run(&["serve", "--config", "etc/server.toml", "--back-up", "b.db"]).status,
        0
    );
    server.signal("TERM");

    let log = server.log.clone() + &std::io::read_to_string(&mut server.stderr).unwrap();
    for secret in [&client.key[6..], id, seed.as_str().unwrap(), token.as_str().unwrap()] {
        assert!(!log.contains(secret), "{log}");
    }
    let events: Vec<Value> = log.lines().map(|line| line.parse().unwrap()).collect();
    let has = |field: &str, value: &str| events.iter().any(|event| event[field] == value);
    assert!(
        has("route", "/v1/games/{game}/moves") && has("code", "not_found") && has("action", "ban")
    );
}

#[test]
fn settings_that_cannot_work_are_refused_with_the_cause() {
    let sandbox = Sandbox::new();
    let key = format!("tpkey_{}", "5".repeat(64));
    for (settings, expected) in [
        ("prot = 80", "found the key \"prot\", expected one of"),
        ("port = 'many'", "invalid value 'many' for '--port"),
        ("open = 'yes'", "open: found string, expected true or false"),
        ("database = ':memory:'", "expected a file"),
        (&format!("\n{key}"), "line 2"),
    ] {
        let run = sandbox.write("server.toml", settings).run(&["serve", "--config", "server.toml"]);
        assert!(run.status == 2 && run.stderr.contains(expected), "{run:?}");
        assert!(!run.stderr.contains("5555"));
    }
    assert_eq!(sandbox.path("").read_dir().unwrap().count(), 1);
}

fn survives(kills: usize, clients: usize) {
    let sandbox = Sandbox::new();
    let is_done = &AtomicBool::new(false);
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
    let answered = client.answered.load(SeqCst);
    let cut_off = client.cut_off.load(SeqCst);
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
