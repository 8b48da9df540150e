//! The loop: predict, update, and on to the next row.

use nalgebra::{DMatrix, Dim, Dyn};
use std::ops::Range;

use crate::estimate::{Estimate, Uncertainty, mark_undetermined};
use crate::factor::Scratch;
use crate::nonlinear::Approximation;
use crate::output::{Keep, Output, Watch};
use crate::predict::Motion;
use crate::settling::Settling;
use crate::size::{Size, Vector, dot};
use crate::system::{Cause, Changed, Fault, Matrices, System};
use crate::update::Sensors;

/// The filter partway through the rows, with `N` states and `M` sensors.
pub struct Sweep<N: Size, M: Dim> {
    sensor_count: M,
    pub matrices: Matrices,
    /// What has changed in `matrices` since it was last loaded.
    pub stale: Changed,
    pub follows: bool,
    pub motion: Motion<N>,
    pub sensors: Sensors<N>,
    /// The sensors that `sensors` was loaded for.
    pub loaded: Vec<bool>,
    /// The sensors that the latest row had.
    pub present: Vec<bool>,
    pub any_present: bool,
    pub x_prior: Vector<N>,
    pub x: Vector<N>,
    pub prior: Uncertainty<N>,
    pub posterior: Uncertainty<N>,
    /// The diagonal of `posterior`.
    pub variances: Vector<N>,
    /// yᵀ S⁻¹ y of the latest row with a reading.
    pub surprise: f64,
    settling: Settling<N>,
    pub watches: Vec<Watch>,
    pub scratch: Scratch<N>,
    gain_column: Vector<N>,
    pub members: Option<DMatrix<f64>>,
    pub approximation: Option<Box<Approximation>>,
}

impl<N: Size, M: Dim> Sweep<N, M> {
    pub fn new(system: &System, from: &Estimate, keep: &Keep) -> Self {
        let (n, m) = (N::from_usize(system.states()), system.sensors());
        let mut sweep = Sweep {
            sensor_count: M::from_usize(m),
            matrices: system.matrices.clone(),
            stale: Changed { motion: true, sensors: true },
            follows: false,
            motion: Motion::new(n),
            sensors: Sensors::new(n),
            loaded: vec![false; m],
            present: vec![false; m],
            any_present: false,
            x_prior: n.vector(),
            x: n.vector(),
            prior: Uncertainty::none(n),
            posterior: Uncertainty::none(n),
            variances: n.vector(),
            surprise: 0.0,
            settling: Settling::new(n),
            watches: keep.probes.iter().map(|&probe| Watch::new(probe, n.value())).collect(),
            scratch: Scratch::new(n),
            gain_column: n.vector(),
            members: from.members.clone(),
            approximation: None,
        };
        sweep.x.as_mut_slice().copy_from_slice(from.x.as_slice());
        sweep.posterior.set(&from.error);
        sweep
    }

    pub fn estimate(&self) -> Estimate {
        let mut error = Uncertainty::none(Dyn(self.x.len()));
        error.set(&self.posterior);
        Estimate { x: self.x.as_slice().to_vec().into(), error, members: self.members.clone() }
    }

    /// Filters `rows`, which must follow on from the last call. `limits` is the gate, by the number of sensors present.
    pub fn filter(
        &mut self,
        system: &System,
        rows: Range<usize>,
        limits: &[f64],
        keep_states: bool,
        output: &mut Output,
    ) -> Result<(), Fault> {
        let m = self.sensor_count.value();
        // As locals, these stay in registers.
        let (mut x, mut x_prior) = (self.x.clone(), self.x_prior.clone());
        let (mut log_scales, mut surprises) = (0.0, 0.0);

        for (row, z) in rows.clone().zip(system.readings[rows.start * m..].chunks_exact(m)) {
            let same_sensors = z.iter().zip(&self.present).all(|(z, &present)| z.is_nan() != present);
            if !(self.settling.settled && same_sensors && system.varying.is_none()) {
                self.covariance_half(system, row, same_sensors).map_err(|cause| Fault { row, cause })?;
            }

            if system.predicts_into(row) {
                self.motion.predict_state(&mut x_prior, &x, &self.matrices.b, system.inputs_at(row));
                x.as_mut_slice().copy_from_slice(x_prior.as_slice());
            } else {
                x_prior.as_mut_slice().copy_from_slice(x.as_slice());
            }
            if self.any_present {
                self.surprise = self.sensors.update_state(&mut x, z, self.sensor_count);
                if self.surprise > limits[self.sensors.count()] {
                    x.as_mut_slice().copy_from_slice(x_prior.as_slice());
                    self.reject();
                    output.rejected.push(row);
                } else {
                    log_scales += self.sensors.log_scale;
                    surprises += self.surprise;
                }
            }
            if !x.as_slice().iter().fold(surprises, |sum, x| sum + x).is_finite() {
                return Err(Fault { row, cause: Cause::Overflow });
            }

            if keep_states {
                output.keep_state(x.as_slice(), self.variances.as_slice());
            }
            for (watch, trace) in self.watches.iter().zip(&mut output.traces) {
                let innovation = z[watch.probe.sensor] - dot(x_prior.as_slice(), &watch.sensor_row);
                trace.mean.push(watch.mean(x.as_slice()));
                trace.variance.push(watch.variance);
                trace.gain.push(watch.gain);
                trace.surprise.push(innovation * watch.surprise_scale);
            }
        }

        (self.x, self.x_prior) = (x, x_prior);
        // ln p(z) = −½ (ln det(2π S) + yᵀ S⁻¹ y), summed over the rows
        output.log_likelihood -= (log_scales + surprises) / 2.0;
        output.surprise += surprises;
        Ok(())
    }

