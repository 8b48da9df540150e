//! What the filter carries from one row to the next.

use nalgebra::{DMatrix, DVector, Dyn};

use crate::covariance::{Flaw, Parts};
use crate::factor::Factor;
use crate::size::Size;
use crate::system::{Start, System};

#[derive(Clone)]
pub struct Estimate {
    pub x: DVector<f64>,
    pub error: Uncertainty<Dyn>,
    /// An ensemble's members, one a column.
    pub members: Option<DMatrix<f64>>,
    /// Whether the next row would leave P as it is.
    pub is_settled: bool,
}

impl Estimate {
    pub fn initial(system: &System) -> Result<Estimate, Flaw> {
        let n = Dyn(system.states());
        let mut error = Uncertainty::none(n);
        if system.start == Start::Unknown {
            error.unknown = Some(Factor::diagonal(n, 1.0));
            return Ok(Estimate { x: n.vector(), error, members: None, is_settled: false });
        }
        let mut parts = Parts::default();
        parts.split(&system.p0, 0..n.0)?;
        error.p = Factor::of_parts(&parts);
        let mut estimate = Estimate { x: system.x0.clone(), error, members: None, is_settled: false };
        system.nonlinear().inspect(|model| estimate.draw_members(model.method, &model.motion.angles, &parts));
        Ok(estimate)
    }
}

/// The covariance P + κ P∞ as κ → ∞ (Durbin and Koopman's exact diffuse start).
#[derive(Clone)]
pub struct Uncertainty<N: Size> {
    pub p: Factor<N>,
    /// P∞: the directions of the state that no reading has determined yet. Usually there are none.
    pub unknown: Option<Factor<Dyn>>,
}

impl<N: Size> Uncertainty<N> {
    pub fn none(n: N) -> Self {
        Uncertainty { p: Factor::diagonal(n, 0.0), unknown: None }
    }

    pub fn set<M: Size>(&mut self, other: &Uncertainty<M>) {
        self.p.set(&other.p);
        if self.unknown.is_some() || other.unknown.is_some() {
            copy_unknown(&mut self.unknown, &other.unknown);
        }
    }

    pub fn of_any_size(&self) -> Uncertainty<Dyn> {
        Uncertainty { p: self.p.of_any_size(), unknown: self.unknown.clone() }
    }

    /// The diagonal, infinite for an undetermined state. Returns false if P has overflowed.
    #[inline(always)]
    pub fn write_variances(&self, variances: &mut [f64]) -> bool {
        self.p.write_variances(variances);
        let is_finite = variances.iter().sum::<f64>().is_finite();
        self.unknown.iter().for_each(|unknown| mark_undetermined(unknown, variances));
        is_finite
    }

    /// h P hᵀ, infinite while that combination of the states is undetermined.
    pub fn variance_along(&self, h: &[f64]) -> f64 {
        if self.unknown.as_ref().is_some_and(|unknown| unknown.reaches(h)) {
            return f64::INFINITY;
        }
        self.p.variance_along(h)
    }
}

impl Uncertainty<Dyn> {
    /// M P Mᵀ, with infinities between undetermined rows of M.
    pub fn seen_through(&self, m: &DMatrix<f64>) -> DMatrix<f64> {
        let mut product = self.p.seen_through(m);
        if let Some(unknown) = &self.unknown {
            let infinite = unknown.seen_through(m);
            let row = |i: usize| m.row(i).iter().copied().collect::<Vec<_>>();
            let open: Vec<usize> = (0..m.nrows()).filter(|&i| unknown.reaches(&row(i))).collect();
            for &i in &open {
                for &j in open.iter().filter(|&&j| infinite[(i, j)] != 0.0) {
                    product[(i, j)] = infinite[(i, j)] * f64::INFINITY;
                }
            }
        }
        product
    }
}

#[cold]
#[inline(never)]
fn copy_unknown(into: &mut Option<Factor<Dyn>>, from: &Option<Factor<Dyn>>) {
    into.clone_from(from);
}

/// Sets the variance of each undetermined state to infinity.
#[inline(never)]
fn mark_undetermined(unknown: &Factor<Dyn>, variances: &mut [f64]) {
    for (i, variance) in variances.iter_mut().enumerate() {
        if (0..unknown.d.len()).any(|k| unknown.d[k] > 0.0 && unknown.u[(i, k)] != 0.0) {
            *variance = f64::INFINITY;
        }
    }
}
