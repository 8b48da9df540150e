//! A covariance kept as P = U D Uᵀ. No variance is ever found by subtraction, so none can turn negative or vanish.

use nalgebra::{DMatrix, Dyn};
use wide::f64x2;

use crate::covariance::{Flaw, Parts};
use crate::size::{
    Size, Square, Vector, add_scaled, add_to_each_other, columns, columns_mut, dot, multiply, paired_sum,
};

/// A sum this much smaller than its terms is taken to be an exact zero that rounding has blurred.
const CANCELLED: f64 = 1e-10;
/// How much of its possible size an entry may be off by.
const ROUNDED: f64 = 1e-13;
/// An unknown direction that the transition has shrunk this far is forgotten, before its square underflows.
const FADED: f64 = 1e-140;

/// Σ dₖ · uₖ uₖᵀ over the columns uₖ of `u`. For P itself, `u` is unit upper triangular.
#[derive(Clone, PartialEq)]
pub struct Factor<N: Size> {
    pub u: Square<N>,
    pub d: Vector<N>,
}

/// Room for [`Factor::set_moved`], so that the loop never allocates.
#[derive(Clone)]
pub struct Scratch<N: Size> {
    /// [A U | G], with one SIMD lane for each half.
    halves: Square<N, f64x2>,
    weights: Vector<N, f64x2>,
    pivot: Vector<N, f64x2>,
    weighted: Vector<N, f64x2>,
    column: Vector<N>,
}

impl<N: Size> Scratch<N> {
    pub fn new(n: N) -> Self {
        Scratch { halves: n.square(), pivot: n.vector(), weights: n.vector(), weighted: n.vector(), column: n.vector() }
    }
}

impl Factor<Dyn> {
    pub fn of(covariance: &DMatrix<f64>) -> Result<Self, Flaw> {
        let mut parts = Parts::default();
        parts.split(covariance, 0..covariance.nrows()).map(|()| Factor::of_parts(&parts))
    }

    pub fn of_parts(parts: &Parts) -> Self {
        let mut given = Factor::diagonal(Dyn(parts.weights.len()), 0.0);
        given.set_parts(parts);
        given.made_triangular()
    }

    pub fn made_triangular(&self) -> Self {
        let zero = Factor::diagonal(self.size(), 0.0);
        let mut triangular = zero.clone();
        triangular.set_moved(&zero.u, &zero, self, &mut Scratch::new(self.size()));
        triangular
    }
}

impl<N: Size> Factor<N> {
    /// variance · I
    pub fn diagonal(n: N, variance: f64) -> Self {
        let mut factor = Factor { u: n.square(), d: n.vector() };
        factor.u.fill_diagonal(1.0);
        factor.d.as_mut_slice().fill(variance);
        factor
    }

    pub fn size(&self) -> N {
        self.d.shape_generic().0
    }

    /// Copies a factor of the same number of states, however it is stored.
    pub fn set<M: Size>(&mut self, other: &Factor<M>) {
        self.u.as_mut_slice().copy_from_slice(other.u.as_slice());
        self.d.as_mut_slice().copy_from_slice(other.d.as_slice());
    }

    pub fn of_any_size(&self) -> Factor<Dyn> {
        let (n, u, d) = (self.d.len(), self.u.as_slice(), self.d.as_slice());
        Factor { u: DMatrix::from_vec(n, n, u.to_vec()), d: d.to_vec().into() }
    }

    pub fn set_parts(&mut self, parts: &Parts) {
        self.d.as_mut_slice().copy_from_slice(&parts.weights);
        for (part, column) in columns_mut::<N, f64>(&mut self.u).enumerate() {
            column.copy_from_slice(parts.column(part));
        }
    }

    pub fn terms(&self) -> impl Iterator<Item = (&[f64], f64)> {
        columns::<N, f64>(&self.u).zip(self.d.as_slice().iter().copied())
    }

    /// The diagonal of P.
    pub fn write_variances(&self, variances: &mut [f64]) {
        variances.fill(0.0);
        for (column, d) in self.terms() {
            for (variance, u) in variances.iter_mut().zip(column) {
                *variance += u * d * u;
            }
        }
    }

    /// h P hᵀ
    pub fn variance_along(&self, h: &[f64]) -> f64 {
        self.terms().map(|(column, d)| (dot(column, h), d)).map(|(f, d)| f * d * f).sum()
    }

    /// Whether h P hᵀ is more than rounding.
    #[inline(never)]
    pub fn reaches(&self, h: &[f64]) -> bool {
        self.terms().any(|(column, d)| d > 0.0 && exact_sum(h.iter().zip(column).map(|(h, u)| h * u)) != 0.0)
    }

    /// Whether the term k adds anything.
    pub fn has_term(&self, k: usize) -> bool {
        self.d[k] > 0.0 && self.u.as_slice()[k * self.d.len()..][..self.d.len()].iter().any(|&u| u != 0.0)
    }

