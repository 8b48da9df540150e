//! Finds the smallest change that cures a fault, by trying each and judging the result.

use kalman_filter::Target;

use super::choose::choose_model;
use super::diagnose::checked;
use super::evidence::Evidence;
use super::sample::{bursts, opening};
use super::spikes::without_spikes;
use super::tune::tune;
use super::{Pace, Sliced, Verdict, noise_parameters, with_noise_parameters};
use crate::error::Result;
use crate::scenario::{Cell, Grid, Scenario, Shape, Template};

const GATE: f64 = 0.999;
/// A change that leaves a fault is offered only if it brings the badness down to this share.
const PARTIAL_CURE: f64 = 0.6;

/// Carries out the remedy that the diagnosis names. Where it names none, the scenario comes back as it was.
pub type Remedy = Sliced<Scenario>;

impl Remedy {
    pub fn new(scenario: Scenario, sensor: usize) -> Result<Remedy> {
        let patient = checked(&scenario, sensor)?;
        Ok(Sliced::start(|pace| async move {
            let (evidence, _) = Evidence::gather(&patient, sensor, Target::Signal, &pace).await?;
            Ok(match prescribe(&patient, sensor, &evidence, &pace).await {
                Some(cure) => Scenario { forecast: scenario.forecast, ..cure.scenario },
                None => scenario,
            })
        }))
    }
}

pub(super) struct Cure {
    pub label: String,
    pub scenario: Scenario,
}

#[derive(Clone, Copy)]
enum Change {
    None,
    Fit,
    /// A fit that spikes do not sway.
    RobustFit,
    Template,
}

pub(super) async fn prescribe(scenario: &Scenario, sensor: usize, evidence: &Evidence, pace: &Pace) -> Option<Cure> {
    let (gate, closed) = (scenario.gate, scenario.gate.or(Some(GATE)));
    let treatments = match evidence.verdict() {
        Verdict::TooFew | Verdict::Good | Verdict::NotGaussian => return None,
        Verdict::Outliers => vec![(Change::None, closed), (Change::RobustFit, closed), (Change::Fit, gate)],
        _ if gate.is_some() => {
            vec![(Change::RobustFit, gate), (Change::None, None), (Change::Fit, None), (Change::Template, None)]
        }
        _ => {
            vec![(Change::RobustFit, None), (Change::RobustFit, closed), (Change::Fit, None), (Change::Template, None)]
        }
    };
    let (mut best, mut limit) = (None, PARTIAL_CURE * evidence.badness());
    for (turn, &(change, gate)) in treatments.iter().enumerate() {
        let pace = pace.part(turn as f64 / treatments.len() as f64, (turn + 1) as f64 / treatments.len() as f64);
        let Some(cure) = treat(scenario, change, gate, &pace).await else { continue };
        let Ok((after, _)) = Evidence::gather(&cure.scenario, sensor, Target::Signal, &pace).await else { continue };
        if after.badness() < limit && !after.is_gate_shut && after.verdict() != Verdict::TooFew {
            // A later, larger change must again be clearly better.
            (best, limit) = (Some(cure), PARTIAL_CURE * after.badness());
        }
        if limit == 0.0 {
            break;
        }
    }
    best
}

async fn treat(scenario: &Scenario, change: Change, gate: Option<f64>, pace: &Pace) -> Option<Cure> {
    let (mut treated, action) = match change {
        Change::None => (scenario.clone(), None),
        Change::Fit | Change::RobustFit => {
            let treated = refitted(scenario, matches!(change, Change::RobustFit), pace).await?;
            (treated, Some("fit the noise levels".to_string()))
        }
        Change::Template => {
            let old = template_of(scenario)?;
            let chosen = Some(choose_model(scenario, old.axes(), old.alike, pace).await).filter(|new| new.is_fitted)?;
            let action = format!("use the model “{}”", chosen.shape.name());
            (chosen.scenario, Some(action))
        }
    };
    treated.gate = gate;
    let gating =
        (gate != scenario.gate).then(|| format!("turn {} the outlier gate", if gate.is_some() { "on" } else { "off" }));
    let actions: Vec<String> = action.into_iter().chain(gating).collect();
    let label = crate::words::capitalised(&actions.join(" and "));
    (!label.is_empty()).then_some(Cure { label, scenario: treated })
}

async fn refitted(scenario: &Scenario, is_robust: bool, pace: &Pace) -> Option<Scenario> {
    let mut scenario = with_noise_parameters(scenario);
    let sample =
        if scenario.model.unedited_template().is_some() { bursts(&scenario, pace).await } else { opening(&scenario) };
    let sample = if is_robust { without_spikes(&sample) } else { sample };
    scenario.model = tune(sample, &noise_parameters(&scenario), pace).await?.sample.model;
    Some(scenario)
}

/// Only a template, or the plain one-state model, is swapped for another. A model of the user's own is left alone.
fn template_of(scenario: &Scenario) -> Option<Template> {
    let (model, one) = (&scenario.model, Grid(vec![vec![Cell::Number(1.0)]]));
    let plain = (model.a == one && model.h == one).then_some(Template { shape: Shape::Level, axes: 1, alike: false });
    model.unedited_template().or(plain).filter(|_| model.inputs() == 0)
}
