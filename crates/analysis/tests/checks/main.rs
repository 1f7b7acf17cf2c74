//! The players, the luck audit, the search for copies and the exact values.

mod common;
mod copies;
mod exact;
mod intervals;
mod luck;
mod strategies;
