//! The reader asks only where a file could mean two things.

use crate::*;

/// The table as first read, and as read with the other answer.
#[track_caller]
fn both_answers(file: &str) -> (Table, Table) {
    let assumed = read(file);
    let [question] = &assumed.questions[..] else { panic!("{assumed:?}") };
    assert_noted(&assumed, &question.text);
    assert_eq!(read_with(file, question.answers[0].options.clone()).columns, assumed.columns);
    let other = read_with(file, question.answers[1].options.clone());
    assert_eq!(other.questions, []);
    (assumed, other)
}

#[test]
fn daily_or_monthly() {
    let (assumed, other) = both_answers("date,z\n03/01/2024,5\n03/02/2024,6\n03/03/2024,4\n");
    assert_times(&assumed, &[MARCH, MARCH + DAY, MARCH + 2.0 * DAY]);
    assert_times(&other, &[MARCH - 58.0 * DAY, MARCH - 27.0 * DAY, MARCH + 2.0 * DAY]);
}

#[test]
fn even_months_decide() {
    let table = read("date,z\n11/01/2023,5\n12/01/2023,6\n01/01/2024,4\n02/01/2024,4\n03/01/2024,4\n");
    assert_eq!((table.columns[0].values[4], table.questions.len()), (MARCH, 0));
}

#[test]
fn decimals_or_thousands() {
    let (assumed, other) = both_answers("t;z\n1;1,234\n2;2,500\n");
    assert_measured(&assumed, &[1.234, 2.5]);
    assert_measured(&other, &[1234.0, 2500.0]);
    assert_measured(&both_answers("t\tz\n1\t1,234\n2\t963\n").0, &[1234.0, 963.0]);
    assert_eq!(read("t;z\n1;1,234\n2;2,5\n").questions, []);
    assert_eq!(read("t,z\n1,1.234\n2,2.500\n").questions, []);
}

#[test]
fn one_column_or_two() {
    let (assumed, other) = both_answers("73,5\n72,1\n74,8\n");
    assert_measured(&assumed, &[73.5, 72.1, 74.8]);
    assert_eq!(other.columns[1].values, [5.0, 1.0, 8.0]);
    both_answers("Card ready.\n512,30\n515,31\n511,29\n");
    assert_measured(&both_answers("1,75\n2,71\n3,70\n").0, &[75.0, 71.0, 70.0]);
}
