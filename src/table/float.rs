//! Digits to the nearest double.

/// What `str::parse` makes of digits. The page's first download needs the JSON library's parser anyway, and saves
/// 10 KB by carrying no other.
pub fn float(text: &str) -> Option<f64> {
    if cfg!(feature = "stepping-only") { as_json(text) } else { text.parse().ok() }
}

/// JSON allows no plus sign, leading zero or bare point.
fn as_json(text: &str) -> Option<f64> {
    let (digits, exponent) = unsigned(text).split_once(['e', 'E']).unwrap_or((unsigned(text), "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let are_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    (are_digits(&[whole, fraction].concat()) && are_digits(unsigned(exponent))).then(|| {
        let whole = Some(whole.trim_start_matches('0')).filter(|whole| !whole.is_empty()).unwrap_or("0");
        let size = serde_json::from_str(&[whole, ".", fraction, "0e", exponent].concat()).unwrap_or(f64::INFINITY);
        if text.starts_with('-') { -size } else { size }
    })
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['+', '-']).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn both_parsers_agree(text in "[+-]?[0-9]{0,20}\\.?[0-9]{0,20}([eE][+-]?[0-9]{0,3})?|[-+.eE01 ]{0,6}") {
            let expected = text.parse().ok();
            prop_assert_eq!(super::as_json(&text).map(f64::to_bits), expected.map(f64::to_bits));
        }
    }
}
