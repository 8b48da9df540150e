//! The plots in their frames, with hover values and zoom.

use maud::{Markup, html};

use super::legend::{aside_key, key};
use super::widgets::icon_button;
use super::{Event, Page, keys, svg};
use crate::playground::pictures::{Aside, BELLS, SERIES};
use crate::playground::{Playground, Results, Subject};
use crate::plot::Point;

/// The pointer's place in a plot's own pixels.
pub fn pixel(state: &Playground, id: &str, event: &Event) -> Point {
    let size = state.screen.size(id, [0.0; 2]);
    [event.at[0] * size[0], event.at[1] * size[1]]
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
            icon_button(name, path, possible, self.on(move |state, _| state.zoom(factor, None)))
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