    pub fn is_zero(&self) -> bool {
        !(0..self.d.len()).any(|k| self.has_term(k))
    }

    /// M P Mᵀ, multiplied out.
    pub fn seen_through(&self, m: &DMatrix<f64>) -> DMatrix<f64> {
        let mut product = DMatrix::zeros(m.nrows(), m.nrows());
        let mut f = vec![0.0; m.nrows()];
        for (column, d) in self.terms() {
            for (i, f) in f.iter_mut().enumerate() {
                *f = column.iter().enumerate().map(|(k, u)| m[(i, k)] * u).sum();
            }
            for i in 0..f.len() {
                for j in 0..=i {
                    product[(i, j)] += f[i] * d * f[j];
                    product[(j, i)] = product[(i, j)];
                }
            }
        }
        product
    }

    /// P ← A `from` Aᵀ + `noise`, by weighted Gram-Schmidt on the rows of [A U | G] (Thornton).
    /// `from` must be triangular, and the result is.
    #[inline(never)]
    pub fn set_moved(&mut self, a: &Square<N>, from: &Factor<N>, noise: &Factor<N>, scratch: &mut Scratch<N>) {
        let n = self.d.len();
        let Scratch { halves, weights, pivot, weighted, column } = scratch;
        let [weights, pivot, weighted] = [weights, pivot, weighted].map(|vector| &mut vector.as_mut_slice()[..n]);
        let (column, halves) = (&mut column.as_mut_slice()[..n], &mut halves.as_mut_slice()[..n * n]);
        for (k, ((u, d), (g, q))) in from.terms().zip(noise.terms()).enumerate() {
            multiply(column, a.as_slice(), &u[..=k]);
            for (entry, (&moved, &g)) in halves[k * n..][..n].iter_mut().zip(column.iter().zip(g)) {
                *entry = f64x2::from_array([moved, g]);
            }
            weights[k] = f64x2::from_array([d, q]);
        }

        self.u.as_mut_slice().fill(0.0);
        for j in (0..n).rev() {
            self.u.as_mut_slice()[j * n + j] = 1.0;
            let d = paired_sum((0..n).map(|k| {
                pivot[k] = halves[k * n + j];
                weighted[k] = weights[k] * pivot[k];
                weighted[k] * pivot[k]
            }));
            let (u, later_u) = self.u.as_mut_slice()[j * n..].split_at_mut(n);
            // Each later state's share in this one, and that state's own variance.
            let later = (j + 1..n).map(|k| (later_u[(k - j - 1) * n + j], self.d[k]));
            let explained: f64 = later.clone().map(|(u, d)| u * d * u).sum();
            let doubtful = d < CANCELLED * CANCELLED * explained;
            if d < f64::MIN_POSITIVE || (doubtful && is_rounding(halves, weights, &later.collect::<Vec<_>>())) {
                self.d[j] = 0.0;
                continue;
            }
            self.d[j] = d;
            let (mut first, pivot) = (0, (&*pivot, &*weighted, d));
            while first < j {
                first += match j - first {
                    _ if cfg!(feature = "stepping-only") => take_out::<1>(halves, first, pivot, u),
                    4.. => take_out::<4>(halves, first, pivot, u),
                    3 => take_out::<3>(halves, first, pivot, u),
                    2 => take_out::<2>(halves, first, pivot, u),
                    _ => take_out::<1>(halves, first, pivot, u),
                };
            }
        }
    }

    /// P ← A P Aᵀ, keeping exact zeros exact. The result is not triangular.
    pub fn move_exactly(&mut self, a: &Square<N>) {
        let before = self.u.clone();
        for (column, old) in columns_mut::<N, f64>(&mut self.u).zip(columns::<N, f64>(&before)) {
            for (i, entry) in column.iter_mut().enumerate() {
                let moved = exact_sum(old.iter().enumerate().map(|(k, u)| a[(i, k)] * u));
                *entry = if moved.abs() < FADED { 0.0 } else { moved };
            }
        }
    }

