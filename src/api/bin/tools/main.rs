//! The larger module, fetched on first use.

mod read_table;

fn main() {}
