//! The first download: just enough to open a scenario, draw it and step. Built with the feature `stepping-only`.

mod control;
mod events;
mod page;
mod patch;

fn main() {}
