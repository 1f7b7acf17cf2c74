//! `test-engine` on engines that are programs.

#![cfg(unix)]

use crate::common::{Run, Sandbox, codes, repository};

const OPENING: &str = r#"echo '{"board": [[2, 2], [0, 0]]}'"#;

fn on_2x2(sandbox: &Sandbox, flags: &[&str], script: &str) -> Run {
    sandbox.run(&[&["test-engine", "--size", "2x2"], flags, &["--", "sh", "-c", script]].concat())
}

#[test]
fn an_engine_that_breaks_the_protocol_is_told_why() {
    let sandbox = Sandbox::new();
    for (script, cause) in [
        ("read x; echo oops >&2; exit 3", "crashed. The request was {\"rows\":2,\"cols\":2}"),
        ("read x; echo oops >&2; exit 3", "note: standard error: oops"),
        (&format!("read x; {OPENING}"), "until its input ends. The request was {\"board\":[["),
        ("exec sleep 60", "it hangs"),
        (&format!("cat >/dev/null; {OPENING}"), "flush"),
        (&format!("sleep 2.3; {OPENING}; cat"), "to start or to answer: raise --timeout"),
        ("echo Welcome; cat", "found \"Welcome\", expected a JSON object; other output"),
        (&format!("yes '{}'", &OPENING[6..OPENING.len() - 1]), "a second line"),
        ("cat /dev/zero", "no line break"),
        ("read x; echo '{\"board\": [2, 2, 0, 0]}'; cat", "expected 2 rows of 2 whole numbers"),
        ("read x; echo \"{'board': []}\"; cat", "json.dumps"),
        ("yes noise >&2", "standard error: noise"),
    ] {
        let run = on_2x2(&sandbox, &["--timeout", "2"], script);
        assert!(run.status == 2 && run.stdout.contains(cause), "{script}: {run:?}");
    }
    let missing = sandbox.run(&["test-engine", "--json", "--", "./no such engine"]);
    assert_eq!((missing.status, codes(&missing.json()[0])), (2, vec!["engine_failure"]));
}

#[test]
#[cfg(target_os = "linux")]
fn nothing_that_the_engine_started_is_left_running() {
    let sandbox = Sandbox::new();
    on_2x2(&sandbox, &[], "sleep 60 >/dev/null 2>&1 & echo $! >pid; echo Welcome; wait");
    let pid = String::from_utf8(sandbox.read("pid")).unwrap();
    let is_gone = || {
        std::thread::sleep(std::time::Duration::from_millis(50));
        let state = std::fs::read_to_string(format!("/proc/{}/stat", pid.trim()));
        !state.is_ok_and(|state| !state.contains(") Z"))
    };
    assert!((0..200).any(|_| is_gone()));
}

