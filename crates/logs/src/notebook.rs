//! Jupyter notebooks. The text output of each cell is a log.

use serde::Deserialize;
use tileproof_record::ReadError;

#[derive(Deserialize)]
struct Notebook {
    cells: Vec<NotebookCell>,
}

#[derive(Deserialize)]
struct NotebookCell {
    #[serde(default)]
    outputs: Vec<Output>,
}

#[derive(Deserialize)]
struct Output {
    /// What was printed, and to which stream.
    text: Option<OutputText>,
    name: Option<String>,
    /// What was displayed.
    data: Option<Displayed>,
}

#[derive(Deserialize)]
struct Displayed {
    #[serde(rename = "text/plain")]
    text: Option<OutputText>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum OutputText {
    Whole(String),
    Lines(Vec<String>),
}

/// Whether a text starts as a notebook does. Jupyter puts `cells` first, and Colab `nbformat`.
pub(crate) fn recognises(head: &[u8]) -> bool {
    let has = |key: &str| memchr::memmem::find(head, key.as_bytes()).is_some();
    head.trim_ascii_start().starts_with(b"{")
        && (has("\"cell_type\"") && has("\"cells\"") || has("\"nbformat\""))
}

/// The text output of each cell, in order.
pub(crate) fn outputs(notebook: &[u8]) -> Result<Vec<String>, ReadError> {
    let notebook: Notebook =
        serde_json::from_slice(notebook).map_err(tileproof_record::value::syntax_error)?;
    let text = |output: Output| {
        let is_displayed = output.text.is_none();
        let text = output
            .text
            .or(output.data.and_then(|data| data.text))
            .filter(|_| output.name.as_deref() != Some("stderr"))?;
        let text = match text {
            OutputText::Whole(text) => text,
            OutputText::Lines(lines) => lines.concat(),
        };
        Some(if is_displayed { text + "\n" } else { text })
    };
    Ok(notebook
        .cells
        .into_iter()
        .map(|cell| cell.outputs.into_iter().filter_map(text).collect())
        .collect())
}
