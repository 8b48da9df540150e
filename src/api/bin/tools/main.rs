//! The larger module, fetched on first use.

mod fit;
mod read_table;

fn main() {}
