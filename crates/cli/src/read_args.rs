//! The flags that say how inputs are read.

use anyhow::{Context, bail};
use tileproof_record::{BoardTiming, Cells, Format, Numbering, ReadOptions};

/// How inputs are read.
#[derive(clap::Args)]
#[command(next_help_heading = "Reading")]
pub(crate) struct ReadArgs {
    /// The format, instead of detecting it: json, binary, token, table, verse-new, verse-old,
    /// next-rpl1, oispa-v1, oispa-v2, tcg, gamestate or steps
    #[arg(long, value_name = "FORMAT")]
    from: Option<Format>,
    /// The most that one game may take after decompression, in bytes, KiB, MiB or GiB
    #[arg(long, value_name = "SIZE", default_value = "64MiB", value_parser = byte_count)]
    max_size: usize,
    /// Step logs: whether boards hold `values` or `exponents`
    #[arg(long, value_name = "KIND", hide_short_help = true)]
    cells: Option<Cells>,
    /// Step logs: the directions that move numbers stand for, from the lowest up, as in LRUD
    #[arg(long, value_name = "ORDER", hide_short_help = true)]
    numbering: Option<Numbering>,
    /// Step logs: whether a record's board is the one `before` or `after` its move
    #[arg(long, value_name = "WHEN", hide_short_help = true)]
    board_timing: Option<BoardTiming>,
    /// Step logs: the field with the board
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    board_field: Option<String>,
    /// Step logs: the field with the move, or `none`
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    move_field: Option<String>,
    /// Step logs: the field with the running score, or `none`
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    score_field: Option<String>,
    /// Step logs: the field with each step's reward, or `none`
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    reward_field: Option<String>,
    /// Step logs: the field that says that a game has ended, or `none`
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    done_field: Option<String>,
    /// Step logs: the field that tells games or parallel environments apart, or `none`
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    game_field: Option<String>,
}

fn byte_count(text: &str) -> anyhow::Result<usize> {
    let (number, unit) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let shift = match unit.trim().to_ascii_lowercase().trim_end_matches(['i', 'b']) {
        "" => 0,
        "k" => 10,
        "m" => 20,
        "g" => 30,
        _ => bail!("expected a size such as 256MiB"),
    };
    number
        .parse::<usize>()?
        .checked_mul(1 << shift)
        .context("that is more than this machine can address")
}

impl ReadArgs {
    /// The options that these flags make of `base`, which may come from a policy.
    pub(crate) fn over(&self, mut base: ReadOptions) -> ReadOptions {
        let reading = &mut base.reading;
        reading.format = self.from.or(reading.format);
        reading.cells = self.cells.or(reading.cells);
        reading.numbering = self.numbering.or(reading.numbering);
        reading.board_timing = self.board_timing.or(reading.board_timing);
        for (flag, field) in [
            (&self.board_field, &mut reading.board_field),
            (&self.move_field, &mut reading.move_field),
            (&self.score_field, &mut reading.score_field),
            (&self.reward_field, &mut reading.reward_field),
            (&self.done_field, &mut reading.done_field),
            (&self.game_field, &mut reading.game_field),
        ] {
            *field = flag.clone().or(field.take());
        }
        base.max_size = self.max_size;
        base
    }
}
