//! Pointing at the plot: hover, pick a row, drag a reading, pan, zoom, and select a stretch.

use super::pictures::SERIES;
use super::{Playground, Results, Subject};
use crate::plot::{Extent, Plot, Point};

/// Pixels within which a press takes hold of a reading, and beyond which a press is a drag.
const REACH: f64 = 12.0;
const SLOP: f64 = 4.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    Down,
    #[default]
    Move,
    Up,
    /// The pointer left, or the browser took the gesture for scrolling.
    Leave,
}

#[derive(Clone, Copy, Debug)]
pub struct Drag {
    pub from: Point,
    pub to: Point,
    moved: bool,
    /// The row and the sensor of a reading that is being dragged.
    reading: Option<(usize, usize)>,
    window: Extent,
    /// The vertical range, held still so that the reading stays under the pointer.
    values: Extent,
}

impl Drag {
    pub fn held_values(&self) -> Option<Extent> {
        self.reading.map(|_| self.values)
    }
}

impl Playground {
    pub fn window(&self, results: &Results) -> Extent {
        self.screen.window.unwrap_or_else(|| results.timeline.whole())
    }

    /// Keeps the window within the data, and no narrower than two rows.
    fn set_window(&mut self, window: Extent) {
        let Some(results) = &self.results else { return };
        let whole = results.timeline.whole();
        let span = window.span().max(2.0 * results.timeline.step);
        let from = (window.middle() - span / 2.0).min(whole.1 - span).max(whole.0);
        self.screen.window = (span < whole.span() * 0.999).then_some(Extent(from, from + span));
    }

    /// About a pixel of the plot, or else about the current row.
    pub fn zoom(&mut self, factor: f64, pixel: Option<f64>) {
        let Some((results, plot)) = self.results.clone().zip(self.picture(SERIES)) else { return };
        let window = self.window(&results);
        let current = Some(results.timeline.time(self.row())).filter(|&time| window.contains(time));
        self.set_window(
            window.scaled(factor, pixel.map(|pixel| plot.x.scale.value(pixel)).or(current).unwrap_or(window.middle())),
        );
    }

    /// By a share of the window's width.
    pub fn pan(&mut self, share: f64) {
        if let Some(window) = self.screen.window {
            self.set_window(Extent(window.0 + share * window.span(), window.1 + share * window.span()));
        }
    }

    pub(super) fn keep_row_in_view(&mut self) {
        let Some((window, results)) = self.screen.window.zip(self.results.as_ref()) else { return };
        let time = results.timeline.time(self.row());
        if !window.contains(time) {
            self.pan((time - window.middle()) / window.span());
        }
    }

    /// Moves the current reading up or down by a few pixels: dragging, by keyboard.
    pub fn nudge(&mut self, pixels: f64) {
        let Some((results, plot)) = self.results.clone().zip(self.picture(SERIES)) else { return };
        let row = self.row();
        let reading = |sensor| self.scenario().data.z.get(row, sensor);
        if let Some(sensor) = self.draggable(&results).into_iter().find(|&sensor| !reading(sensor).is_nan()) {
            let value = plot.y.scale.round_value(plot.y.scale.pixel(reading(sensor)) - pixels);
            self.set_reading(row, sensor, value);
            self.emit(super::Effect::Announce(format!("Reading {}", crate::words::exact(value))));
        }
    }

    fn draggable(&self, results: &Results) -> Vec<usize> {
        let fixed = self.view().locks("z") || results.subject == Subject::Track || self.mistakes().next().is_some();
        if fixed { Vec::new() } else { results.plotted_sensors() }
    }

    fn row_at(&self, results: &Results, plot: &Plot, point: Point) -> usize {
        if results.subject != Subject::Track {
            return results.timeline.nearest_row(plot.x.scale.value(point[0]));
        }
        let distance = |&row: &usize| {
            let [x, y] = plot.at(results.trace(0).mean[row], results.trace(1).mean[row]);
            (x - point[0]).hypot(y - point[1]).min(f64::MAX)
        };
        super::pictures::track_rows(results.rows()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
    }

    /// A press on a reading takes hold of it, as long as the readings are far enough apart to tell which.
    fn reading_at(&self, results: &Results, plot: &Plot, point: Point) -> Option<(usize, usize)> {
        let row = self.row_at(results, plot, point);
        let near = |&sensor: &usize| {
            let [x, y] = plot.at(results.timeline.time(row), self.scenario().data.z.get(row, sensor));
            (x - point[0]).hypot(y - point[1]) <= REACH
        };
        let sparse = results.timeline.step * plot.x.scale.slope() >= 2.0 && !self.screen.selecting;
        self.draggable(results).into_iter().find(near).filter(|_| sparse).map(|sensor| (row, sensor))
    }

    pub fn point(&mut self, phase: Phase, point: Point) {
        let Some((results, plot)) = self.results.clone().zip(self.picture(SERIES)) else { return };
        match (phase, self.screen.drag.take()) {
            (Phase::Down, _) => {
                let (reading, window) = (self.reading_at(&results, &plot, point), self.window(&results));
                self.screen.drag =
                    Some(Drag { from: point, to: point, moved: false, reading, window, values: plot.y.scale.values });
            }
            (Phase::Move, None) => {
                self.screen.hover = (results.rows() > 0).then(|| self.row_at(&results, &plot, point))
            }
            (Phase::Move, Some(mut drag)) => {
                drag.moved |= (point[0] - drag.from[0]).hypot(point[1] - drag.from[1]) > SLOP;
                drag.to = point;
                self.screen.drag = Some(drag);
                match drag.reading {
                    _ if !drag.moved || self.screen.selecting || results.subject == Subject::Track => {}
                    Some((row, sensor)) => self.set_reading(row, sensor, plot.y.scale.round_value(point[1])),
                    None => {
                        let shift = (drag.from[0] - point[0]) / plot.x.scale.slope();
                        self.set_window(Extent(drag.window.0 + shift, drag.window.1 + shift));
                    }
                }
            }
            (Phase::Up, Some(drag)) if !drag.moved => self.go_to_row(self.row_at(&results, &plot, point)),
            (Phase::Up, Some(drag)) if self.screen.selecting => {
                self.take_noise_from(Extent::of([drag.from[0], point[0]].map(|pixel| plot.x.scale.value(pixel))));
            }
            (Phase::Up, _) => self.end_edit(),
            (Phase::Leave, _) => self.screen.hover = None,
        }
    }
}
