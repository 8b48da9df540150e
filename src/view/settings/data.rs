//! The boxes that hold series, and the file picker.

use maud::{Markup, html};

use crate::playground::{Dialog, SeriesBox};
use crate::view::Page;
use crate::view::widgets::mistake;
use crate::words::{count, list};

impl Page<'_> {
    pub(super) fn measurements(&self) -> Markup {
        let (state, scenario) = (self.state, self.state.scenario());
        let (sensors, rows) = (scenario.model.sensors(), scenario.data.rows());
        let names: Vec<String> = (0..sensors.min(4)).map(|sensor| scenario.sensor_name(sensor)).collect();
        html! {
            .measurements {
                (self.series_box(SeriesBox::Readings, "Measurements"))
                .summary {
                    span title=[(sensors > 1).then(|| list(&names, "and"))] {
                        @if sensors == 1 { (count(rows, "value")) } @else { (count(rows, "row")) " of " (sensors) }
                    }
                    @if !state.view().locks("z") {
                        @if state.document.file.is_some() { (self.styled_button("link", "Columns…", |state| state.open(Dialog::Columns))) }
                        label.link.picker { "Load…" input #file type="file" aria-label="Load… a table or a scenario file"; }
                    }
                }
                @if let Some(file) = &state.document.file { p.aside { (file.name) ": " (list(&names, "and")) } }
            }
        }
    }

    pub(super) fn inputs_label(&self) -> String {
        let scenario = self.state.scenario();
        if scenario.model.inputs() == 1 { scenario.input_name(0) } else { "Inputs".into() }
    }

    pub(super) fn series_box(&self, which: SeriesBox, label: &str) -> Markup {
        let (field, text) = (which.field(), self.state.series_text(&which));
        let error = self.mistake_in(&field);
        let (hint, source, lock) = match which {
            _ if text.is_none() => ("Too many to list. Type here to replace them.", "", "z"),
            SeriesBox::Readings if self.state.scenario().model.sensors() > 1 => {
                ("One row a line, with ? for a gap", "z", "z")
            }
            SeriesBox::Readings => ("Type or paste numbers, with ? for a gap", "z", "z"),
            SeriesBox::Times => ("None: rows are evenly spaced", "", "z"),
            SeriesBox::Truth => ("None. One value, or one a row", "", "z"),
            _ => ("One a row. The last is held", "u", "z"),
        };
        let (text, rows) = (text.unwrap_or_default(), if which == SeriesBox::Readings { 3 } else { 2 });
        html! {
            .field id={ (field) "-field" } data-is=(source) {
                label.reading[source == "z"] for=(field) { (label) }
                textarea id=(field) rows=(rows) wrap=[(which.series(&self.state.scenario().data).width() > 2).then_some("off")] placeholder=(hint) spellcheck="false" autocapitalize="off" readonly[self.state.view().locks(lock)]
                    aria-invalid=[error.map(|_| "true")] aria-describedby=[error.map(|_| format!("{field}-mistake"))]
                    data-input=(self.on(move |state, event| state.type_series(&which, &event.value))) {
                    // HTML drops a line break that comes first.
                    "\n" (text)
                }
                (mistake(&field, error, &text))
            }
        }
    }
}
