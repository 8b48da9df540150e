//! Extreme models against the exact reference. `MODELS=10000` runs that many, in place of the quick sample.

use kalman_playground::filter::{Keep, Output, Smoother};

use crate::exact::{Columns, Exact, solve};
use crate::extreme::Extreme;
use crate::random::Dice;

/// Of the standard deviation.
const TOLERANCE: f64 = 1e-6;
/// Of the largest value that a state has had, where doubles cannot hold that.
const ROUNDING: f64 = 1e-12;
/// Times what the last digit of the input is worth.
const SENSITIVITY: f64 = 1e3;

/// The worst error as a share of what is allowed, and where it is.
fn misfit(found: &Output, exact: &Exact, nudged: &Exact, pick: fn(&Exact) -> &Columns, n: usize) -> (f64, String) {
    let (expected, other) = (pick(exact), pick(nudged));
    let largest = |values: &mut dyn Iterator<Item = f64>| values.filter(|v| v.is_finite()).fold(0.0, f64::max);
    let mut worst = (0.0, String::new());
    for (at, (&mean, &variance)) in expected.means.iter().zip(&expected.variances).enumerate() {
        let state = || (at % n..expected.means.len()).step_by(n);
        let pairs = [
            (
                found.estimates[at],
                mean,
                largest(&mut state().map(|at| (other.means[at] - expected.means[at]).abs())),
                largest(&mut state().map(|at| expected.means[at].abs().max(exact.predicted.means[at].abs()))),
            ),
            (
                found.variances[at].sqrt(),
                variance.sqrt(),
                (other.variances[at].sqrt() - variance.sqrt()).abs(),
                largest(&mut state().map(|at| exact.predicted.variances[at].sqrt())),
            ),
        ];
        for (kind, (found, expected, doubt, size)) in pairs.into_iter().enumerate() {
            let allowed = TOLERANCE * variance.sqrt() + ROUNDING * size + SENSITIVITY * doubt + 1e-60;
            let share = match (found.is_finite(), expected.is_finite()) {
                (true, true) => (found - expected).abs() / allowed,
                _ if found.to_string() == expected.to_string() => 0.0,
                _ => f64::INFINITY,
            };
            if share > worst.0 {
                worst = (
                    share,
                    format!(
                        "{} row {} state {}: {found:e}, not {expected:e} (σ {:.1e}) x{share:.0e}",
                        ["mean", "σ"][kind],
                        at / n,
                        at % n,
                        variance.sqrt()
                    ),
                );
            }
        }
    }
    worst
}

fn check(seed: u64) -> Result<bool, String> {
    let model = Extreme::new(seed);
    let (run, exact) = match (model.scenario().run(), solve(&model)) {
        (Ok(run), Ok(exact)) => (run, exact),
        (Err(error), Err(row)) if error.row == Some(row) => return Ok(false),
        (Err(error), exact) => return Err(format!("REFUSED {:?} {:?} {error}", error.row, exact.err())),
        (Ok(_), Err(row)) => return Err(format!("ACCEPTED row {row}")),
    };
    let smoothed = Smoother::complete(&run, Keep { states: true, probes: Vec::new() }).output;
    let judge = |nudged: &Exact| {
        let n = model.x0.len();
        let (filter, smoother) = (
            misfit(&run.output, &exact, nudged, |e| &e.filtered, n),
            misfit(&smoothed, &exact, nudged, |e| &e.smoothed, n),
        );
        let allowed = 1e-6 * (1.0 + exact.log_likelihood.abs())
            + SENSITIVITY * (nudged.log_likelihood - exact.log_likelihood).abs();
        if filter.0 > 1.0 {
            return Err(format!("FILTER {}", filter.1));
        }
        if (run.output.log_likelihood - exact.log_likelihood).abs() > allowed {
            return Err(format!("LIKELIHOOD {} {}", run.output.log_likelihood, exact.log_likelihood));
        }
        if smoother.0 > 1.0 {
            return Err(format!("SMOOTH {}", smoother.1));
        }
        Ok(true)
    };
    judge(&exact).or_else(|_| judge(&solve(&model.nudged(&mut Dice(seed))).unwrap()))
}

#[test]
fn extreme_models_give_the_right_answer_or_name_the_cause() {
    let count = std::env::var("MODELS").map_or(300, |count| count.parse().unwrap());
    let only: Vec<u64> = std::env::var("SEEDS")
        .map_or((0..count).collect(), |s| s.split_whitespace().map(|s| s.parse().unwrap()).collect());
    let (mut refused, mut wrong) = (0, 0);
    for &seed in &only {
        let m = Extreme::new(seed);
        if only.len() == 1 {
            println!("{}", m.scenario().to_json().replace(char::is_whitespace, ""));
        }
        match check(seed) {
            Ok(answered) => refused += usize::from(!answered),
            Err(why) => {
                wrong += 1;
                let rank = |r: &crate::random::Matrix| r.column_iter().filter(|c| c.iter().any(|v| *v != 0.0)).count();
                println!(
                    "{seed} n{} m{} rows{} {:?} rk a{} q{} r{} p{} | {:.110}",
                    m.x0.len(),
                    m.h.nrows(),
                    m.z.ncols(),
                    m.start,
                    m.a_factors[1].nrows(),
                    rank(&m.q_root),
                    rank(&m.r_root),
                    rank(&m.p0_root),
                    why
                )
            }
        }
    }
    println!("{refused} refused, {wrong} wrong");
    assert_eq!(wrong, 0);
}
