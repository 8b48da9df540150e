//! A file's table, in the shape that JavaScript receives.

use js_sys::{Array, Float64Array};
use kalman_playground::table::{self, Clock, Kind, Options, Question, Stretch};
use serde::Serialize;
use wasm_bindgen::JsValue;

#[derive(Serialize)]
#[cfg_attr(feature = "describe", derive(ts_rs::TS))]
pub struct Table {
    /// In file order.
    pub columns: Vec<Column>,
    pub rows: usize,
    /// The column best taken as time.
    pub time: Option<usize>,
    /// What the time column counts.
    pub clock: Option<Clock>,
    /// Pairs of a row and the seconds east of UTC that the file states from there on.
    pub offsets: Vec<(usize, i32)>,
    /// One entry unless the clock restarts.
    pub stretches: Vec<Stretch>,
    /// The best first guess at the measured column.
    pub measurement: Option<usize>,
    /// Each thing that was skipped or assumed, in words.
    pub notes: Vec<String>,
    /// What the file itself does not settle.
    pub questions: Vec<Question>,
    /// The options, with the guesses filled in.
    pub understood: Options,
    /// The sheets of a workbook.
    pub sheets: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "describe", derive(ts_rs::TS))]
pub struct Column {
    pub name: String,
    pub unit: Option<String>,
    pub kind: Kind,
    /// Strings in a column of text. Otherwise NaN is a gap, and dates are in seconds since 1970.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[cfg_attr(feature = "describe", ts(type = "Float64Array | string[]"))]
    pub values: JsValue,
}

impl From<table::Table> for Table {
    fn from(table: table::Table) -> Table {
        Table {
            columns: table.columns.into_iter().map(Column::from).collect(),
            rows: table.rows,
            time: table.time,
            clock: table.clock,
            offsets: table.offsets,
            stretches: table.stretches,
            measurement: table.measurement,
            notes: table.notes,
            questions: table.questions,
            understood: table.understood,
            sheets: table.sheets,
        }
    }
}

impl From<table::Column> for Column {
    fn from(column: table::Column) -> Column {
        let values = match column.kind {
            Kind::Text => column.text.iter().map(JsValue::from).collect::<Array>().into(),
            Kind::Number | Kind::Time => Float64Array::from(&column.values[..]).into(),
        };
        Column { name: column.name, unit: column.unit, kind: column.kind, values }
    }
}
