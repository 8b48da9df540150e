//! The filter's faults, in words.

use kalman_filter::{Cause, Fault, Flaw, Part};

use super::{Cell, Field, Scenario};
use crate::error::Error;
use crate::words::quoted;

impl Scenario {
    pub fn describe(&self, Fault { row, cause }: Fault) -> Error {
        let at = |field: &str, message: &str| Error::new(field, format!("At row {} {message}", row + 1)).at_row(row);
        match cause {
            Cause::Flawed(Part::P0, flaw) => self.flawed(Field::P0, flaw, None),
            Cause::Flawed(part, flaw) => {
                let field = [Field::A, Field::B, Field::H, Field::Q, Field::R][part as usize];
                self.flawed(field, flaw, Some(row))
            }
            Cause::NothingUncertain => at(
                Field::R.path(),
                "neither the estimate nor the reading has any error, so the gain is 0/0. \
                 Raise the error in measurement or the process noise above zero.",
            ),
            Cause::Overflow => at(
                Field::A.path(),
                "the numbers grow too large to hold. Check that the transition does not multiply the state without \
                 end, and that the readings and variances are of a sensible size.",
            ),
        }
    }

    pub(super) fn flawed(&self, field: Field, flaw: Flaw, row: Option<usize>) -> Error {
        let grid = self.model.grid(field);
        let entry = |i: usize, j: usize| match grid.shape() {
            (1, 1) => format!("the {}", field.name()),
            _ => format!("entry ({}, {}) of the {}", i + 1, j + 1, field.name()),
        };
        let (cell, message) = match flaw {
            Flaw::NoValue { row: i, column: j } => {
                let advice = match grid.get(i, j) {
                    Some(Cell::Formula(text)) => {
                        format!("Check {} for a gap, a division by zero or a negative root.", quoted(text))
                    }
                    _ => "Give a finite number.".into(),
                };
                (Some((i, j)), format!("{} has no value. {advice}", entry(i, j)))
            }
            Flaw::NegativeVariance { index } => {
                (Some((index, index)), format!("{} is negative, but a variance is zero or more.", entry(index, index)))
            }
            Flaw::Asymmetric { row: i, column: j } => (
                Some((i, j)),
                format!("{} differs from entry ({}, {}). A covariance matrix is symmetric.", entry(i, j), j + 1, i + 1),
            ),
            Flaw::ImpossibleCorrelation => (
                None,
                format!(
                    "the {} implies a correlation beyond ±1. Make the entries off the diagonal smaller, or the variances larger.",
                    field.name()
                ),
            ),
        };
        let message = match row {
            Some(row) => format!("At row {} {message}", row + 1),
            None => crate::words::capitalised(&message),
        };
        Error { row, cell, ..Error::new(field.path(), message) }
    }
}
