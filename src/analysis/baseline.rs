//! Simpler things to do with readings, for comparison.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Baseline {
    RunningMean,
    /// The mean of the last `window` readings.
    MovingAverage,
    /// With the weight 2/(`window` + 1), which lags as much as the moving average.
    Exponential,
}

impl Baseline {
    /// One value a row. A gap keeps the value before it, and is NaN before the first reading.
    pub fn series(self, readings: impl Iterator<Item = f64>, window: usize) -> Vec<f64> {
        let (mut mean, mut count, mut recent) = (f64::NAN, 0.0, Window::default());
        let next = |reading: f64| {
            if !reading.is_nan() {
                count += 1.0;
                mean = match self {
                    Baseline::MovingAverage => recent.mean_with(reading, window.max(1)),
                    _ if count == 1.0 => reading,
                    Baseline::RunningMean => mean + (reading - mean) / count,
                    Baseline::Exponential => mean + (reading - mean) * 2.0 / (window.max(1) as f64 + 1.0),
                };
            }
            mean
        };
        readings.map(next).collect()
    }
}

/// A queue made of two stacks. It never subtracts, so a huge reading leaves no trace once it has passed.
#[derive(Default)]
struct Window {
    newer: Vec<f64>,
    newer_sum: f64,
    /// Running sums of the older readings, with the oldest added last.
    older_sums: Vec<f64>,
}

impl Window {
    fn mean_with(&mut self, reading: f64, length: usize) -> f64 {
        self.newer.push(reading);
        self.newer_sum += reading;
        if self.newer.len() + self.older_sums.len() > length {
            if self.older_sums.is_empty() {
                while let Some(reading) = self.newer.pop() {
                    self.older_sums.push(reading + self.older_sums.last().unwrap_or(&0.0));
                }
                self.newer_sum = 0.0;
            }
            self.older_sums.pop();
        }
        (self.newer_sum + self.older_sums.last().unwrap_or(&0.0)) / (self.newer.len() + self.older_sums.len()) as f64
    }
}

/// The error in measurement, as a variance, from a stretch where the true value stood still.
/// None without two different readings.
pub fn quiet_noise(readings: &[f64]) -> Option<f64> {
    let present = || readings.iter().filter(|reading| !reading.is_nan());
    // Measured from the first reading, so that equal readings give exactly zero.
    let (first, count) = (present().next()?, present().count() as f64);
    let mean = present().map(|reading| reading - first).sum::<f64>() / count;
    let variance = present().map(|reading| (reading - first - mean).powi(2) / (count - 1.0)).sum::<f64>();
    (variance > 0.0 && variance.is_finite()).then_some(variance)
}
