//! Names the kinds of file that are no table.

use crate::Problem;

const EXPORT: &str = "Export the readings as CSV or .xlsx.";
const UNPACK: &str = "Unpack it and open the file inside.";

const SIGNATURES: [(&[&[u8]], &str, &str); 5] = [
    (&[b"%PDF-"], "a PDF", EXPORT),
    (&[b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"], "an image", EXPORT),
    (&[b"\xd0\xcf\x11\xe0"], "an old .xls workbook, or one with a password", "Save it as plain .xlsx or CSV."),
    (&[b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!", b"\xfd7zXZ", b"PK\x05\x06"], "a compressed archive", UNPACK),
    (&[b"\x89HDF", b"CDF\x01", b"CDF\x02", b"PAR1\x15", b"SQLite f", b"MATLAB 5"], "a binary data file", EXPORT),
];

fn refusal(kind: &str, advice: &str) -> Problem {
    Problem::new(format!("This file is {kind}, which cannot be read as a table. {advice}"))
}

pub fn other_zip() -> Problem {
    refusal("a zip archive but not an .xlsx workbook", "Unpack it, or save it as .xlsx or CSV.")
}

pub fn refuse_by_signature(bytes: &[u8]) -> Result<(), Problem> {
    match SIGNATURES.iter().find(|(starts, ..)| starts.iter().any(|start| bytes.starts_with(start))) {
        Some((_, kind, advice)) => Err(refusal(kind, advice)),
        None => Ok(()),
    }
}

pub fn refuse_by_text(text: &str) -> Result<(), Problem> {
    let start: String = text.chars().filter(|letter| !letter.is_whitespace()).take(2000).collect();
    let starts_with = |openings: &[&str]| openings.iter().any(|opening| start.to_lowercase().starts_with(opening));
    if start.is_empty() {
        Err(Problem::new("This file is empty. Choose one that holds readings."))
    } else if start.chars().filter(|letter| letter.is_control()).count() * 20 > start.len() {
        Err(refusal("binary data", "If it is text, choose its encoding, such as UTF-16. Otherwise export it as CSV."))
    } else if starts_with(&["{\"", "[{", "{}"]) {
        Err(refusal("JSON", EXPORT))
    } else if starts_with(&["<?xml", "<!doctype", "<html", "<table", "<svg"]) {
        Err(refusal("a web page or XML", EXPORT))
    } else {
        Ok(())
    }
}