    /// P⁻, K and P for a row, unless those of the row before still hold.
    #[inline(never)]
    fn covariance_half(&mut self, system: &System, row: usize, same_sensors: bool) -> Result<(), Cause> {
        let changed = match &system.varying {
            Some(varying) => varying.write(row, self.follows, &mut self.matrices),
            None => Changed::default(),
        };
        self.follows = true;
        if changed.motion || changed.sensors || !same_sensors {
            self.stale.motion |= changed.motion;
            self.stale.sensors |= changed.sensors;
            self.note_present(system.readings_at(row));
            self.settling.restart();
        } else if self.settling.settled {
            return Ok(());
        }

        if system.predicts_into(row) {
            if std::mem::take(&mut self.stale.motion) {
                self.motion.load(&self.matrices)?;
            }
            self.motion.predict_error(&mut self.prior, &self.posterior, &mut self.scratch);
            self.posterior.set(&self.prior);
        } else {
            self.prior.set(&self.posterior);
        }
        if self.any_present {
            if std::mem::take(&mut self.stale.sensors) || !self.loaded.iter().eq(&self.present) {
                self.sensors.load(&self.matrices.h, &self.matrices.r, &self.present)?;
                self.loaded.copy_from_slice(&self.present);
            }
            if !self.sensors.update_error(&mut self.posterior) {
                return Err(Cause::NothingUncertain);
            }
        }
        if !self.summarise(true) {
            return Err(Cause::Overflow);
        }
        if self.prior.unknown.is_none() {
            self.settling.watch(&self.posterior.p, self.variances.as_slice());
        }
        Ok(())
    }

    #[inline(always)]
    pub fn note_present(&mut self, readings: &[f64]) {
        for (present, z) in self.present.iter_mut().zip(readings) {
            *present = !z.is_nan();
        }
        self.any_present = self.present.contains(&true);
    }

    /// A row that fails the gate only predicts.
    #[cold]
    fn reject(&mut self) {
        self.posterior.set(&self.prior);
        self.settling.restart();
        self.summarise(false);
    }

    /// Works out what the output needs from P and K. Returns false if P has overflowed.
    #[inline(never)]
    pub fn summarise(&mut self, readings_used: bool) -> bool {
        self.posterior.p.write_variances(self.variances.as_mut_slice());
        let finite = self.variances.as_slice().iter().sum::<f64>().is_finite();
        if let Some(unknown) = &self.posterior.unknown {
            mark_undetermined(unknown, self.variances.as_mut_slice());
        }
        for watch in &mut self.watches {
            let sensor = watch.probe.sensor;
            watch.aim(&self.matrices.h, &self.posterior);
            (watch.gain, watch.surprise_scale) = (f64::NAN, f64::NAN);
            if self.present[sensor] {
                let s = self.prior.variance_along(&watch.sensor_row) + self.matrices.r[(sensor, sensor)];
                if s.is_finite() {
                    watch.surprise_scale = 1.0 / s.sqrt();
                }
                if readings_used {
                    self.sensors.write_gain(self.gain_column.as_mut_slice(), sensor);
                    watch.gain = dot(self.gain_column.as_slice(), &watch.direction);
                }
            }
        }
        finite
    }
}
