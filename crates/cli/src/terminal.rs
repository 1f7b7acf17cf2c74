//! Messages and progress for the person at the terminal. Colour and bars appear on terminals only.

use std::fmt::{self, Display, Write as _};
use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tileproof_render::Colors;

pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(crate) const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();

/// Someone else's text, with the characters that could drive a terminal or forge a line escaped.
pub(crate) struct Printable<T>(pub T);

impl<T: Display> Display for Printable<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.to_string().chars().try_for_each(|c| match c {
            '\u{202a}'..='\u{202e}'
            | '\u{2066}'..='\u{2069}'
            | '\u{2028}'
            | '\u{2029}'
            | '\u{fffe}'
            | '\u{ffff}' => c.escape_unicode().fmt(f),
            _ if c.is_control() => c.escape_default().fmt(f),
            _ => f.write_char(c),
        })
    }
}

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

/// The colours that standard output can show, heeding `NO_COLOR` and `CLICOLOR_FORCE`.
pub(crate) fn colors() -> Colors {
    let has_rgb = std::env::var("COLORTERM").is_ok_and(|is| is == "truecolor" || is == "24bit");
    match AutoStream::choice(&io::stdout()) {
        ColorChoice::Never => Colors::None,
        _ if has_rgb => Colors::Rgb,
        _ => Colors::Indexed,
    }
}

/// A number and its noun, as in `1 game` or `2 games`.
pub(crate) fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
