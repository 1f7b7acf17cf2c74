//! The API, through a real server on loopback whose clock the test sets.

mod backups;
mod challenges;
mod contests;
mod database;
mod description;
mod leaderboards;
mod limits;
mod moderation;
mod openapi;
mod players;
mod refereed;
mod site;
mod ticketed;
mod verify;
