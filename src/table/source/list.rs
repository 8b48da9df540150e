//! A file that holds only a list, such as `75, 71, 70`, reads as it would if typed.

use super::{Source, text::Text};
use crate::{
    Decimal, Problem, Separator,
    limits::MAX_LIST_BYTES,
    report::Report,
    typed::{
        self,
        list::{List, inside_brackets},
    },
};
use std::fmt::Write;

/// Leaves the source as it is unless it is one line of numbers or a list in brackets.
pub fn rewrite_as_column(source: &mut Source, report: &mut Report) -> Result<(), Problem> {
    let is_list = |text: &str| !text.trim().contains(['\n', '\r']) || inside_brackets(text).is_some();
    while is_list(&source.window) && !source.has_ended() {
        if source.window.len() > MAX_LIST_BYTES {
            let limit = MAX_LIST_BYTES >> 20;
            let message = format!("This file is one line or list of more than {limit} MB. Save one row on each line.");
            return Err(Problem::new(message));
        }
        source.extend()?;
    }
    if !is_list(&source.window) {
        return Ok(());
    }
    let list = List::split(&source.window, 1);
    let width = match typed::shape::is_table(&list, 1) {
        true if list.bracketed => list.rows[0].entries.len(),
        true => return Ok(()),
        false => 1,
    };
    let values = match typed::values(&list, width) {
        Ok(values) => values,
        Err(typo) if list.is_mostly_numbers() => return Err(Problem { span: None, ..typo }),
        Err(_) => return Ok(()),
    };
    let mut lines = String::new();
    for (index, value) in values.iter().enumerate() {
        let _ = write!(lines, "{value:?}{}", if (index + 1) % width == 0 { '\n' } else { '\t' });
    }
    *source = Source::start(Text::new(lines.into_bytes(), &mut Report::default())?)?;
    report.note("The file is a list, so each entry is one row.");
    let given = &mut report.given;
    (given.separator, given.decimal, given.keep_markers) = (Some(Separator::Tab), Some(Decimal::Point), true);
    Ok(())
}
