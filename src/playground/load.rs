//! Opening examples, scenario files, links and tables. Each can be undone.

use kalman_table::Kind;

use super::{Attachment, Dialog, Document, Effect, LoadedFile, Offer, Playground, Running};
use crate::error::Result;
use crate::import::{Choices, ModelRule, Role, Source};
use crate::jobs::{Job, Reply, Request};
use crate::scenario::{Scenario, example};
use crate::words::{count, grouped, quoted};

impl Playground {
    /// Replaces the work, as one step that can be undone.
    pub fn replace(&mut self, document: Document) {
        self.cancel(Job::Import);
        self.remember(None);
        self.show(document);
    }

    pub fn open_example(&mut self, name: &str) {
        self.close_menu();
        let preferences = self.view().clone();
        let scenario = example(name).map(|mut scenario| {
            scenario.view.keep_preferences(&preferences);
            scenario
        });
        self.authored = false;
        self.open_scenario(scenario, "");
    }

    /// `from` names a file, for the notice.
    pub fn open_scenario(&mut self, scenario: Result<Scenario>, from: &str) {
        match scenario {
            Err(error) => self.complain(format!("{from} could not be opened. {error}")),
            Ok(mut scenario) => {
                // A file saved from an embed must not take away this page's menus.
                let (own, view) = (self.view().clone(), &mut scenario.view);
                (view.panels, view.settings, view.locked) = (own.panels, own.settings, own.locked);
                let text = if from.is_empty() {
                    format!("{}. {}", scenario.title, scenario.about)
                } else {
                    format!("Opened {from}.")
                };
                self.replace(Document::new(scenario));
                self.tell(text, &[Offer::Undo]);
            }
        }
    }

    /// A file was chosen or dropped. The page holds it under `id`.
    pub fn open_file(&mut self, id: u32, name: &str, bytes: f64) {
        let is_lesson = crate::lesson::is_file_name(name);
        let is_scenario = name.len() > 5 && name.as_bytes()[name.len() - 5..].eq_ignore_ascii_case(b".json");
        let (megabytes, advice) = match (is_lesson, is_scenario) {
            (true, _) => (1, "Split the lesson."),
            (_, true) => (128, "Use part of the data."),
            _ => (kalman_table::MAX_BYTES >> 20, "Split it, or keep fewer columns."),
        };
        if self.view().locks("z") && !is_lesson {
            self.complain("The measurements here are locked.");
        } else if bytes > (megabytes << 20) as f64 {
            self.complain(format!("{} is over the limit of {megabytes} MB. {advice}", quoted(name)));
        } else if is_lesson || is_scenario {
            self.emit(Effect::ReadScenario(id));
        } else {
            let model = if self.authored || self.view().locks("model") { ModelRule::Keep } else { ModelRule::Decide };
            self.import(Job::Import, name, Choices { model, ..Choices::default() }, Attachment::File(id));
        }
    }

    /// Typing never changes the model, so neither does pasting.
    pub(super) fn import_pasted(&mut self, text: &str) {
        let choices = Choices { model: ModelRule::Keep, ..Choices::default() };
        self.import(Job::Import, "Pasted table", choices, Attachment::Text(text.into()));
    }

    fn import(&mut self, job: Job, name: &str, choices: Choices, attachment: Attachment) {
        let current = self.scenario().without_series().0;
        self.start(Request { choices, name: name.into(), ..Request::new(job) }, current, attachment);
    }

    /// The file in the columns dialog: one that was just refused, or else the one loaded.
    pub fn file(&self) -> Option<&LoadedFile> {
        self.screen.refused.as_ref().or(self.document.file.as_ref())
    }

    fn read_again(&mut self, job: Job, change: &dyn Fn(&mut Choices)) {
        let Some(LoadedFile { name, id, mut choices, .. }) = self.file().cloned() else { return };
        change(&mut choices);
        let pasted = || Attachment::Text(self.document.texts.get("data.z").cloned().unwrap_or_default());
        self.import(job, &name, choices, id.map_or_else(pasted, Attachment::File));
    }

    pub(super) fn inspect_file(&mut self) {
        if self.file().is_some_and(|file| file.source.is_none()) && self.screen.refused.is_none() {
            self.read_again(Job::Inspect, &|choices| choices.model = ModelRule::Keep);
        }
    }

    /// Overrides a guess about the file.
    pub fn choose(&mut self, change: &dyn Fn(&mut Choices)) {
        self.read_again(Job::Import, change);
    }

    /// Only one column can be the time, the latitude or the longitude.
    pub fn choose_role(&mut self, column: usize, role: Role) {
        let mut roles = self.file().and_then(|file| Some(file.source.as_ref()?.roles.clone())).unwrap_or_default();
        let single = matches!(role, Role::Time | Role::Latitude | Role::Longitude);
        for (index, other) in roles.iter_mut().enumerate() {
            if index == column {
                *other = role;
            } else if single && *other == role {
                *other = Role::Ignore;
            }
        }
        self.choose(&|choices| {
            (choices.roles, choices.stretch) = (Some(roles.clone()), choices.stretch.filter(|_| role != Role::Time))
        });
    }

