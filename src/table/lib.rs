//! Reads sensor files and typed text as columns.

mod decimal;
mod limits;
mod number;
mod options;
mod problem;
mod reader;
mod table;
mod texts;
pub mod typed;

pub use limits::{MAX_BYTES, MAX_CELLS, MAX_COLUMNS, MAX_ROWS};
pub use options::{DateOrder, Decimal, Options, Separator};
pub use problem::Problem;
pub use reader::{Progress, Reader, read};
pub use table::{Answer, Clock, Column, Kind, Question, Stretch, Table};
pub use texts::Texts;
