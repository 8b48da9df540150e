//! The forms that the hand-written readers accept, spelt out for the JSON Schema and the TypeScript types.

#![expect(dead_code, reason = "only their shapes are used")]

use schemars::JsonSchema;
use ts_rs::TS;

use super::Cell;

#[derive(JsonSchema, TS)]
#[serde(untagged)]
pub enum WrittenGrid {
    One(Cell),
    Column(Vec<Cell>),
    Rows(Vec<Vec<Cell>>),
}

pub type WrittenSeries = Vec<WrittenRow>;

#[derive(JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum WrittenRow {
    One(Option<f64>),
    Several(Vec<Option<f64>>),
}
