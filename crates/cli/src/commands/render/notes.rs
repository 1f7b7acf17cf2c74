//! What an author adds to a diagram.

use anyhow::{Context, Result, bail};
use tileproof_core::Cell;
use tileproof_render::Diagram;

#[derive(clap::Args)]
#[command(next_help_heading = "Highlights and text (rows and columns count from 0)")]
pub(super) struct NoteArgs {
    /// Highlight this cell on every board. Repeat the flag for several
    #[arg(long, value_name = "ROW,COL", value_parser = cells)]
    highlight: Vec<CellList>,
    /// Draw arrows from each of these cells straight to the next, as in "0,3 0,0 1,0"
    #[arg(long, value_name = "CELLS", value_parser = cells)]
    path: Vec<CellList>,
    /// The title of a board; once for each board
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    label: Vec<String>,
    /// Text under the diagram
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    caption: Option<String>,
    /// Describe a picture for screen readers, in place of the automatic description
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub(super) alt: Option<String>,
}

#[derive(Clone)]
struct CellList(Vec<Cell>);

fn cells(text: &str) -> Result<CellList> {
    let words = text.split(|c: char| c.is_whitespace() || ",;".contains(c));
    let numbers: Result<Vec<u8>, _> =
        words.filter(|word| !word.is_empty()).map(str::parse::<u8>).collect();
    match numbers.unwrap_or_default().as_chunks() {
        (pairs @ [_, ..], []) => {
            Ok(CellList(pairs.iter().map(|&[row, col]| Cell { row, col }).collect()))
        }
        _ => bail!("expected a row and a column for each cell, such as 3,0"),
    }
}

impl NoteArgs {
    pub(super) fn add_to(&self, mut diagram: Diagram) -> Result<Diagram> {
        for CellList(cells) in &self.highlight {
            diagram = diagram.highlight(cells).context("--highlight")?;
        }
        for CellList(corners) in &self.path {
            diagram = diagram.path(corners).context("--path")?;
        }
        if !self.label.is_empty() {
            diagram = diagram.labels(&self.label).context("--label")?;
        }
        if let Some(caption) = &self.caption {
            diagram = diagram.caption(caption).context("--caption")?;
        }
        Ok(self.alt.as_deref().into_iter().fold(diagram, Diagram::alt))
    }
}
