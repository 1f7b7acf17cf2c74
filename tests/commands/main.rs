//! Runs the binary as its users do. One test program links once, where many would each link anew.

mod audit;
mod cases;
mod common;
mod conformance;
mod doc_tools;
mod docs;
mod explain;
mod false_figures;
mod flags;
mod front_ends;
mod manual;
mod play;
mod render;
mod review;
mod safety;
mod serve;
mod simulate;
mod standings;
mod submissions;
mod test_engine;
mod ticket;
mod verify;
