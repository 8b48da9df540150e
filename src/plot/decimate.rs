//! Any number of rows as at most one bucket a pixel, so that drawing costs the same and a single spike still shows.

use super::{Extent, Plot, Shape, Timeline};

/// The rows in one pixel column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bucket {
    pub time: f64,
    pub first: f64,
    pub least: f64,
    pub greatest: f64,
    pub last: f64,
}

/// `span` gives a row's lower and upper value, the same for a line. Rows without a finite one are left out.
pub fn buckets(timeline: &Timeline, window: Extent, columns: usize, span: impl Fn(usize) -> [f64; 2]) -> Vec<Bucket> {
    let rows = timeline.rows_in(window);
    let (crowded, width) = (rows.len() > columns, window.span() / columns as f64);
    let mut buckets = Vec::new();
    let mut row = rows.start;
    while row < rows.end {
        let edge = window.0 + (((timeline.time(row) - window.0) / width).floor() + 1.0) * width;
        let end = if crowded { timeline.row_from(edge).clamp(row + 1, rows.end) } else { row + 1 };
        let mut present = (row..end).filter(|&row| span(row)[1].is_finite());
        if let Some(first) = present.next() {
            let last = present.next_back().unwrap_or(first);
            let [mut least, mut greatest] = span(first);
            for [low, high] in (first + 1..=last).map(&span) {
                // Plain comparisons, which a gap fails, and which are much faster than min and max.
                least = if low < least { low } else { least };
                greatest = if high > greatest { high } else { greatest };
            }
            buckets.push(Bucket {
                time: timeline.time(first),
                first: span(first)[0],
                least,
                greatest,
                last: span(last)[0],
            });
        }
        row = end;
    }
    buckets
}

impl Extent {
    pub fn of_buckets(buckets: &[Bucket]) -> Extent {
        Extent::of(buckets.iter().flat_map(|bucket| [bucket.least, bucket.greatest]))
    }
}

pub fn line(plot: &Plot, buckets: &[Bucket]) -> Shape {
    let mut points = Vec::new();
    for bucket in buckets {
        let inner =
            if bucket.first < bucket.last { [bucket.least, bucket.greatest] } else { [bucket.greatest, bucket.least] };
        points.extend([bucket.first, inner[0], inner[1], bucket.last].map(|value| plot.at(bucket.time, value)));
    }
    points.dedup();
    Shape::Line(points)
}

pub fn band(plot: &Plot, buckets: &[Bucket]) -> Shape {
    let upper = buckets.iter().map(|bucket| plot.at(bucket.time, bucket.greatest));
    Shape::Area(upper.chain(buckets.iter().rev().map(|bucket| plot.at(bucket.time, bucket.least))).collect())
}

pub fn dots(plot: &Plot, buckets: &[Bucket]) -> Shape {
    Shape::Strokes(
        buckets.iter().map(|bucket| [bucket.least, bucket.greatest].map(|value| plot.at(bucket.time, value))).collect(),
    )
}
