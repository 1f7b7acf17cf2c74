//! An engine that runs as a program of its own, with a bound on all that it can cost us.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use tileproof_record::quote;
use tileproof_verify::Engine;

use crate::{signals, terminal};

/// Far more than the largest board takes.
const MOST_LINE_BYTES: u64 = 1 << 16;
/// How much of the end of its standard error is kept, and how many lines of that are shown.
const MOST_ERROR_BYTES: usize = 4096;
const MOST_ERROR_LINES: usize = 20;
/// How long it gets to end once its input is closed.
const GRACE: Duration = Duration::from_secs(1);
/// After each of the first answers we wait this long for a line too many.
const ECHO_WAIT: Duration = Duration::from_millis(30);
const FIRST_ANSWERS: u64 = 3;

/// The running engine, where an interrupt can reach it.
static CHILD: Mutex<Option<Child>> = Mutex::new(None);

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the engine, and whatever it started.
fn kill() {
    if let Some(mut child) = locked(&CHILD).take() {
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
        }
        let _ = child.kill();
        let _ = child.wait();
    }
}

pub(super) struct Process {
    command: Vec<OsString>,
    /// Whether the last request ended with a crash or a hang, which a new process may get past.
    has_stalled: bool,
    /// The error says why it did not start.
    pipes: Result<Pipes, String>,
    timeout: Duration,
    deadline: Instant,
    answers: u64,
    show_progress: Box<dyn Fn(f64)>,
}

/// Each pipe has a thread, so that an engine that stops reading or writing cannot stop us.
struct Pipes {
    /// None once its input is closed.
    requests: Option<Sender<String>>,
    lines: Receiver<Vec<u8>>,
    errors: Arc<Mutex<VecDeque<u8>>>,
    /// Disconnects at the end of its standard error.
    errors_end: Receiver<()>,
}

