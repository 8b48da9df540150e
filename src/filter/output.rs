//! What a run keeps for every row. Anything else is found again by replay.

use nalgebra::DMatrix;

use crate::estimate::Uncertainty;
use crate::size::{Size, dot};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Keep {
    /// The estimate and variance of every state.
    pub states: bool,
    pub probes: Vec<Probe>,
}

/// One quantity to follow through the run, paired with one sensor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Probe {
    pub target: Target,
    pub sensor: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    State(usize),
    /// What the probe's sensor would read without noise: its row of H x, or of h(x).
    Signal,
}

/// A probe's values, one a row. NaN stands for none.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub mean: Vec<f64>,
    pub variance: Vec<f64>,
    /// How far the mean moves for each unit of the sensor's innovation.
    pub gain: Vec<f64>,
    /// The sensor's innovation, in standard deviations.
    pub surprise: Vec<f64>,
}

#[derive(Clone, Debug, Default)]
pub struct Output {
    /// Row-major. NaN while a state is undetermined.
    pub estimates: Vec<f64>,
    /// Row-major. Infinite while a state is undetermined.
    pub variances: Vec<f64>,
    pub traces: Vec<Trace>,
    /// The rows that the gate turned away, in order.
    pub rejected: Vec<usize>,
    pub log_likelihood: f64,
    /// The sum of yᵀ S⁻¹ y over the rows used.
    pub surprise: f64,
}

impl Output {
    #[inline(always)]
    pub(crate) fn keep_state(&mut self, x: &[f64], variances: &[f64]) {
        let pairs = x.iter().zip(variances);
        self.estimates.extend(pairs.map(|(&x, &variance)| if variance < f64::INFINITY { x } else { f64::NAN }));
        self.variances.extend_from_slice(variances);
    }

    pub(crate) fn with_room(keep: &Keep, rows: usize, states: usize) -> Output {
        let cells = if keep.states { rows * states } else { 0 };
        let column = || Vec::with_capacity(rows);
        let trace = |_| Trace { mean: column(), variance: column(), gain: column(), surprise: column() };
        Output {
            estimates: Vec::with_capacity(cells),
            variances: Vec::with_capacity(cells),
            traces: keep.probes.iter().map(trace).collect(),
            ..Output::default()
        }
    }
}

/// A probe's share of the covariance half, which stays valid for as long as P is settled.
pub struct Watch {
    pub probe: Probe,
    pub direction: Vec<f64>,
    pub sensor_row: Vec<f64>,
    pub variance: f64,
    pub gain: f64,
    /// 1/√S for the probe's sensor.
    pub surprise_scale: f64,
}

impl Watch {
    #[inline(never)]
    pub fn new(probe: Probe, states: usize) -> Watch {
        let direction = (0..states).map(|i| f64::from(probe.target == Target::State(i))).collect();
        Watch { probe, direction, sensor_row: vec![0.0; states], variance: 0.0, gain: 0.0, surprise_scale: 0.0 }
    }

    pub fn aim<N: Size>(&mut self, h: &DMatrix<f64>, error: &Uncertainty<N>) {
        for (state, entry) in self.sensor_row.iter_mut().enumerate() {
            *entry = h[(self.probe.sensor, state)];
        }
        if self.probe.target == Target::Signal {
            self.direction.copy_from_slice(&self.sensor_row);
        }
        self.variance = error.variance_along(&self.direction);
    }

    #[inline(always)]
    pub fn mean(&self, x: &[f64]) -> f64 {
        if self.variance.is_finite() { dot(x, &self.direction) } else { f64::NAN }
    }
}
