//! Copies a JavaScript value into Rust, within limits, whatever it holds.

use js_sys::{Array, ArrayBuffer, Float64Array, JsString};
use kalman_playground::Error;
use kalman_playground::json::{Named, Value};
use kalman_playground::scenario::{MAX_CELLS, MAX_ROWS};
use kalman_playground::words::grouped;
use wasm_bindgen::prelude::*;

/// A scenario is five deep. Anything that contains itself is stopped here.
const MAX_DEPTH: usize = 16;
/// Each row that is an array counts once more than its cells.
const MAX_VALUES: usize = MAX_CELLS + MAX_ROWS;
/// An object's property takes about this many values' worth of memory.
const PROPERTY_COST: usize = 4;

// Getters and proxies can throw. These catch, so that nothing unwinds through Rust's frames.
#[wasm_bindgen]
extern "C" {
    type Items;

    #[wasm_bindgen(catch, method, getter)]
    fn length(this: &Items) -> Result<f64, JsValue>;

    #[wasm_bindgen(catch, method, indexing_getter)]
    fn item(this: &Items, index: u32) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(catch, js_namespace = Array, js_name = isArray)]
    fn is_array(value: &JsValue) -> Result<bool, JsValue>;

    #[wasm_bindgen(catch, js_namespace = Object)]
    fn entries(object: &JsValue) -> Result<Array, JsValue>;

    /// It also throws for an array whose buffer was transferred away.
    #[wasm_bindgen(catch, method)]
    fn subarray(this: &Items) -> Result<Float64Array, JsValue>;
}

/// A typed array becomes [`Value::Floats`]. As in JSON, `undefined` is absent from an object and null in an array.
pub fn value(value: &JsValue) -> Result<Value, Error> {
    Walk { room: MAX_VALUES }.copy(value, 0).map_err(|Stop { field, complaint }| {
        Error::new(&field, format!("{} {complaint}.", if field.is_empty() { "This" } else { &field }))
    })
}

struct Stop {
    field: String,
    complaint: String,
}

impl Stop {
    fn new(complaint: &str) -> Stop {
        Stop { field: String::new(), complaint: complaint.into() }
    }

    fn under(self, key: &str) -> Stop {
        Stop { field: if self.field.is_empty() { key.into() } else { format!("{key}.{}", self.field) }, ..self }
    }
}

impl From<JsValue> for Stop {
    fn from(_: JsValue) -> Stop {
        Stop::new("threw an error when it was read. Pass plain objects and arrays")
    }
}

struct Walk {
    room: usize,
}

impl Walk {
    fn spend(&mut self, values: usize) -> Result<(), Stop> {
        let too_large = || Stop::new(&format!("is too large. The limit is {} values in all", grouped(MAX_CELLS)));
        self.room = self.room.checked_sub(values).ok_or_else(too_large)?;
        Ok(())
    }

    fn copy(&mut self, value: &JsValue, depth: usize) -> Result<Value, Stop> {
        if let Some(number) = value.as_f64() {
            Ok(Value::Number(number))
        } else if value.is_object() {
            self.container(value, depth + 1)
        } else if value.is_null_or_undefined() {
            Ok(Value::Null)
        } else if let Some(text) = value.dyn_ref::<JsString>() {
            self.spend(text.length() as usize)?;
            Ok(Value::Text(text.into()))
        } else {
            let unusable =
                || Stop::new("holds a function, a symbol or a BigInt. Use numbers, text, arrays and objects");
            value.as_bool().map(Value::Bool).ok_or_else(unusable)
        }
    }

    fn container(&mut self, value: &JsValue, depth: usize) -> Result<Value, Stop> {
        if depth > MAX_DEPTH {
            Err(Stop::new("contains itself, or is nested too deeply"))
        } else if is_array(value)? {
            self.list(value.unchecked_ref(), depth)
        } else if ArrayBuffer::is_view(value) {
            self.floats(value.unchecked_ref())
        } else {
            self.object(value, depth)
        }
    }

    fn list(&mut self, items: &Items, depth: usize) -> Result<Value, Stop> {
        let length = items.length()? as usize;
        if length > MAX_ROWS {
            return Err(Stop::new(&format!("is too long. The limit is {} rows", grouped(MAX_ROWS))));
        }
        self.spend(length)?;
        let mut list = Vec::with_capacity(length);
        for index in 0..length as u32 {
            list.push(self.copy(&items.item(index)?, depth)?);
        }
        Ok(Value::List(list))
    }

    fn floats(&mut self, items: &Items) -> Result<Value, Stop> {
        let numbers = items.subarray()?;
        self.spend(numbers.length() as usize)?;
        if items.item(0)?.is_bigint() {
            return Err(Stop::new("holds BigInts. Use a Float64Array"));
        }
        // The copy is made by `Float64Array.prototype.set`, which converts from the other typed arrays.
        Ok(Value::Floats(numbers.to_vec()))
    }

    fn object(&mut self, object: &JsValue, depth: usize) -> Result<Value, Stop> {
        let mut fields = Vec::new();
        for entry in entries(object)?.iter() {
            let entry: Array = entry.unchecked_into();
            let (key, value) = (entry.get(0).as_string().unwrap_or_default(), entry.get(1));
            self.spend(PROPERTY_COST + key.len())?;
            if !value.is_undefined() {
                let value = self.copy(&value, depth).map_err(|stop| stop.under(&key))?;
                fields.push((key, value));
            }
        }
        Ok(Value::Object(Named(fields)))
    }
}