impl Pipes {
    fn start(command: &[OsString]) -> io::Result<Self> {
        let mut program = Command::new(&command[0]);
        program
            .args(&command[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut program, 0);
        let mut slot = locked(&CHILD);
        let child = slot.insert(program.spawn()?);
        let (Some(mut stdin), Some(stdout), Some(mut stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };

        let (requests, to_write) = mpsc::channel::<String>();
        thread::spawn(move || {
            to_write.iter().try_for_each(|line| stdin.write_all(line.as_bytes()))
        });

        let (read, lines) = mpsc::sync_channel(1);
        thread::spawn(move || {
            let mut stdout = BufReader::new(stdout);
            loop {
                let mut line = Vec::new();
                let length = stdout.by_ref().take(MOST_LINE_BYTES).read_until(b'\n', &mut line);
                let is_blank = line.trim_ascii().is_empty();
                if !matches!(length, Ok(1..)) || (!is_blank && read.send(line).is_err()) {
                    break;
                }
            }
        });

        let errors = Arc::new(Mutex::new(VecDeque::<u8>::new()));
        let (is_open, errors_end) = mpsc::channel();
        let tail = errors.clone();
        thread::spawn(move || {
            let mut chunk = [0; MOST_ERROR_BYTES];
            while let Ok(length @ 1..) = stderr.read(&mut chunk) {
                let mut tail = locked(&tail);
                tail.extend(&chunk[..length]);
                let excess = tail.len().saturating_sub(MOST_ERROR_BYTES);
                tail.drain(..excess);
            }
            drop(is_open);
        });
        Ok(Self { requests: Some(requests), lines, errors, errors_end })
    }

    /// Waiting on tells a slow engine from a missing flush, whose answer comes when its input closes.
    fn why_silent(&mut self, timeout: Duration) -> String {
        if self.lines.recv_timeout(GRACE).is_ok() {
            return format!(
                "the engine took over {timeout:?} to start or to answer: raise --timeout"
            );
        }
        self.requests = None;
        match self.lines.recv_timeout(GRACE) {
            Ok(_) => format!(
                "the engine answered only after {timeout:?}, when its input was closed. If it is slow \
                 to start, raise --timeout. Otherwise it must read line by line, end each answer with \
                 a line break, and flush its output"
            ),
            Err(_) => format!(
                "the engine gave no answer in {timeout:?}: it hangs, skips this request, or needs \
                 a longer --timeout"
            ),
        }
    }

    fn why_ended(&mut self) -> String {
        self.requests = None;
        let start = Instant::now();
        while start.elapsed() < GRACE {
            if let Some(status) = locked(&CHILD).as_mut().and_then(|child| child.try_wait().ok()?) {
                let cause =
                    if status.success() { "must answer until its input ends" } else { "crashed" };
                return format!("the engine ended with no answer ({status}): it {cause}");
            }
            thread::sleep(GRACE / 100);
        }
        "the engine closed its output with no answer".into()
    }
}

impl Process {
    pub(super) fn new(
        command: &[OsString],
        timeout: Duration,
        time_for_all: Duration,
    ) -> anyhow::Result<Self> {
        signals::on_request_to_end(|| {
            // The lock keeps the main thread from reporting the engine's end as a crash.
            let _output = io::stdout().lock();
            kill();
            std::process::exit(signals::INTERRUPTED);
        })?;
        let refusal = |error| {
            let program = command[0].to_string_lossy();
            let hint = if program.contains(' ') {
                "; pass the program and its arguments separately, with no quotes"
            } else {
                ""
            };
            format!("cannot run {program}: {error}{hint}")
        };
        Ok(Self {
            command: command.to_vec(),
            has_stalled: false,
            pipes: Pipes::start(command).map_err(refusal),
            timeout,
            deadline: Instant::now() + time_for_all,
            answers: 0,
            show_progress: Box::new(terminal::fraction_bar()),
        })
    }
}

impl Engine for Process {
    fn ask(&mut self, request: &str) -> Result<String, String> {
        let pipes = self.pipes.as_mut().map_err(|error| error.clone())?;
        if Instant::now() > self.deadline {
            let answers = self.answers;
            return Err(format!(
                "the time for all answers ran out after {answers}; raise --timeout"
            ));
        }
        if let Some(requests) = &pipes.requests {
            // If the engine has ended, its output says so.
            let _ = requests.send(format!("{request}\n"));
        }
        let line = pipes.lines.recv_timeout(self.timeout).map_err(|error| {
            self.has_stalled = true;
            match error {
                RecvTimeoutError::Timeout => pipes.why_silent(self.timeout),
                RecvTimeoutError::Disconnected => pipes.why_ended(),
            }
        })?;
        if line.len() as u64 == MOST_LINE_BYTES {
            return Err(format!("the engine wrote {} and on, with no line break", quote(line)));
        }
        self.answers += 1;
        // A second object would be taken for the next answer. Any other line is refused as it is.
        let wait = if self.answers <= FIRST_ANSWERS { ECHO_WAIT } else { Duration::ZERO };
        if line.trim_ascii().starts_with(b"{")
            && line.trim_ascii().ends_with(b"}")
            && let Ok(extra) = pipes.lines.recv_timeout(wait)
        {
            return Err(format!(
                "the engine wrote a second line, {}; other output belongs on standard error",
                quote(extra.trim_ascii())
            ));
        }
        Ok(String::from_utf8_lossy(&line).into())
    }

    fn restart(&mut self) -> bool {
        kill();
        if !std::mem::take(&mut self.has_stalled) {
            return false;
        }
        self.pipes = Pipes::start(&self.command).map_err(|error| error.to_string());
        self.pipes.is_ok()
    }

    fn progress(&mut self, share: f64) {
        (self.show_progress)(share);
    }

    fn remarks(&mut self) -> Vec<String> {
        let Ok(pipes) = &mut self.pipes else { return Vec::new() };
        pipes.requests = None;
        let _ = pipes.errors_end.recv_timeout(GRACE);
        let text = String::from_utf8_lossy(locked(&pipes.errors).make_contiguous()).into_owned();
        let lines =
            Vec::from_iter(text.lines().filter(|line| !line.trim().is_empty()).map(String::from));
        lines[lines.len().saturating_sub(MOST_ERROR_LINES)..].to_vec()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        kill();
    }
}
