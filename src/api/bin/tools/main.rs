//! The larger module, fetched on first use.

mod fit;
mod job;
mod read_table;

fn main() {}
