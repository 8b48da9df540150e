use kalman_playground::explain::Format;

fn shown(value: f64, digits: usize) -> (String, bool) {
    let shown = Format { digits, fractions: true }.show(value);
    (shown.text(), shown.exact)
}

#[test]
fn halves_round_away_from_zero() {
    for (value, digits, text) in [
        (0.125, 2, "0.13"),
        (-0.125, 2, "−0.13"),
        (2.675, 2, "2.68"),
        (1.0005, 3, "1.001"),
        (9.9996, 3, "10.000"),
        (0.99996, 3, "1.000"),
    ] {
        assert_eq!(Format { digits, fractions: false }.text(value), text);
    }
}

#[test]
fn exact_numbers_lose_their_trailing_zeros_and_rounded_ones_keep_them() {
    assert_eq!(shown(73.5, 3), ("73.5".into(), true));
    assert_eq!(shown(100.0, 3), ("100".into(), true));
    assert_eq!(shown(0.999_999_999_999_999_8, 3), ("1".into(), true));
    assert_eq!(shown(70.600_01, 3), ("70.600".into(), false));
    assert_eq!(shown(5_412_345_678.000_04, 3), ("5412345678.000".into(), false));
}

#[test]
fn small_fractions_are_shown_only_where_they_are_exact() {
    assert_eq!(shown(1.0 / 3.0, 3), ("1/3".into(), true));
    assert_eq!(shown(-4.0 / 9.0, 3), ("−4/9".into(), true));
    assert_eq!(shown(0.333_33, 3), ("0.333".into(), false));
    assert_eq!(shown(211.0 / 3.0, 3), ("70.333".into(), false));
    assert_eq!(shown(0.25, 3), ("0.25".into(), true));
}

#[test]
fn tiny_and_huge_numbers_keep_their_digits() {
    assert_eq!(shown(0.001_234_5, 3), ("0.00123".into(), false));
    assert_eq!(shown(1e-16, 3), ("1e−16".into(), true));
    assert_eq!(shown(6.022_14e23, 2), ("6.02e23".into(), false));
    assert_eq!(shown(f64::INFINITY, 3).0, "∞");
    assert_eq!(shown(f64::NAN, 3).0, "?");
}
