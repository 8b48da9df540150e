//! Sizes chosen so that a file and its columns together stay well inside wasm32's memory.

/// The largest file.
pub const MAX_BYTES: usize = 256 << 20;
/// The most rows.
pub const MAX_ROWS: usize = 10_000_000;
/// The most columns.
pub const MAX_COLUMNS: usize = 2_000;
/// The most rows times columns.
pub const MAX_CELLS: usize = 80_000_000;
