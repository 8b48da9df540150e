//! Links, embeds and files to take away.

use maud::html;

use super::{Attachment, Dialog, Effect, Offer, Playground, Takeaway};
use crate::error::Result;
use crate::jobs::{Job, Reply, Request};
use crate::scenario::{Panel, Scenario, View};

#[derive(Default)]
pub struct Sharing {
    /// The folder that the playground's files are served from. Empty in the single-file playground.
    pub folder: String,
    /// The page that links open.
    pub page: String,
    /// The fragment, once made.
    pub link: Option<Result<String>>,
    pub embed: Embed,
    /// What became of the last attempt to copy or save.
    pub status: &'static str,
}

/// The author's choices for an embed.
#[derive(Clone, Debug)]
pub struct Embed {
    pub as_element: bool,
    pub view: View,
}

impl Default for Embed {
    fn default() -> Embed {
        let panels = vec![Panel::Settings, Panel::Plot, Panel::Controls, Panel::Cards];
        Embed { as_element: false, view: View { panels: Some(panels), ..View::default() } }
    }
}

/// JSON that is safe inside a script element: nothing in it can end the element or open a comment.
fn inline_json(scenario: &Scenario) -> String {
    scenario.to_json().replace('<', "\\u003c")
}

impl Playground {
    fn embedded(&self) -> Scenario {
        let (mut scenario, own) = (self.scenario_here(), self.sharing.embed.view.clone());
        let view = &mut scenario.view;
        (view.panels, view.settings, view.locked, view.theme, view.projector) =
            (own.panels, own.settings, own.locked, own.theme, false);
        scenario
    }

    pub(super) fn make_link(&mut self) {
        let mistake =
            self.mistakes().next().map(|mistake| crate::Error::new("", format!("Mend this first: {mistake}")));
        self.sharing.link = mistake.map(Err);
        if self.sharing.link.is_none() {
            let mut scenario =
                if self.screen.dialog == Some(Dialog::Embed) { self.embedded() } else { self.scenario_here() };
            if self.screen.dialog == Some(Dialog::Share) {
                // The theme is the reader's own business.
                scenario.view.theme = Default::default();
            }
            self.start(Request::new(Job::Link), scenario, Attachment::None);
        }
    }

    pub fn change_embed(&mut self, change: &dyn Fn(&mut Embed)) {
        change(&mut self.sharing.embed);
        let shown = self.sharing.link.take().filter(Result::is_ok);
        self.make_link();
        // The preview stays until the new link arrives.
        self.sharing.link = self.sharing.link.take().or(shown);
    }

    /// `height` is the preview's, in pixels.
    pub fn embed_snippet(&self, fragment: &str, height: f64) -> String {
        let Sharing { folder, embed, .. } = &self.sharing;
        if embed.as_element {
            let script = html! { script type="module" src={ (folder) "kalman-playground.js" } {} };
            let json = inline_json(&self.embedded());
            return format!(
                "{}\n<kalman-playground>\n  <script type=\"application/json\">{json}</script>\n</kalman-playground>",
                script.0
            );
        }
        self.iframe(fragment, height)
    }

    fn title(&self) -> &String {
        self.player().map_or(&self.scenario().title, |player| &player.lesson.title)
    }

    pub fn iframe(&self, fragment: &str, height: f64) -> String {
        let (page, title) = (&self.sharing.page, if self.title().is_empty() { "Kalman filter" } else { self.title() });
        let frame = html! {
            iframe src={ (page) "?embed#" (fragment) } title=(title) width="100%" height=(height.ceil() as u32)
                style="border:0" allow="clipboard-write" loading="lazy" {}
        };
        frame.0
    }

    pub fn copy(&mut self, text: String) {
        self.emit(Effect::Copy(text));
    }

    pub fn copied(&mut self, worked: bool) {
        self.sharing.status =
            if worked { "Copied." } else { "Copying is blocked here. The text is selected: press Ctrl+C or ⌘C." };
    }

