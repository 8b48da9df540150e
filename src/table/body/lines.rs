//! The line of the file that each row came from.

/// Holds only the rows that are not on the line after the row before.
#[derive(Default)]
pub struct Lines(Vec<(usize, usize)>);

impl Lines {
    #[inline]
    pub fn push(&mut self, row: usize, line: usize) {
        if self.0.last().is_none_or(|&(first_row, first_line)| first_line + (row - first_row) != line) {
            self.0.push((row, line));
        }
    }

    pub fn of(&self, row: usize) -> usize {
        let earlier = &self.0[..self.0.partition_point(|&(first_row, _)| first_row <= row)];
        earlier.last().map_or(1, |&(first_row, first_line)| first_line + (row - first_row))
    }
}
