//! JSON, or the like from JavaScript, read into our types with errors that name the field in plain words.

mod read;
mod value;

pub use read::read;
pub use value::{Named, Value};

use crate::error::{Error, Result};

pub fn parse(text: &str) -> Result<Value> {
    serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|error| Error::new("", format!("This is not valid JSON: {error}.")))
}

pub fn from_text<T: serde::de::DeserializeOwned>(text: &str) -> Result<T> {
    read(&parse(text)?)
}

/// Gaps become `null`.
pub fn to_text(value: &impl serde::Serialize) -> String {
    // Only a map with keys that are not text can fail, and we have none.
    serde_json::to_string(value).unwrap_or_default()
}
