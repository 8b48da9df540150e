//! The first-load WebAssembly module: one [`page::Page`] for each `<kalman-playground>`.

mod control;
mod events;
mod page;
mod patch;
mod requests;

fn main() {}
