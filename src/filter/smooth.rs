//! The smoother: each estimate again, with the later readings too. The textbook's form is Rauch, Tung and Striebel's:
//!
//! ```text
//! C = P Aᵀ (P⁻ₙₑₓₜ)⁻¹      xˢ = x + C (xˢₙₑₓₜ − x⁻ₙₑₓₜ)      Pˢ = P + C (Pˢₙₑₓₜ − P⁻ₙₑₓₜ) Cᵀ
//! ```
//!
//! Where Q is small and A shrinks the state, C undoes the shrinking, and blows up the rounding with it. So the same
//! xˢ and Pˢ are found another way: the filter's own update is given the `evidence` of the later readings.

use nalgebra::{DMatrix, DVector, Dyn};
use std::rc::Rc;

use crate::estimate::{Estimate, Uncertainty};
use crate::evidence::{Evidence, Triangle};
use crate::factor::Factor;
use crate::nonlinear::Unfactored;
use crate::output::{Keep, Output, Target};
use crate::record::Gaussian;
use crate::run::Run;
use crate::settling::Settling;
use crate::size::add_scaled;
use crate::trail::{Stage, Trail, Transition};
use crate::update::Sensors;
use crate::watch::Watch;

/// The backward pass over a finished run, one block at a time. Its traces have only means and variances.
pub struct Smoother {
    pub output: Output,
    keep: Keep,
    /// What is known on entering each block, from the last block back.
    checkpoints: Vec<(Triangle, Option<Unfactored>)>,
    blocks: usize,
}

/// One row of the backward pass.
pub struct BackwardStep {
    pub smoothed: Gaussian,
    /// The gain C, and the next row's smoothed estimate. None on the last row.
    pub from_next: Option<(DMatrix<f64>, Gaussian)>,
}

impl Smoother {
    /// Covers no rows unless [`crate::System::can_smooth`].
    pub fn new(run: &Run, keep: Keep) -> Smoother {
        let (rows, n) = (if run.system.can_smooth() { run.rows_done() } else { 0 }, run.system.states());
        let mut output = Output::with_room(&Keep { probes: Vec::new(), ..keep }, rows, n);
        output.grow_to(rows);
        let trace = |_| crate::Trace { mean: vec![0.0; rows], variance: vec![0.0; rows], ..Default::default() };
        output.traces = keep.probes.iter().map(trace).collect();
        let checkpoints = vec![(Triangle::empty(n), None)];
        Smoother { output, keep, checkpoints, blocks: rows.div_ceil(run.block_length) }
    }

    pub fn complete(run: &Run, keep: Keep) -> Smoother {
        let mut smoother = Smoother::new(run, keep);
        while !smoother.is_done() {
            smoother.advance(run);
        }
        smoother
    }

    pub fn is_done(&self) -> bool {
        self.checkpoints.len() > self.blocks
    }

    pub fn progress(&self) -> f64 {
        (self.checkpoints.len() - 1) as f64 / self.blocks.max(1) as f64
    }

    // A running function is never swapped for its optimised version, so this must not join the loop that calls it.
    #[inline(never)]
    pub fn advance(&mut self, run: &Run) {
        let block = self.blocks.checked_sub(self.checkpoints.len());
        let Some(mut pass) = block.and_then(|block| self.pass(run, block)) else { return };
        let (system, n) = (&run.system, Dyn(run.system.states()));
        let mut watches: Vec<_> = self.keep.probes.iter().map(|&probe| Watch::new(probe, n)).collect();
        let mut matrices = system.matrices.clone();
        while let Some(row) = pass.step_back(run) {
            let Pass { smoothed, variances, .. } = &pass;
            self.output.keep_state(row, smoothed.x.as_slice(), variances);
            for (watch, trace) in watches.iter_mut().zip(&mut self.output.traces) {
                let is_signal = watch.probe.target == Target::Signal;
                system
                    .varying
                    .iter()
                    .filter(|_| is_signal)
                    .for_each(|varying| _ = varying.write(row, false, &mut matrices));
                watch.aim(&matrices.h, &smoothed.error, variances);
                (trace.mean[row], trace.variance[row]) = match system.nonlinear().filter(|_| is_signal) {
                    Some(model) => model.signal(row, &matrices.h, smoothed, watch.probe.sensor),
                    None => (watch.mean(smoothed.x.as_slice()), watch.variance),
                };
            }
        }
        self.checkpoints.push((pass.evidence.later, pass.unfactored));
    }

    /// None for a row that the backward pass has not reached.
    pub fn step(&self, run: &Run, row: usize) -> Option<BackwardStep> {
        let rows = Some(run.rows_done()).filter(|&rows| row < rows)?;
        let mut pass = self.pass(run, (row + 1).min(rows - 1) / run.block_length)?;
        let gaussian = |pass: &Pass| Gaussian::of(&pass.smoothed.x, &pass.smoothed.error);
        while pass.row > row + 1 {
            pass.step_back(run)?;
        }
        let next = pass.stage.clone().map(|stage| (stage, gaussian(&pass)));
        if pass.trail.stages.is_empty() {
            pass = self.pass(run, row / run.block_length)?;
        }
        pass.step_back(run)?;
        let filtered = &pass.stage.as_ref()?.error;
        let from_next = next.map(|(stage, next)| (textbook_gain(filtered, &stage.transition, &pass), next));
        Some(BackwardStep { smoothed: gaussian(&pass), from_next })
    }

