//! A run that advances one block of rows at a time, so that a page can draw in between, or drop it.

use nalgebra::{Const, Dim, Dyn, U1};
use std::ops::Range;

use crate::estimate::Estimate;
use crate::gate::gate_limits;
use crate::output::{Keep, Output};
use crate::size::Size;
use crate::sweep::Sweep;
use crate::system::{Cause, Fault, Part, System};

/// Rough nanoseconds.
const BLOCK_COST: usize = 2_000_000;

pub struct Run {
    pub system: System,
    pub keep: Keep,
    pub output: Output,
    /// The estimate before each block, and after the last one done.
    pub(crate) checkpoints: Vec<Estimate>,
    pub(crate) limits: Vec<f64>,
}

impl Run {
    pub fn new(system: System, keep: Keep) -> Result<Run, Fault> {
        let initial =
            Estimate::initial(&system).map_err(|flaw| Fault { row: 0, cause: Cause::Flawed(Part::P0, flaw) })?;
        Ok(Run {
            output: Output::with_room(&keep, system.rows(), system.states()),
            limits: gate_limits(system.gate, system.sensors()),
            checkpoints: vec![initial],
            system,
            keep,
        })
    }

    /// Runs every row.
    pub fn complete(system: System, keep: Keep) -> Result<Run, Fault> {
        let mut run = Run::new(system, keep)?;
        while !run.is_done() {
            run.advance()?;
        }
        Ok(run)
    }

    /// Rows in a block: few enough that replaying one fits well within a frame.
    pub(crate) fn block_length(&self) -> usize {
        let (n, m) = (self.system.states(), self.system.sensors());
        let most = match n.max(m) {
            0..=6 => 1024,
            7..=16 => 512,
            _ => 64,
        };
        self.system.nonlinear().map_or(most, |model| (BLOCK_COST / model.row_cost(n, m).max(1)).clamp(8, most))
    }

    pub(crate) fn block(&self, index: usize) -> Range<usize> {
        index * self.block_length()..((index + 1) * self.block_length()).min(self.system.rows())
    }

    pub fn rows_done(&self) -> usize {
        ((self.checkpoints.len() - 1) * self.block_length()).min(self.system.rows())
    }

    pub fn is_done(&self) -> bool {
        self.rows_done() == self.system.rows()
    }

    /// Filters the next block. After a fault the run must be dropped.
    pub fn advance(&mut self) -> Result<(), Fault> {
        if self.is_done() {
            return Ok(());
        }
        // The same code at each size. Fixed sizes are several times faster, and each adds to the download.
        match (self.system.states(), self.system.sensors()) {
            _ if cfg!(feature = "stepping-only") => self.advance_as::<Dyn, Dyn>(),
            _ if self.system.nonlinear().is_some() => self.advance_by(Sweep::filter_any),
            (1, 1) => self.advance_as::<U1, U1>(),
            (2, _) => self.advance_as::<Const<2>, Dyn>(),
            (3, _) => self.advance_as::<Const<3>, Dyn>(),
            (4, _) => self.advance_as::<Const<4>, Dyn>(),
            (6, _) => self.advance_as::<Const<6>, Dyn>(),
            _ => self.advance_as::<Dyn, Dyn>(),
        }
    }

    #[inline(never)]
    fn advance_as<N: Size, M: Dim>(&mut self) -> Result<(), Fault> {
        self.advance_by(Sweep::<N, M>::filter)
    }

    #[inline(always)]
    fn advance_by<N: Size, M: Dim>(
        &mut self,
        filter: impl FnOnce(&mut Sweep<N, M>, &System, Range<usize>, &[f64], bool, &mut Output) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let index = self.checkpoints.len() - 1;
        let mut sweep = Sweep::<N, M>::new(&self.system, &self.checkpoints[index], &self.keep);
        filter(&mut sweep, &self.system, self.block(index), &self.limits, self.keep.states, &mut self.output)?;
        self.checkpoints.push(sweep.estimate());
        Ok(())
    }
}
