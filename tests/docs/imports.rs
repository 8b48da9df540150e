use std::fs;

use crate::{files, read};

/// The first column of the table in docs/design.md, in order.
fn layers() -> Vec<String> {
    let design = read("docs/design.md");
    let rows = design.lines().skip_while(|line| !line.starts_with("| In `src/`")).skip(2);
    let cells = rows.map_while(|row| row.split('|').nth(1));
    cells.flat_map(|cell| cell.split(',')).map(|name| name.trim_matches([' ', '`', '/']).into()).collect()
}

/// The first name of each path that follows `root`, also inside braces.
fn names_after<'a>(root: &str, source: &'a str) -> Vec<&'a str> {
    let word = |text: &'a str| text.trim_start().split(|c: char| !c.is_alphanumeric()).next().unwrap();
    let mut names = Vec::new();
    for path in source.split(root).skip(1) {
        names.push(word(path));
        let mut depth = 0;
        for (at, c) in path.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match (depth, c) {
                (0, _) => break,
                (1, '{' | ',') => names.push(word(&path[at + 1..])),
                _ => {}
            }
        }
    }
    names
}

#[test]
fn the_table_in_the_design_names_every_part_of_the_source() {
    let mut parts = Vec::from_iter(fs::read_dir("src").unwrap().map(|part| part.unwrap().file_name()));
    parts.retain(|part| part != "lib.rs" && !layers().iter().any(|layer| part == &**layer));
    assert_eq!(parts, [""; 0]);
}

#[test]
fn imports_point_up_that_table() {
    let (layers, mut seen) = (layers(), 0);
    for (place, layer) in layers.iter().enumerate() {
        for file in files(format!("src/{layer}"), "rs") {
            let source = read(&file);
            // A crate of its own reaches only what its manifest lists, and Cargo allows no cycle.
            let is_crate = fs::exists(format!("src/{layer}/Cargo.toml")).unwrap_or(false);
            let depth = file.components().count() - 1 - usize::from(file.ends_with("mod.rs"));
            let roots = ["crate::".into(), "super::".repeat(depth)];
            for name in roots.iter().filter(|_| !is_crate).flat_map(|root| names_after(root, &source)) {
                let name = name.to_lowercase();
                let other = layers.iter().position(|other| other.trim_end_matches(".rs") == name);
                assert!(other <= Some(place), "{} imports {name}", file.display());
                seen += usize::from(other.is_some());
            }
        }
    }
    assert!(seen > 100, "only {seen} imports were found");
}
