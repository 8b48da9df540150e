use kalman_playground::analysis::{Baseline, quiet_noise};

use crate::{assert_near, drifting};

#[test]
fn baselines_hold_their_value_over_gaps() {
    let readings = [f64::NAN, 2.0, 4.0, f64::NAN, 12.0, 2.0];
    for (baseline, expected) in [
        (Baseline::RunningMean, [2.0, 3.0, 3.0, 6.0, 5.0]),
        (Baseline::MovingAverage, [2.0, 3.0, 3.0, 6.0, 6.0]),
        (Baseline::Exponential, [2.0, 3.0, 3.0, 7.5, 4.75]),
    ] {
        let series = baseline.series(readings.into_iter(), 3);
        assert!(series[0].is_nan());
        assert_eq!(series[1..], expected);
    }
}

#[test]
fn a_moving_average_is_the_mean_of_its_window_even_after_a_huge_reading() {
    let mut readings: Vec<f64> = drifting(1.0, 100, 1).iter().map(|reading| reading + 100.0).collect();
    readings[10] = 1e30;
    for window in [0, 1, 2, 7, 1000] {
        for (row, found) in Baseline::MovingAverage.series(readings.iter().copied(), window).into_iter().enumerate() {
            let recent = &readings[(row + 1).saturating_sub(window.max(1))..=row];
            assert_near(found, recent.iter().sum::<f64>() / recent.len() as f64, 1e-12);
        }
    }
}

#[test]
fn quiet_noise_is_the_sample_variance() {
    assert_eq!(quiet_noise(&[1e9 + 1.0, f64::NAN, 1e9 + 3.0, 1e9 + 5.0]), Some(4.0));
    assert_eq!([&[][..], &[1.0], &[0.1; 7], &[f64::NAN; 3]].map(quiet_noise), [None; 4]);
}
