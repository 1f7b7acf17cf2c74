//! The operator's keys, for the commands that check tickets.

use tileproof_verify::ticket::Gate;

#[derive(clap::Args)]
pub(crate) struct KeyArgs {}

impl KeyArgs {
    pub(crate) fn gate(&self) -> anyhow::Result<Option<Gate>> {
        Ok(None)
    }
}