    fn pass(&self, run: &Run, block: usize) -> Option<Pass> {
        let (later, unfactored) = self.checkpoints.get(self.blocks.checked_sub(block + 1)?)?.clone();
        let n = Dyn(run.system.states());
        Some(Pass {
            trail: run.trail(block),
            row: run.block(block).end,
            stage: None,
            smoothed: Estimate {
                x: DVector::zeros(n.0),
                error: Uncertainty::none(n),
                members: None,
                is_settled: false,
            },
            variances: vec![0.0; n.0],
            shift: DVector::zeros(n.0),
            evidence: Evidence::new(later),
            sensors: Sensors::new(n),
            information: Factor::diagonal(n, 0.0),
            settling: Settling::new(n, false),
            unfactored,
            unfactored_gain: None,
        })
    }
}

/// C, for display. It is the Kalman gain for a reading of the next state, with A in place of H and Q in place of R.
/// So the filter's own update finds it, also when P⁻ has no inverse.
fn textbook_gain(filtered: &Uncertainty<Dyn>, next: &Transition, pass: &Pass) -> DMatrix<f64> {
    let n = next.a.nrows();
    let (mut sensors, mut gain) = (Sensors::new(Dyn(n)), DMatrix::zeros(n, n));
    if sensors.load(&next.a, &next.q(), &vec![true; n]).is_ok() {
        sensors.update_error(&mut filtered.clone());
        sensors.write_gains(&mut gain, 0..n);
    }
    pass.unfactored_gain.clone().unwrap_or(gain)
}

/// The backward pass through one block.
struct Pass {
    /// The rows that are still to be smoothed.
    trail: Trail,
    /// The row last smoothed, which the next three belong to.
    row: usize,
    stage: Option<Rc<Stage>>,
    smoothed: Estimate,
    variances: Vec<f64>,
    /// xˢ − x
    shift: DVector<f64>,
    evidence: Evidence,
    /// The evidence, as the update takes it.
    sensors: Sensors<Dyn>,
    information: Factor<Dyn>,
    settling: Settling<Dyn>,
    /// Takes over from the evidence at a row whose Q is no covariance.
    unfactored: Option<Unfactored>,
    unfactored_gain: Option<DMatrix<f64>>,
}

impl Pass {
    /// Smooths one more row and returns its index.
    #[inline(never)]
    fn step_back(&mut self, run: &Run) -> Option<usize> {
        let (stage, n) = (self.trail.stages.pop()?, self.variances.len());
        let start = self.trail.values.len() - 2 * n - stage.sensors.len() / (n + 1);
        let after = self.stage.replace(stage.clone());
        let same_motion = after.as_ref().is_some_and(|after| Rc::ptr_eq(&after.transition, &stage.transition));
        if !(same_motion && after.as_ref().is_some_and(|after| Rc::ptr_eq(&after.sensors, &stage.sensors))) {
            self.settling.restart();
        }
        let is_same = self.settling.settled && after.is_some_and(|after| Rc::ptr_eq(&after, &stage));
        self.smooth(&stage, is_same);

        let (x, rest) = self.trail.values[start..].split_at(n);
        let (correction, residuals) = rest.split_at(n);
        self.smoothed.x.as_mut_slice().copy_from_slice(x);
        add_scaled(self.smoothed.x.as_mut_slice(), 1.0, self.shift.as_slice());
        run.system.nonlinear().inspect(|model| model.motion.wrap(self.smoothed.x.as_mut_slice()));

        match &stage.transition.noise {
            Ok(q) if self.unfactored.is_none() => {
                if !same_motion {
                    self.evidence.load_motion(stage.transition.a.as_slice(), q);
                }
                if !self.settling.settled {
                    self.evidence.move_rows(&stage.sensors, same_motion);
                    self.evidence.later.write_information(&mut self.information);
                    self.settling.watch(&self.information);
                }
                self.evidence.move_values(correction, residuals);
            }
            _ => self.unfactored = Some(Unfactored::new(&stage.transition, correction, &self.shift, &self.smoothed)),
        }
        self.trail.values.truncate(start);
        self.row -= 1;
        Some(self.row)
    }

    /// Pˢ and xˢ − x. With `is_same`, the gains and Pˢ are those of the row after.
    fn smooth(&mut self, stage: &Stage, is_same: bool) {
        self.shift.fill(0.0);
        let (error, later) = (&mut self.smoothed.error, &self.evidence.later);
        if let Some(unfactored) = &self.unfactored {
            error.set(&stage.error);
            self.unfactored_gain = Some(unfactored.smooth(&mut self.shift, &mut error.p));
            error.write_variances(&mut self.variances);
            return;
        }
        if !is_same {
            error.set(&stage.error);
            self.sensors.load_independent(later.readings());
            self.sensors.update_error(error);
            error.write_variances(&mut self.variances);
        }
        self.sensors.update_state(&mut self.shift, &later.values, Dyn(self.sensors.count()));
    }
}
