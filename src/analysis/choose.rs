//! Chooses a template for some data, and fits it.

use kalman_filter::Keep;

use super::sample::{bursts, first_rows, opening};
use super::spikes::without_spikes;
use super::tune::{Tuned, tune};
use super::{Pace, season};
use crate::scenario::{Cell, Field, Model, Scenario, Shape, Start, Template};
use crate::words::significant;

/// Templates are compared on the readings after this many, by which time each has found its feet.
const SETTLING: usize = 8;
/// With fewer readings, a fit is chance.
const FEWEST: usize = 5;
/// A larger template must win by this much log-likelihood, and this much more for each reading.
const MARGIN: (f64, f64) = (3.0, 0.03);

pub struct Chosen {
    pub scenario: Scenario,
    pub shape: Shape,
    pub is_fitted: bool,
    pub smoother: Option<Vec<(String, f64)>>,
}

struct Entry {
    shape: Shape,
    tuned: Tuned,
    score: f64,
}

/// The scenario with a new model and an unknown start. Noise taken from a column, and the time unit, are kept.
pub async fn choose_model(scenario: &Scenario, axes: usize, alike: bool, pace: &Pace) -> Chosen {
    let mut scenario = Scenario { start: Start::Unknown, ..scenario.clone() };
    let sample = without_spikes(&bursts(&scenario, pace).await);
    let readings = sample.data.z.values.iter().filter(|value| !value.is_nan()).count();
    let each = readings / sample.data.z.width();
    let template = |shape| Template { shape, axes, alike };

    let mut best: Option<Entry> = None;
    for (turn, shape) in [Shape::Level, Shape::Trend, Shape::Acceleration, Shape::Season].into_iter().enumerate() {
        let pace = pace.part(turn as f64 / 4.0, (turn + 1) as f64 / 4.0);
        let mut candidate = sample.clone();
        let is_worth_trying = match shape {
            Shape::Trend => each >= 2 * SETTLING,
            Shape::Acceleration => best.as_ref().is_some_and(|best| best.shape == Shape::Trend),
            // True values are compared with the first state, which under a season is not what the sensor reads.
            Shape::Season if axes == 1 && scenario.data.truth.is_empty() => {
                let period = season::period(&without_spikes(&opening(&scenario)), &pace).await;
                period.inspect(|&period| candidate.model.parameters.set("period", period)).is_some()
            }
            Shape::Season => false,
            Shape::Constant | Shape::Level => each >= FEWEST,
        };
        if is_worth_trying && let Some(entry) = enter(candidate, template(shape), &pace).await {
            let margin = MARGIN.0 + MARGIN.1 * readings as f64;
            best = Some(match best {
                Some(best) if entry.score < best.score + margin => best,
                _ => entry,
            });
        }
    }
    let (shape, is_fitted) = best.as_ref().map_or((Shape::Level, false), |best| (best.shape, true));
    let (sample, smoother) = match best {
        Some(Entry { tuned, .. }) => (tuned.sample.clone(), tuned.smoother(pace).await),
        None => (with_template(sample, template(shape)), None),
    };
    (scenario.model, scenario.view.planar) = (sample.model, sample.view.planar);
    Chosen { scenario, shape, is_fitted, smoother }
}

async fn enter(sample: Scenario, template: Template, pace: &Pace) -> Option<Entry> {
    let sample = with_template(sample, template);
    let names: Vec<String> = sample.model.parameters.names().filter(|&name| name != "period").map(Into::into).collect();
    let tuned = tune(sample, &names, pace).await?;
    // With an unknown start the first readings' share depends on the units, so it is taken off.
    let settled = |sensor| tuned.sample.data.z.present(sensor).take(SETTLING).last().map_or(0, |(row, _)| row + 1);
    let start = first_rows(&tuned.sample, (0..tuned.sample.model.sensors()).map(settled).max()?);
    let score = log_likelihood(&tuned.sample, pace).await? - log_likelihood(&start, pace).await?;
    Some(Entry { shape: template.shape, tuned, score })
}

async fn log_likelihood(sample: &Scenario, pace: &Pace) -> Option<f64> {
    Some(pace.run(sample.rebuilt_system().ok()?, Keep::default()).await.ok()?.output.log_likelihood)
}

fn with_template(mut sample: Scenario, template: Template) -> Scenario {
    let period = sample.model.parameters.get("period").copied();
    sample.use_template(template);
    if let Some(period) = period.filter(|_| template.shape == Shape::Season) {
        sample.model.parameters.set("period", significant(period, 6));
    }
    add_input_gains(&mut sample.model, template);
    sample
}

/// Each input pushes one axis, where the process noise does, by an amount to be fitted.
fn add_input_gains(model: &mut Model, template: Template) {
    let (inputs, axes, order) = (model.inputs(), template.axes(), template.shape.order());
    *model.grid_mut(Field::B) = Default::default();
    model.resize(model.state_count(), model.sensors(), inputs);
    for input in 0..inputs {
        let name = if inputs == 1 { "b".into() } else { format!("b{}", input + 1) };
        model.parameters.set(&name, 0.0);
        model.b.set(input, input, Cell::Number(0.0));
        for (derivative, span) in ["dt", "dt^2/2", "dt^3/6"][..order].iter().rev().enumerate() {
            model.b.set(derivative * axes + input % axes, input, Cell::Formula(format!("{name}*{span}")));
        }
    }
}
