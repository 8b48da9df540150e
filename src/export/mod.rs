//! What a user takes away: the table as CSV, and the model as a program.

mod c;
mod columns;
mod csv;
mod expression;
mod program;
mod python;

pub use c::c;
pub use csv::Csv;
pub use program::DEMO_ROWS;
pub use python::python;
