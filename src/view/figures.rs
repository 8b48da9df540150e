//! The plots in their frames, with keys, hover values and zoom.

use maud::{Markup, html};

use super::details::filters::rival_key;
use super::widgets::{flag, icon};
use super::{Event, Page, keys, svg};
use crate::playground::pictures::{Aside, BELLS, SERIES};
use crate::playground::{Playground, Results, Subject};
use crate::plot::Point;
use crate::scenario::{Field, Filter};

pub const BASELINE_NAMES: [&str; 3] = ["Running mean", "Moving average", "Exponential smoothing"];

/// The pointer's place in a plot's own pixels.
pub fn pixel(state: &Playground, id: &str, event: &Event) -> Point {
    let size = state.screen.size(id, [0.0; 2]);
    [event.at[0] * size[0], event.at[1] * size[1]]
}

pub fn key(entries: &[(&str, &str)]) -> Markup {
    html! { ul.key { @for (style, name) in entries { li { span.swatch.(style) {} (name) } } } }
}

impl Page<'_> {
    /// A plot is drawn only once its frame has been measured.
    pub(super) fn drawing(&self, id: &str) -> Markup {
        html! { @if let Some(plot) = self.state.screen.sizes.get(id).and_then(|_| self.state.picture(id)) { (svg::inline(&plot)) } }
    }

    pub(super) fn frame(&self, id: &str, description: &str) -> Markup {
        html! { .frame id=(id) data-measure role="img" aria-label=(description) { (self.drawing(id)) } }
    }

    pub(super) fn series_figure(&self) -> Markup {
        let state = self.state;
        let results = state.results.as_deref();
        let subjects: Vec<_> =
            Subject::all(state.scenario()).into_iter().map(|(_, name)| (name.clone(), name)).collect();
        let zoomable = results.is_some_and(|results| results.subject != Subject::Track);
        let zoom = |name: &str, path: &str, possible: bool, factor: f64| {
            html! {
                button.quiet.square type="button" aria-label=(name) title=(name) aria-disabled=(flag(!possible))
                    data-click=(self.on(move |state, _| state.zoom(factor, None))) { (icon(path)) }
            }
        };
        let wheel = self.on(move |state, event| {
            if event.command && zoomable {
                state.zoom((event.wheel / 200.0).clamp(-1.0, 1.0).exp(), Some(pixel(state, SERIES, event)[0]));
                event.used.set(true);
            }
        });
        html! {
            .figure.series {
                .above {
                    @if let Some(results) = results { (self.series_key(results)) }
                    @if subjects.len() > 1 {
                        (self.select("Plot", &subjects, &state.view().plot.clone().unwrap_or_default(), |state, name| {
                            state.change_plot(&|view| view.plot = Some(name.clone()))
                        }))
                    }
                    @if zoomable {
                        .zoom {
                            (zoom("Zoom in", "M3.5 8h9M8 3.5v9", true, 0.5))
                            (zoom("Zoom out", "M3.5 8h9", state.screen.window.is_some(), 2.0))
                        }
                    }
                }
                .frame.selecting[state.screen.selecting] id=(SERIES) data-measure tabindex="0" role="application" aria-roledescription="plot"
                    aria-label="Readings and estimates. The table has the same numbers. Arrow keys step, and move the reading."
                    data-keydown=(self.on(keys::on_plot)) data-wheel=(wheel)
                    data-pointer=(self.on(|state, event| state.point(event.phase, pixel(state, SERIES, event)))) {
                    (self.drawing(SERIES))
                    @if let Some((results, row)) = results.zip(state.screen.hover).filter(|_| !cfg!(feature = "stepping-only")) { (self.tooltip(results, row)) }
                }
            }
        }
    }

    fn series_key(&self, results: &Results) -> Markup {
        let (scenario, tuning, sensors) = (&results.scenario, &self.state.tuning, results.plotted_sensors());
        let track = results.subject == Subject::Track;
        let names: Vec<String> = sensors
            .iter()
            .map(|&sensor| if sensors.len() == 1 { "Reading".into() } else { scenario.sensor_name(sensor) })
            .collect();
        let styles = ["dot reading", "dot reading second", "dot reading third"];
        let mut entries: Vec<(&str, &str)> = styles.into_iter().zip(names.iter().map(String::as_str)).collect();
        entries.push(("estimate", if track { "Estimate" } else { "Estimate ± 2σ" }));
        let true_states = if scenario.data.truth.is_empty() { 0 } else { scenario.data.truth.width() };
        let has_truth = match results.plotted() {
            0 => results.state < true_states,
            _ => results.run.system.nonlinear().is_some() && true_states == scenario.model.state_count(),
        };
        let has_fixes = !cfg!(feature = "stepping-only")
            && track
            && sensors.is_empty()
            && results.fixes().iter().any(|fix| fix[0].is_finite());
        let optional = [
            (has_fixes, "dot reading", "Readings alone"),
            (track && !scenario.view.landmarks.is_empty(), "gain", "Landmarks"),
            (has_truth, "dashed truth", "True value"),
            (results.smoother.is_some(), "smoothed", "Smoothed, using later data"),
            (
                tuning.pinned.as_ref().is_some_and(|pinned| pinned.subject == results.subject),
                "dashed pinned",
                "Pinned run",
            ),
            (!results.run.output.rejected.is_empty() && !track, "cross", "Not used"),
        ];
        entries.extend(optional.into_iter().filter(|entry| entry.0).map(|(_, style, name)| (style, name)));
        entries.extend(results.rivals().map(|(rival, _)| rival_key(rival)));
        for &baseline in tuning.baselines.iter().filter(|_| !track && !sensors.is_empty()) {
            entries.push((
                ["baseline", "dashed baseline", "dotted baseline"][baseline as usize],
                BASELINE_NAMES[baseline as usize],
            ));
        }
        key(&entries)
    }

    fn tooltip(&self, results: &Results, row: usize) -> Markup {
        let (format, timeline) = (self.state.context(results).format, &results.timeline);
        let on_right = timeline.time(row) < self.state.window(results).middle();
        let traces = if results.subject == Subject::Track { vec![0, 1] } else { vec![results.plotted()] };
        let sensors = if results.subject == Subject::Track {
            [results.sensors_of(0), results.sensors_of(1)].concat()
        } else {
            results.plotted_sensors()
        };
        let readings: Vec<String> = sensors
            .iter()
            .map(|&sensor| timeline.data.z.get(row, sensor))
            .filter(|z| !z.is_nan())
            .map(|z| format.text(z))
            .collect();
        html! {
            .tooltip.right[on_right] {
                strong { @if !timeline.has_times() { (timeline.name()) " " } (timeline.label(row)) }
                span.reading { @if readings.is_empty() { "No reading" } @else { "Reading " (readings.join(", ")) } }
                @for trace in traces.into_iter().map(|index| results.trace(index)).filter(|trace| row < trace.mean.len()) {
                    span.estimate { "Estimate " (format.text(trace.mean[row])) ", σ " (format.related(trace.variance[row].sqrt())) }
                }
            }
        }
    }

    pub(super) fn bells_figure(&self) -> Markup {
        let shown = self.state.results.as_deref().zip(self.working.as_ref());
        let aside =
            shown.and_then(|(results, working)| Some((Aside::of(results, working)?, results.scenario.filter())));
        let (entries, description) = match aside {
            Some((aside, filter)) => aside_key(aside, filter),
            None => (
                vec![("dashed prediction", "Before"), ("dotted reading", "Reading"), ("estimate", "After")],
                "What is known before the reading, the reading, and what is known after.",
            ),
        };
        html! {
            .figure.bells {
                .above { (key(&entries)) }
                (self.frame(BELLS, &format!("{description} The calculation has the same numbers.")))
            }
        }
    }
}

