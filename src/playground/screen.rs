//! What is open, selected or pointed at. None of it is the user's work, so none is stored or undone.

use super::gesture::Drag;
use super::{Effect, Playground};
use crate::jobs::Job;
use crate::json::Named;
use crate::plot::{Extent, Size};
use crate::scenario::{Field, Tab};

#[derive(Default)]
pub struct Screen {
    pub menu: Option<Menu>,
    pub dialog: Option<Dialog>,
    pub tab: Tab,
    pub notice: Option<Notice>,
    /// Whether the rest of the model is on show.
    pub more: bool,
    /// The times in view, when zoomed in.
    pub window: Option<Extent>,
    pub hover: Option<usize>,
    pub drag: Option<Drag>,
    /// The next drag on the plot selects a quiet stretch.
    pub selecting: bool,
    /// The page of the table, when it does not follow the current row.
    pub table_page: Option<usize>,
    /// The selected entry of a result: which of the card's equations, its row and its column.
    pub entry: Option<(usize, usize, usize)>,
    /// The variance in a grid that has the slider.
    pub variance: Option<(Field, usize)>,
    pub other_form: bool,
    /// The middle of each slider that has been moved, by field.
    pub(super) anchors: Named<f64>,
    /// Text in boxes that is not yet part of the document, by their id.
    pub drafts: Named<String>,
    /// Each plot's size in pixels, by its id.
    pub sizes: Named<Size>,
    pub takeaway: Takeaway,
    /// A file that could not be loaded, kept so that other choices can be tried on it.
    pub refused: Option<super::LoadedFile>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Menu {
    Examples,
    Lessons,
    Export,
    View,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialog {
    Columns,
    Share,
    Embed,
    Takeaway,
    Symbols,
    Keys,
    Lesson,
}

/// Text to copy or save.
#[derive(Clone, Debug, Default)]
pub struct Takeaway {
    pub title: String,
    pub file_name: String,
    pub text: String,
    /// For a worked solution, its format and its first and last row.
    pub worked: Option<(Job, usize, usize)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub text: String,
    pub is_error: bool,
    pub offers: Vec<Offer>,
}

/// A button on a notice.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Offer {
    Undo,
    Columns,
    Smoother,
    OwnWork,
    ShowText,
    ShowCsv,
    ShowOnePage,
}

impl Screen {
    pub(super) fn forget_data(&mut self) {
        (self.window, self.hover, self.drag, self.table_page, self.entry, self.variance) =
            (None, None, None, None, None, None);
        self.anchors = Named::default();
    }

    pub fn size(&self, plot: &str, usual: Size) -> Size {
        self.sizes.get(plot).copied().unwrap_or(usual)
    }

    pub fn draft(&self, id: &str) -> &str {
        self.drafts.get(id).map_or("", String::as_str)
    }
}

impl Playground {
    pub fn tell(&mut self, text: impl Into<String>, offers: &[Offer]) {
        let text = text.into();
        self.emit(Effect::Announce(text.clone()));
        self.screen.notice = Some(Notice { text, is_error: false, offers: offers.into() });
    }

    pub fn complain(&mut self, text: impl Into<String>) {
        self.tell(text, &[]);
        self.screen.notice.iter_mut().for_each(|notice| notice.is_error = true);
    }

    pub fn open(&mut self, dialog: Dialog) {
        self.close_menu();
        self.screen.notice.take_if(|notice| notice.is_error);
        (self.screen.dialog, self.playing, self.sharing.status) = (Some(dialog), false, "");
        match dialog {
            Dialog::Share | Dialog::Embed => self.make_link(),
            Dialog::Columns => self.inspect_file(),
            _ => {}
        }
    }

    /// Closes any menu, and gives the focus back to its button.
    pub fn close_menu(&mut self) {
        if let Some(menu) = self.screen.menu.take() {
            self.emit(Effect::Focus(menu.id()));
        }
    }

    pub fn choose_tab(&mut self, tab: Tab) {
        self.screen.tab = tab;
        self.diagnose_if_shown();
    }

    pub fn accept(&mut self, offer: Offer) {
        match offer {
            Offer::Undo => self.undo(),
            Offer::Columns => self.open(Dialog::Columns),
            Offer::Smoother => self.use_smoother_setting(),
            Offer::OwnWork => self.emit(Effect::LeaveLink),
            Offer::ShowText => self.open(Dialog::Takeaway),
            Offer::ShowCsv => self.export_csv(true),
            Offer::ShowOnePage => self.export_one_page(true),
        }
    }
}

impl Menu {
    pub fn id(self) -> &'static str {
        ["examples", "lessons", "export", "view"][self as usize]
    }
}