    pub fn close_dialog(&mut self) {
        (self.screen.dialog, self.screen.refused) = (None, None);
    }

    pub(super) fn imported(&mut self, job: Running, reply: Reply, scenario: Option<Scenario>) {
        let id = if let Attachment::File(id) = job.attachment { Some(id) } else { None };
        let file = LoadedFile {
            name: job.request.name,
            id,
            choices: job.request.choices,
            source: reply.source,
            edited: false,
        };
        let Some((mut scenario, source)) =
            scenario.zip(file.source.as_ref()).filter(|_| job.request.job == Job::Import)
        else {
            return self.not_imported(job.request.job, file, reply.error);
        };

        // Reading the same file another way is no reason to lose the forecast, or a model that has been tuned since.
        let again = self.document.file.as_ref().filter(|loaded| loaded.id == id);
        let (own, new) = (&self.scenario().data, &scenario.data);
        let same_data = (&own.z, &own.u, &own.t, &own.columns) == (&new.z, &new.u, &new.t, &new.columns);
        let asked = |choices: &Choices| (choices.model, choices.same_quantity);
        let kept = again.is_some_and(|loaded| same_data && asked(&loaded.choices) == asked(&file.choices));
        if kept {
            scenario = Scenario { data: scenario.data, ..self.scenario().clone() };
        } else if again.is_some() {
            scenario.forecast = self.scenario().forecast;
        }
        let model_note = if kept { "The model is kept as it was." } else { &source.model_note };
        let text = format!(
            "{}: {}. {}{model_note}",
            file.name,
            count(scenario.data.rows(), "row"),
            left_out(source, id.is_none())
        );
        let smoother = source.smoother.as_ref().map(|_| Offer::Smoother);
        let offers: Vec<Offer> = smoother.into_iter().chain([Offer::Columns, Offer::Undo]).collect();
        let asks = !source.questions.is_empty() && id.is_some() && self.screen.dialog.is_none();
        scenario.view.keep_preferences(self.view());
        scenario.view.plot = None;
        if let Attachment::Text(pasted) = job.attachment {
            // Part of the typing, so the step stays, and the model is whatever it has become since.
            if !source.model_replaced {
                scenario.model = self.scenario().model.clone();
            }
            self.document = Document { file: Some(file), ..Document::new(scenario) };
            self.document.keep_text("data.z", &pasted, None);
            self.screen.forget_data();
            self.refresh();
        } else {
            self.replace(Document { file: Some(file), ..Document::new(scenario) });
        }
        self.screen.refused = None;
        self.tell(text, &offers);
        if asks {
            self.open(Dialog::Columns);
        }
    }

    fn not_imported(&mut self, job: Job, file: LoadedFile, error: Option<crate::Error>) {
        if let Some(loaded) = self.document.file.as_mut().filter(|_| job == Job::Inspect && file.source.is_some()) {
            loaded.source = file.source;
            return;
        }
        let message = error.map(|error| error.message).unwrap_or_default();
        if let Some(text) = self.document.texts.get("data.z").cloned().filter(|_| file.id.is_none()) {
            self.document.keep_text("data.z", &text, Some(crate::Error::new("", &message)));
        }
        if file.id.is_some() || file.source.is_some() {
            self.complain(format!("{} was not loaded. {message}", file.name));
            self.screen.notice.iter_mut().for_each(|notice| notice.offers.push(Offer::Columns));
            self.screen.refused = Some(file);
        }
    }

    pub(super) fn use_smoother_setting(&mut self) {
        let offered = self.document.file.as_ref().and_then(|file| file.source.as_ref()?.smoother.clone());
        self.change(&|scenario| {
            offered.iter().flatten().for_each(|(name, value)| scenario.model.parameters.set(name, *value))
        });
        self.tell(
            "This treats the smallest wiggles as noise on purpose, so the check will call it cautious.",
            &[Offer::Undo],
        );
    }
}

/// Whatever of the table is not used, where that could come as a surprise.
fn left_out(source: &Source, pasted: bool) -> String {
    let unused = source.kinds.iter().zip(&source.roles).filter(|pair| pair == &(&Kind::Number, &Role::Ignore)).count();
    match source.stretches.get(1).filter(|_| source.roles.contains(&Role::Time)) {
        Some(second) => format!(
            "The clock restarts at line {}, so this is one stretch of {}. ",
            grouped(second.line),
            source.stretches.len()
        ),
        None if pasted && unused > 0 => format!("It leaves out {} of numbers. ", count(unused, "column")),
        None => String::new(),
    }
}
