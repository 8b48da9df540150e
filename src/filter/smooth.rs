//! The Rauch-Tung-Striebel smoother: each estimate again, with the later readings too.
//!
//! ```text
//! C = P Aᵀ (P⁻ₙₑₓₜ)⁻¹      xˢ = x + C (xˢₙₑₓₜ − x⁻ₙₑₓₜ)      Pˢ = P + C (Pˢₙₑₓₜ − P⁻ₙₑₓₜ) Cᵀ
//! ```
//!
//! C is the Kalman gain for a reading of the next state, with A in place of H and Q in place of R. So the filter's own
//! update finds it, also when P⁻ has no inverse, and Pˢ = (I − C A) P + C Pˢₙₑₓₜ Cᵀ needs no subtraction.

use nalgebra::{DMatrix, Dyn};

use crate::estimate::{Estimate, Uncertainty, mark_undetermined};
use crate::factor::{Factor, Scratch};
use crate::nonlinear::Passer;
use crate::output::{Keep, Output, Target, Watch};
use crate::record::{Gaussian, Replay};
use crate::run::Run;
use crate::settling::Settling;
use crate::size::add_scaled;
use crate::system::{Matrices, System};
use crate::update::Sensors;

/// The backward pass over a finished run, one block at a time. Its traces have only means and variances.
pub struct Smoother {
    pub output: Output,
    keep: Keep,
    /// The smoothed first row of each block done, from the last block back.
    checkpoints: Vec<Estimate>,
    blocks: usize,
}

/// One row of the backward pass.
pub struct BackwardStep {
    pub smoothed: Gaussian,
    /// The gain C, and the next row's smoothed estimate. None on the last row.
    pub from_next: Option<(DMatrix<f64>, Gaussian)>,
}

impl Smoother {
    /// Covers no rows unless [`System::can_smooth`].
    pub fn new(run: &Run, keep: Keep) -> Smoother {
        let (rows, states) = (if run.system.can_smooth() { run.rows_done() } else { 0 }, run.system.states());
        let mut output = Output { traces: vec![Default::default(); keep.probes.len()], ..Output::default() };
        if keep.states {
            (output.estimates, output.variances) = (vec![0.0; rows * states], vec![0.0; rows * states]);
        }
        for trace in &mut output.traces {
            (trace.mean, trace.variance) = (vec![0.0; rows], vec![0.0; rows]);
        }
        Smoother { output, keep, checkpoints: Vec::new(), blocks: rows.div_ceil(run.block_length()) }
    }

    pub fn complete(run: &Run, keep: Keep) -> Smoother {
        let mut smoother = Smoother::new(run, keep);
        while !smoother.is_done() {
            smoother.advance(run);
        }
        smoother
    }

    pub fn is_done(&self) -> bool {
        self.checkpoints.len() == self.blocks
    }

    pub fn progress(&self) -> f64 {
        self.checkpoints.len() as f64 / self.blocks.max(1) as f64
    }

    pub fn advance(&mut self, run: &Run) {
        let Some(block) = self.blocks.checked_sub(self.checkpoints.len() + 1) else { return };
        let n = run.system.states();
        let mut watches: Vec<Watch> = self.keep.probes.iter().map(|&probe| Watch::new(probe, n)).collect();
        let mut pass = Pass::new(run, block, self.checkpoints.last().cloned());
        while let Some(row) = pass.step_back(&run.system) {
            let Some(smoothed @ Estimate { x, error, .. }) = &pass.smoothed else { break };
            if self.keep.states {
                let variances = &mut self.output.variances[row * n..][..n];
                error.p.write_variances(variances);
                error.unknown.iter().for_each(|unknown| mark_undetermined(unknown, variances));
                for (i, estimate) in self.output.estimates[row * n..][..n].iter_mut().enumerate() {
                    *estimate = if variances[i].is_finite() { x[i] } else { f64::NAN };
                }
            }
            for (watch, trace) in watches.iter_mut().zip(&mut self.output.traces) {
                watch.aim(&pass.matrices.h, error);
                (trace.mean[row], trace.variance[row]) = match (run.system.nonlinear(), watch.probe.target) {
                    (Some(model), Target::Signal) => pass.signal(model, smoothed, watch.probe.sensor),
                    _ => (watch.mean(x.as_slice()), watch.variance),
                };
            }
        }
        self.checkpoints.extend(pass.smoothed);
    }

    /// None for a row that the backward pass has not reached.
    pub fn step(&self, run: &Run, row: usize) -> Option<BackwardStep> {
        let block = row / run.block_length();
        let later_blocks = self.blocks.checked_sub(block + 1)?;
        let next = if later_blocks == 0 { None } else { Some(self.checkpoints.get(later_blocks - 1)?.clone()) };
        let mut pass = Pass::new(run, block, next);
        let gaussian = |estimate: &Estimate| Gaussian::of(&estimate.x, &estimate.error);
        while pass.row > row + 1 {
            pass.step_back(&run.system)?;
        }
        let next = pass.smoothed.as_ref().map(gaussian);
        pass.step_back(&run.system).filter(|&reached| reached == row)?;
        Some(BackwardStep {
            smoothed: gaussian(pass.smoothed.as_ref()?),
            from_next: next.map(|next| (pass.gain, next)),
        })
    }
}

