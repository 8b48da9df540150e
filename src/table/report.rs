//! The account of a read: what was guessed, skipped and left in doubt.

use crate::{Answer, Options, Question};

#[derive(Default)]
pub struct Report {
    pub given: Options,
    pub understood: Options,
    pub sheets: Vec<String>,
    pub notes: Vec<String>,
    pub questions: Vec<Question>,
}

impl Report {
    pub fn new(given: Options) -> Self {
        Self { understood: given.clone(), given, ..Self::default() }
    }

    pub fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    /// The first choice is the one assumed. `choose` writes a choice into the options.
    pub fn ask<T>(&mut self, text: String, choices: Vec<(String, T)>, choose: fn(&mut Options, T)) {
        let answer = |(label, choice)| {
            let mut options = self.given.clone();
            choose(&mut options, choice);
            Answer { label, options }
        };
        let answers: Vec<Answer> = choices.into_iter().map(answer).collect();
        self.note(format!("{text} Assumed: {}.", answers[0].label));
        self.questions.push(Question { text, answers });
    }
}

/// "1 row" or "2 rows".
pub fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// Lines that were treated alike, for one note.
#[derive(Default)]
pub struct LineTally {
    count: usize,
    first: Vec<usize>,
}

impl LineTally {
    pub fn add(&mut self, line: usize) {
        self.count += 1;
        if self.first.len() < 5 {
            self.first.push(line);
        }
    }

    /// "line 4" or "lines 4, 9 and 20 more". `None` if there are none.
    pub fn described(&self) -> Option<String> {
        let listed = self.first.iter().map(usize::to_string).collect::<Vec<_>>().join(", ");
        match (self.count, self.count - self.first.len()) {
            (0, _) => None,
            (1, _) => Some(format!("line {listed}")),
            (_, 0) => Some(format!("lines {listed}")),
            (_, more) => Some(format!("lines {listed} and {more} more")),
        }
    }
}
