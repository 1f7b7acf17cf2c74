//! Messages and progress for the person at the terminal. Colour and bars appear on terminals only.

use std::fmt::Display;
use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
pub(crate) use tileproof_record::text::{Printable, counted};
use tileproof_render::Colors;

pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(crate) const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();

pub(crate) fn error(message: impl Display) {
    remark(format_args!("{BAD}error:{BAD:#} {}", Printable(message)));
}

pub(crate) fn warning(message: impl Display) {
    remark(format_args!("{DOUBTFUL}warning:{DOUBTFUL:#} {}", Printable(message)));
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub(crate) fn remark(line: impl Display) {
    let _ = writeln!(anstream::stderr(), "{line}");
}

/// A bar on standard error that leaves nothing behind. Without a total it shows the time alone.
pub(crate) fn progress_bar(total: Option<u64>) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (ProgressBar::new(total), "{wide_bar} {percent:>3}% {eta:>4} left"),
        None => (ProgressBar::no_length(), "{spinner} {elapsed}"),
    };
    let style =
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    bar.with_style(style).with_finish(ProgressFinish::AndClear)
}

/// Returns a function that shows progress from 0 to 1. Dropping it clears the bar.
pub(crate) fn fraction_bar() -> impl Fn(f64) {
    const STEPS: u32 = 1000;
    let bar = progress_bar(Some(STEPS.into()));
    move |share| bar.set_position((share * f64::from(STEPS)) as u64)
}

/// The colours that standard output can show, heeding `NO_COLOR` and `CLICOLOR_FORCE`.
pub(crate) fn colors() -> Colors {
    let has_rgb = std::env::var("COLORTERM").is_ok_and(|is| is == "truecolor" || is == "24bit");
    match AutoStream::choice(&io::stdout()) {
        ColorChoice::Never => Colors::None,
        _ if has_rgb => Colors::Rgb,
        _ => Colors::Indexed,
    }
}

/// A probability in percent, which is 0% or 100% only if it is so exactly.
pub(crate) fn chance(probability: f64) -> String {
    match 100.0 * probability {
        0.0 => "0%".into(),
        100.0 => "100%".into(),
        ..0.01 => "<0.01%".into(),
        99.99.. => ">99.99%".into(),
        percent => format!("{percent:.2}%"),
    }
}