/// The backward pass through one block.
pub struct Pass {
    /// The block's filtered estimates that are still to be smoothed.
    filtered: Vec<Estimate>,
    /// The row that `smoothed` and `matrices` belong to.
    pub row: usize,
    smoothed: Option<Estimate>,
    pub matrices: Matrices,
    /// Whether `next_state` was loaded from other matrices.
    pub stale: bool,
    pub next_state: Sensors<Dyn>,
    /// The filtered P that `gain` and `given_next` were found from. While it stays the same, so do they.
    source: Option<Factor<Dyn>>,
    pub gain: DMatrix<f64>,
    /// (I − C A) P: the error that would be left if the next state were known.
    given_next: Uncertainty<Dyn>,
    settling: Settling<Dyn>,
    variances: Vec<f64>,
    scratch: Scratch<Dyn>,
    pub passer: Option<Box<Passer>>,
}

impl Pass {
    fn new(run: &Run, block: usize, next: Option<Estimate>) -> Pass {
        let (rows, n) = (run.block(block), Dyn(run.system.states()));
        let mut replay = Replay::default();
        Pass {
            filtered: rows.clone().map_while(|row| Some(replay.after(run, row)?.estimate())).collect(),
            row: rows.end,
            smoothed: next,
            matrices: run.system.matrices_at(rows.end.min(run.system.rows() - 1)),
            stale: true,
            next_state: Sensors::new(n),
            source: None,
            gain: DMatrix::zeros(n.0, n.0),
            given_next: Uncertainty::none(n),
            settling: Settling::new(n),
            variances: vec![0.0; n.0],
            scratch: Scratch::new(n),
            passer: None,
        }
    }

    /// Smooths one more row and returns its index.
    fn step_back(&mut self, system: &System) -> Option<usize> {
        let mut estimate = self.filtered.pop()?;
        if let Some(model) = system.nonlinear()
            && let Some(next) = self.smoothed.take()
        {
            self.smooth_along_line(system, model, &mut estimate, next)?;
        } else if let Some(mut next) = self.smoothed.take() {
            let n = estimate.x.len();
            if self.stale || estimate.error.unknown.is_some() || self.source.as_ref() != Some(&estimate.error.p) {
                self.find_gain(&estimate.error)?;
            }
            for (b, &u) in self.matrices.b.as_slice().chunks_exact(n).zip(system.inputs_at(self.row)) {
                add_scaled(next.x.as_mut_slice(), -u, b);
            }
            self.next_state.update_state(&mut estimate.x, next.x.as_slice(), Dyn(n));
            self.smooth_error(&mut estimate.error, next.error);
        }
        self.smoothed = Some(estimate);
        self.row -= 1;
        if let Some(varying) = &system.varying {
            self.stale |= varying.write(self.row, false, &mut self.matrices).motion;
        }
        Some(self.row)
    }

    pub fn find_gain(&mut self, filtered: &Uncertainty<Dyn>) -> Option<()> {
        let n = self.variances.len();
        if std::mem::take(&mut self.stale) {
            self.next_state.load(&self.matrices.a, &self.matrices.q, &vec![true; n]).ok()?;
        }
        self.given_next.set(filtered);
        self.next_state.update_error(&mut self.given_next);
        self.next_state.write_gains(&mut self.gain, 0..n);
        self.source = filtered.unknown.is_none().then(|| filtered.p.clone());
        self.settling.restart();
        Some(())
    }

    /// Pˢ = (I − C A) P + C Pˢₙₑₓₜ Cᵀ
    pub fn smooth_error(&mut self, error: &mut Uncertainty<Dyn>, next: Uncertainty<Dyn>) {
        if self.settling.settled {
            error.p = next.p;
        } else {
            error.p.set_moved(&self.gain, &next.p, &self.given_next.p, &mut self.scratch);
            error.p.write_variances(&mut self.variances);
            self.settling.watch(&error.p, &self.variances);
        }
        let inherited = next.unknown.map(|mut unknown| {
            for column in unknown.u.as_mut_slice().chunks_exact_mut(self.variances.len()) {
                column.copy_from_slice(&self.next_state.exact_gain_times(column));
            }
            unknown
        });
        error.unknown = [self.given_next.unknown.clone(), inherited].into_iter().flatten().reduce(unite);
    }
}

/// The directions that either leaves unknown. Each direction passed on to the next row freed a column of `own`.
fn unite(mut own: Factor<Dyn>, inherited: Factor<Dyn>) -> Factor<Dyn> {
    let n = own.d.len();
    let free: Vec<usize> = (0..n).filter(|&k| !own.has_term(k)).collect();
    for (slot, k) in free.into_iter().zip((0..n).filter(|&k| inherited.has_term(k))) {
        own.d[slot] = inherited.d[k];
        own.u.as_mut_slice()[slot * n..][..n].copy_from_slice(&inherited.u.as_slice()[k * n..][..n]);
    }
    own
}
