//! The complete page module: one [`page::Page`] for each `<kalman-playground>`.

mod control;
mod editing;
mod events;
mod page;
mod patch;
mod requests;
mod study;

fn main() {}