#[test]
fn a_crashed_engine_is_started_again() {
    let sandbox = Sandbox::new();
    let run =
        on_2x2(&sandbox, &["--slides-only"], r#"echo >>starts; read x; echo "$x"; read x; exit 3"#);
    assert!(run.status == 2 && run.stdout.contains("went on after 5 restarts"), "{run:?}");
    assert_eq!(sandbox.read("starts").len(), 6);
}

#[test]
fn a_policy_gives_the_rules_and_what_is_allowed() {
    let sandbox = Sandbox::new();
    sandbox.write("policy.toml", "size = \"2x3\"\nallow = [\"game_over_early\"]");
    let run = sandbox.run(&[
        "test-engine",
        "--json",
        "--slides-only",
        "--policy",
        "policy.toml",
        "--",
        "cat",
    ]);
    assert_eq!(run.json()[0]["size"], "2x3");
    let refused = sandbox.run(&["test-engine", "--allow", "double_merge", "--", "cat"]);
    assert!(refused.status == 2 && refused.stderr.contains("can be allowed"), "{refused:?}");
}

#[test]
fn faults_reach_the_reports_for_ci() {
    let report = |format| on_2x2(&Sandbox::new(), &["--slides-only", "--format", format], "cat");
    let junit = report("junit");
    let github = report("github");
    assert_eq!((junit.status, github.status), (1, 1));
    assert!(junit.stdout.contains("<failure type=\"move_ignored\""), "{junit:?}");
    assert!(github.stdout.starts_with("::error file=sh,line=1,title=move_ignored::"), "{github:?}");
}

/// Runs the manual's adapter on a right engine, and on one that merges a new tile again.
fn assert_adapter_works(language: &str, program: &str, extension: &str, game: &str) {
    let page = std::fs::read_to_string(repository("docs/test-engine.md")).unwrap();
    let adapter = page.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next();
    let [adapter_file, game_file] = ["adapter", "game"].map(|name| format!("{name}.{extension}"));
    for (lock, found) in [("1", vec![]), ("0", vec!["double_merge"])] {
        let sandbox = Sandbox::new();
        sandbox
            .write(&adapter_file, adapter.unwrap())
            .write(&game_file, game.replace("LOCK", lock));
        let run = sandbox.run(&["test-engine", "--json", "--", program, &adapter_file]);
        assert_eq!(codes(&run.json()[0]), found, "{run:?}");
    }
}

#[test]
#[ignore = "needs python3"]
fn the_python_adapter_works() {
    let game = "
import random
def slid(board, move):
    turn = lambda b: [list(line) for line in zip(*b)] if move in ('up', 'down') else b
    way, lines, points = -1 if move in ('right', 'down') else 1, [], 0
    for line in turn(board):
        out, locked = [], 1
        for tile in filter(None, line[::way]):
            if not locked and out[-1] == tile:
                out[-1], points, locked = 2 * tile, points + 2 * tile, LOCK
            else:
                out, locked = out + [tile], 0
        lines.append((out + [0] * 4)[:4][::way])
    return turn(lines), points
class Game:
    def __init__(self):
        self.board, self.score = [[0] * 4 for _ in range(4)], 0
        self.spawn(), self.spawn()
    def spawn(self):
        r, c = random.choice([(r, c) for r in range(4) for c in range(4) if not self.board[r][c]])
        self.board[r][c] = 4 if random.random() < 0.1 else 2
    def move(self, move):
        board, points = slid(self.board, move)
        if board != self.board:
            self.board, self.score = board, self.score + points
            self.spawn()
    def is_over(self):
        return all(slid(self.board, m)[0] == self.board for m in ('up', 'right', 'down', 'left'))
";
    assert_adapter_works("python", "python3", "py", game);
}

#[test]
#[ignore = "needs node"]
fn the_javascript_adapter_works() {
    let game = "
function slid(board, move) {
  const turn = (b) => (/up|down/.test(move) ? b.map((_, c) => b.map((row) => row[c])) : b);
  const way = (line) => (/right|down/.test(move) ? [...line].reverse() : line);
  let points = 0;
  const lines = turn(board).map((line) => {
    let out = [], locked = 1;
    for (const tile of way(line).filter(Boolean)) {
      if (!locked && out.at(-1) === tile) [points, locked] = [points + (out[out.length - 1] *= 2), LOCK];
      else [out, locked] = [[...out, tile], 0];
    }
    return way([...out, 0, 0, 0, 0].slice(0, 4));
  });
  return [turn(lines), points];
}
export class Game {
  board = [0, 1, 2, 3].map(() => [0, 0, 0, 0]);
  score = 0;
  constructor() { this.spawn(); this.spawn(); }
  spawn() {
    const empty = this.board.flat().flatMap((tile, at) => (tile ? [] : [at]));
    const at = empty[Math.floor(Math.random() * empty.length)];
    this.board[at >> 2][at & 3] = Math.random() < 0.1 ? 4 : 2;
  }
  move(move) {
    const [board, points] = slid(this.board, move);
    if (`${board}` !== `${this.board}`) Object.assign(this, { board, score: this.score + points }).spawn();
  }
  isOver() {
    return ['up', 'right', 'down', 'left'].every((m) => `${slid(this.board, m)[0]}` === `${this.board}`);
  }
}";
    assert_adapter_works("js", "node", "mjs", game);
}
