//! The chi-square distribution, for the outlier gate and for tests of fit.

use statrs::function::gamma::checked_gamma_ur;

/// The chance that a chi-square variable exceeds `value`.
pub fn chi_square_tail(value: f64, degrees: usize) -> f64 {
    // statrs refuses both ends of the range.
    checked_gamma_ur(degrees as f64 / 2.0, value / 2.0).unwrap_or(if value > 0.0 { 0.0 } else { 1.0 })
}

/// The value that a chi-square variable stays under with this probability.
pub fn chi_square_quantile(probability: f64, degrees: usize) -> f64 {
    let (mut low, mut high) = (0.0, 4.0 * degrees as f64 + 200.0);
    for _ in 0..64 {
        let middle = (low + high) / 2.0;
        *(if chi_square_tail(middle, degrees) > 1.0 - probability { &mut low } else { &mut high }) = middle;
    }
    high
}

/// The most that yᵀ S⁻¹ y may be, for each number of sensors present.
pub fn gate_limits(gate: Option<f64>, sensors: usize) -> Vec<f64> {
    (0..=sensors).map(|count| gate.map_or(f64::INFINITY, |gate| chi_square_quantile(gate, count))).collect()
}