/// The key and the description of what stands in for the bells.
fn aside_key(aside: Aside, filter: Filter) -> (Vec<(&'static str, &'static str)>, &'static str) {
    let (before, after, sampled) = (("dashed prediction", "In"), ("estimate", "Out"), ("block sampled", "Sampled"));
    match (aside, filter) {
        (Aside::Gain, _) => (
            vec![("dot prediction", "Members"), ("dashed gain", "Gain"), ("dotted reading", "Reading")],
            "Each member’s state against what it would read. The gain is the slope of a line through them.",
        ),
        (Aside::Curve(_), Filter::Extended) => (
            vec![before, ("dashed gain", "Tangent"), after, sampled],
            "The function, its tangent, the bell that goes in, and the bell that the tangent makes of it.",
        ),
        (Aside::Curve(_), _) => (
            vec![before, ("dot estimate", "Points"), after, sampled],
            "The function, the points that stand for the bell, and the bell fitted to them afterwards.",
        ),
        (Aside::Plane(field), _) => {
            let [before, after] = [("dot prediction", "Points in"), ("block", "Points out")];
            let entries = [(field == Field::A, before), (true, after), (filter != Filter::Ensemble, sampled)];
            let entries = entries.into_iter().filter_map(|(is_shown, entry)| is_shown.then_some(entry));
            (
                entries.collect(),
                "The points that stand for the bell, and the ellipse fitted to them after the function.",
            )
        }
    }
}
