//! A probe's share of the covariance half, which stays valid for as long as P is settled.

use nalgebra::DMatrix;

use crate::estimate::Uncertainty;
use crate::output::{Probe, Target};
use crate::size::{Size, Vector, dot};

pub struct Watch<N: Size> {
    pub probe: Probe,
    pub direction: Vector<N>,
    pub sensor_row: Vector<N>,
    pub variance: f64,
    pub gain: f64,
    /// 1/√S for the probe's sensor.
    pub surprise_scale: f64,
}

impl<N: Size> Watch<N> {
    pub fn new(probe: Probe, n: N) -> Self {
        let mut direction: Vector<N> = n.vector();
        if let Target::State(state) = probe.target {
            direction[state] = 1.0;
        }
        Watch { probe, direction, sensor_row: n.vector(), variance: 0.0, gain: 0.0, surprise_scale: 0.0 }
    }

    /// `variances` is the diagonal of `error`.
    #[inline(always)]
    pub fn aim(&mut self, h: &DMatrix<f64>, error: &Uncertainty<N>, variances: &[f64]) {
        for (state, entry) in self.sensor_row.as_mut_slice().iter_mut().enumerate() {
            *entry = h[(self.probe.sensor, state)];
        }
        self.variance = match self.probe.target {
            Target::State(state) => variances[state],
            Target::Signal => {
                self.direction.as_mut_slice().copy_from_slice(self.sensor_row.as_slice());
                error.variance_along(self.direction.as_slice())
            }
        };
    }

    /// The sensor's innovation, in standard deviations.
    #[inline(always)]
    pub fn surprise(&self, z: &[f64], x_prior: &[f64]) -> f64 {
        (z[self.probe.sensor] - dot(x_prior, self.sensor_row.as_slice())) * self.surprise_scale
    }

    #[inline(always)]
    pub fn mean(&self, x: &[f64]) -> f64 {
        if self.variance < f64::INFINITY { dot(x, self.direction.as_slice()) } else { f64::NAN }
    }
}
