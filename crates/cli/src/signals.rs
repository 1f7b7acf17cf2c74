//! Requests to end the program.

/// What a shell reports for an interrupt.
pub(crate) const INTERRUPTED: i32 = 130;

/// Calls `handler`, on another thread, on an interrupt, a request to terminate or a hang-up. A
/// hang-up that is ignored stays so.
#[cfg(unix)]
pub(crate) fn on_request_to_end(handler: fn()) -> anyhow::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    let hang_up = (!is_hang_up_ignored()).then_some(SIGHUP);
    let mut signals =
        signal_hook::iterator::Signals::new([SIGINT, SIGTERM].into_iter().chain(hang_up))?;
    std::thread::Builder::new().spawn(move || {
        for _ in signals.forever() {
            handler();
        }
    })?;
    Ok(())
}

#[cfg(not(unix))]
pub(crate) fn on_request_to_end(handler: fn()) -> anyhow::Result<()> {
    Ok(ctrlc::set_handler(handler)?)
}

/// A flag that a request to end sets, so that there is time to tidy up.
#[cfg(feature = "tui")]
pub(crate) fn stop_flag() -> anyhow::Result<&'static std::sync::atomic::AtomicBool> {
    use std::sync::atomic::{AtomicBool, Ordering};

    static STOP: AtomicBool = AtomicBool::new(false);
    on_request_to_end(|| STOP.store(true, Ordering::Relaxed))?;
    Ok(&STOP)
}

/// Makes a write past a limit on the size of files merely fail.
pub(crate) fn survive_size_limit() {
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default());
}

/// Only Linux tells this without `unsafe`. Elsewhere, `nohup` shows by leaving no terminal.
#[cfg(unix)]
fn is_hang_up_ignored() -> bool {
    use std::io::IsTerminal;

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    match mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()) {
        Some(ignored) => ignored >> (signal_hook::consts::SIGHUP - 1) & 1 == 1,
        None => !std::io::stderr().is_terminal(),
    }
}
