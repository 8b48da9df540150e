//! The extended and unscented smoothers: the linear one, along the line that the filter drew from each estimate.

use nalgebra::{DMatrix, DVector, Dyn};

use super::forward::write_noise;
use super::{Nonlinear, Passer, add_product};
use crate::estimate::Estimate;
use crate::factor::Factor;
use crate::size::add_scaled;
use crate::smooth::Pass;
use crate::system::System;

impl Pass {
    /// Smooths `estimate`, given the smoothed estimate of the row after it.
    pub(crate) fn smooth_along_line(
        &mut self,
        system: &System,
        model: &Nonlinear,
        estimate: &mut Estimate,
        next: Estimate,
    ) -> Option<()> {
        let (n, given) = (estimate.x.len(), &self.matrices);
        let passer = self.passer.get_or_insert_with(|| Box::new(Passer::new(model.method, &model.motion, (n, n))));
        let passage = passer.pass((&model.motion, &given.a, self.row), estimate.x.as_slice(), &estimate.error, &[]);
        let mut noise = DMatrix::zeros(n, n);
        write_noise(&mut noise, &given.q, passage);

        // xˢₙₑₓₜ − x⁻ₙₑₓₜ
        let (mut predicted, mut difference) = (passage.mean.clone(), next.x.clone());
        model.push(predicted.as_mut_slice(), given, system.inputs_at(self.row));
        add_scaled(difference.as_mut_slice(), -1.0, predicted.as_slice());
        model.motion.wrap(difference.as_mut_slice());

        let mut shift = DVector::zeros(n);
        if self.next_state.load(&passage.slope, &noise, &vec![true; n]).is_ok() {
            self.stale = false;
            self.find_gain(&estimate.error)?;
            self.next_state.update_state(&mut shift, difference.as_slice(), Dyn(n));
            self.smooth_error(&mut estimate.error, next.error);
        } else {
            self.gain = smooth_as_written(&mut estimate.error.p, &passage.slope, &noise, &next.error.p);
            add_product(shift.as_mut_slice(), &self.gain, difference.as_slice());
        }
        add_scaled(estimate.x.as_mut_slice(), 1.0, shift.as_slice());
        model.motion.wrap(estimate.x.as_mut_slice());
        Some(())
    }

    /// The mean and the variance of what a sensor would read, given the smoothed estimate.
    pub(crate) fn signal(&self, model: &Nonlinear, Estimate { x, error, .. }: &Estimate, sensor: usize) -> (f64, f64) {
        let h = &self.matrices.h;
        let mut passer = Passer::new(model.method, &model.sensing, h.shape());
        passer.pass((&model.sensing, h, self.row), x.as_slice(), error, &[]).moments(sensor, error)
    }
}

/// The textbook's own subtraction, for when a negative weight has made `noise` no covariance. Returns the gain.
/// If Pˢ is none either, the gain is zero and the row keeps the filter's estimate.
#[cold]
fn smooth_as_written(p: &mut Factor<Dyn>, a: &DMatrix<f64>, noise: &DMatrix<f64>, next: &Factor<Dyn>) -> DMatrix<f64> {
    let n = a.nrows();
    let times = |left: &DMatrix<f64>, right: &DMatrix<f64>| {
        DMatrix::from_fn(n, n, |i, j| (0..n).map(|k| left[(i, k)] * right[(k, j)]).sum())
    };
    let filtered = p.seen_through(&DMatrix::identity(n, n));
    let (prior, mut inverse) = (p.seen_through(a) + noise, DMatrix::zeros(n, n));
    let is_invertible = crate::try_invert_to(prior.clone(), &mut inverse);
    let gain = times(&times(&filtered, &a.transpose()), &inverse);
    let mut smoothed = filtered + next.seen_through(&gain) - times(&times(&gain, &prior), &gain.transpose());
    smoothed.fill_upper_triangle_with_lower_triangle();
    match Factor::of(&smoothed) {
        Ok(factor) if is_invertible => {
            *p = factor;
            gain
        }
        _ => DMatrix::zeros(n, n),
    }
}
