//! A formula, its tidied form and its derivatives.
#![no_main]

use kalman_playground::formula::{Meaning, parse};

const NAMES: [&str; 4] = ["x", "y", "dt", "t"];
const POINT: [f64; 4] = [0.3, -1.7, 2.0, 0.0];

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut lookup = |name: &str| match NAMES.iter().position(|known| *known == name) {
        Some(index) => Some(Meaning::Variable(index)),
        None => (name == "q").then_some(Meaning::Constant(0.5)),
    };
    match parse(text, &mut lookup, &NAMES) {
        Ok(formula) => {
            let derivatives = [0, 1].into_iter().filter_map(|variable| formula.derivative(variable));
            for formula in derivatives.chain([formula.simplified(), formula.clone()]) {
                formula.value(&POINT);
            }
        }
        Err(error) => assert!(error.span.is_none_or(|(from, to)| text.get(from..to).is_some())),
    }
});