    /// For one reading (Bierman): S = h P hᵀ + r, k = P hᵀ / S, P ← (I − k h) P.
    /// Returns S and writes k. When S is zero, so is k, and P is left as it was.
    #[inline(never)]
    pub fn observe(&mut self, h: &Vector<N>, r: f64, gain: &mut Vector<N>) -> f64 {
        let n = self.d.len();
        let (h, gain) = (&h.as_slice()[..n], &mut gain.as_mut_slice()[..n]);
        gain.fill(0.0);
        let mut s = r;
        // The columns before the first state that is read have nothing in its row.
        let first = if r > 0.0 && n > 6 { h.iter().take_while(|&&h| h == 0.0).count() } else { 0 };
        for (j, (column, d)) in columns_mut::<N, f64>(&mut self.u).zip(self.d.as_mut_slice()).enumerate().skip(first) {
            // Below the diagonal there are only zeros, except in P∞, which meets only perfect readings.
            // Skipping them pays only in a large matrix. The length is kept even, so that sums keep their order.
            let length = if r > 0.0 && n > 6 { n.min((j | 1) + 1) } else { n };
            let (column, h, gain) = (&mut column[..length], &h[..length], &mut gain[..length]);
            let f = if r > 0.0 { dot(h, column) } else { exact_dot(h, column) };
            let (before, v) = (s, *d * f);
            s += f * v;
            if s == 0.0 || f == 0.0 {
                continue;
            }
            *d *= before / s;
            if r > 0.0 {
                add_to_each_other(column, -f / before, gain, v);
            } else if before > 0.0 {
                eliminate_exactly(column, gain, -f / before, v);
            } else {
                add_scaled(gain, v, column);
            }
        }
        if s > 0.0 {
            gain.iter_mut().for_each(|gain| *gain /= s);
        }
        s
    }
}

/// Finds the pivot row's share in each of `ROWS` rows from `first`, and takes it out of them. Returns `ROWS`.
/// Several go at once, so that no sum waits for another.
#[inline(always)]
fn take_out<const ROWS: usize>(
    halves: &mut [f64x2],
    first: usize,
    (pivot, weighted, d): (&[f64x2], &[f64x2], f64),
    shares: &mut [f64],
) -> usize {
    let (n, mut sums) = (pivot.len(), [f64x2::splat(-0.0); ROWS]);
    for (k, &weighted) in weighted.iter().enumerate() {
        sums.iter_mut().zip(&halves[k * n + first..][..ROWS]).for_each(|(sum, &entry)| *sum += weighted * entry);
    }
    let own = sums.map(|sum| paired_sum([sum].into_iter()) / d);
    for (k, &pivot) in pivot.iter().enumerate() {
        halves[k * n + first..][..ROWS].iter_mut().zip(own).for_each(|(entry, share)| *entry -= pivot * share);
    }
    shares[first..][..ROWS].copy_from_slice(&own);
    ROWS
}

/// Whether a row of `halves` is only the rounding left by taking the `later` ones out of it. A small remainder alone
/// does not show that: beside a vague start it can be real, so each entry is held against its own possible error.
#[cold]
#[inline(never)]
fn is_rounding(halves: &[f64x2], weights: &[f64x2], later: &[(f64, f64)]) -> bool {
    let n = weights.len();
    let rows: Vec<f64x2> = ((n - 1 - later.len()) * n..n * n).map(|at| halves[at % n * n + at / n]).collect();
    let (row, pivots) = rows.split_at(n);
    let pivots = || pivots.chunks_exact(weights.len()).zip(later).filter(|(_, (_, d))| *d > 0.0);
    let mut sizes: Vec<f64x2> = row.iter().map(|entry| entry.abs()).collect();
    for (pivot, &(u, _)) in pivots() {
        sizes.iter_mut().zip(pivot).for_each(|(size, &entry)| *size += (entry * u).abs());
    }
    let mut errors = sizes.clone();
    for (pivot, &(_, d)) in pivots() {
        let most = paired_sum(weights.iter().zip(&sizes).zip(pivot).map(|((&w, &size), entry)| w * size * entry.abs()));
        errors.iter_mut().zip(pivot).for_each(|(error, entry)| *error += entry.abs() * (most / d));
    }
    let mut entries = row.iter().zip(errors).zip(weights);
    entries.all(|((entry, error), &weight)| {
        ((entry.abs() - error * ROUNDED) * weight).to_array().iter().all(|&e| e <= 0.0)
    })
}

// A perfect reading divides by h P hᵀ alone, so there a rounded zero would pass for information.

pub fn exact_sum(terms: impl Iterator<Item = f64>) -> f64 {
    sum_or_zero(terms, CANCELLED)
}

fn sum_or_zero(terms: impl Iterator<Item = f64>, cancelled: f64) -> f64 {
    let (sum, size) = terms.fold((0.0, 0.0), |(sum, size), term| (sum + term, size + term.abs()));
    if sum.abs() < cancelled * size { 0.0 } else { sum }
}

#[inline(never)]
fn exact_dot(a: &[f64], b: &[f64]) -> f64 {
    exact_sum(a.iter().zip(b).map(|(a, b)| a * b))
}

#[inline(never)]
fn eliminate_exactly(column: &mut [f64], gain: &mut [f64], pull: f64, v: f64) {
    // Finer than the test for a zero that follows, which must not trip over what is dropped here.
    let add = |a: f64, b: f64| sum_or_zero([a, b].into_iter(), CANCELLED / 100.0);
    for (u, gain) in column.iter_mut().zip(gain) {
        (*u, *gain) = (add(*u, pull * *gain), add(*gain, v * *u));
    }
}