    /// A file name from the title, with only what every system allows.
    pub fn file_name(&self, ending: &str) -> String {
        let title = self.document.file.as_ref().map_or(self.title(), |file| &file.name);
        let stem =
            title.rsplit_once('.').filter(|_| self.document.file.is_some()).map_or(title.as_str(), |(stem, _)| stem);
        let words: Vec<&str> =
            stem.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).take(8).collect();
        format!("{}{ending}", ["kalman"].into_iter().chain(words).collect::<Vec<_>>().join("-").to_ascii_lowercase())
    }

    /// A page cannot tell when a sandbox has blocked a download, so the text is always offered too.
    pub fn download(&mut self, title: &str, ending: &str, text: String) {
        self.close_menu();
        let file_name = self.file_name(ending);
        self.emit(Effect::Download { name: file_name.clone(), text: text.clone() });
        self.tell(format!("Saving {file_name}. No file?"), &[Offer::ShowText]);
        self.screen.takeaway = Takeaway { title: title.into(), file_name, text, worked: None };
    }

    pub fn show_text(&mut self, title: &str, file_name: String, text: String) {
        self.screen.takeaway = Takeaway { title: title.into(), file_name, text, worked: None };
        self.open(Dialog::Takeaway);
    }

    pub fn save_scenario(&mut self) {
        self.download("Scenario file", ".json", self.scenario_here().to_json());
    }

    pub fn export_one_page(&mut self, as_text: bool) {
        self.close_menu();
        let name = self.file_name(".html");
        self.tell(format!("Saving {name}. No file?"), &[Offer::ShowOnePage]);
        self.emit(Effect::OnePage { name, scenario: inline_json(&self.scenario_here()), as_text });
    }

    /// What is on screen is what is exported, also while the document has a mistake.
    fn shown_scenario(&self) -> Scenario {
        let shown = self
            .results
            .as_ref()
            .filter(|_| self.problem.is_some())
            .map_or(self.scenario(), |results| &results.scenario);
        Scenario { view: self.view_here(), ..shown.clone() }
    }

    pub fn export_csv(&mut self, as_text: bool) {
        self.close_menu();
        let request = Request { name: self.file_name(".csv"), download: !as_text, ..Request::new(Job::Csv) };
        self.start(request, self.shown_scenario(), Attachment::None);
    }

    pub fn export_code(&mut self, job: Job) {
        self.close_menu();
        let name = self.file_name(if job == Job::Python { ".py" } else { ".c" });
        self.start(Request { name, ..Request::new(job) }, self.shown_scenario(), Attachment::None);
    }

    /// The worked solution up to the current row, or the last few rows of that.
    pub fn export_worked_here(&mut self) {
        let row = self.row();
        self.export_worked(Job::Latex, if row < 10 { 0 } else { row }, row);
    }

    /// The worked solution for rows `first` to `last`, counted from 0.
    pub fn export_worked(&mut self, job: Job, first: usize, last: usize) {
        self.close_menu();
        let name = self.file_name(match job {
            Job::Latex => ".tex",
            Job::Markdown => ".md",
            _ => "-worked.html",
        });
        self.start(Request { name, rows: (first, last), ..Request::new(job) }, self.shown_scenario(), Attachment::None);
    }

    pub(super) fn exported(&mut self, request: Request, reply: Reply) {
        if let Some(error) = reply.error {
            return self.complain(error.message);
        }
        let title = match request.job {
            Job::Print => return self.emit(Effect::Print(reply.text)),
            Job::Csv if request.download => {
                return self.tell(format!("Saving {}. No file?", request.name), &[Offer::ShowCsv]);
            }
            Job::Csv => "Every iteration, as CSV",
            Job::Python => "The model in Python",
            Job::C => "The model in C",
            _ => "Worked solution",
        };
        self.show_text(title, request.name, reply.text);
        let is_worked = matches!(request.job, Job::Latex | Job::Markdown | Job::Html);
        self.screen.takeaway.worked = is_worked.then_some((request.job, request.rows.0, request.rows.1));
    }
}
