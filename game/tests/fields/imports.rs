//! Keeps the crate's imports running one way.

use fyrox::walkdir::WalkDir;
use std::{fs, path::Path};

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src");

/// The first name of each path that starts at `crate::`, outside comments.
fn imported_modules(source: &str) -> Vec<String> {
    let code: String = source.lines().filter_map(|line| line.split("//").next()).collect();
    let word = |text: &str| -> String {
        text.trim_start().chars().take_while(|it| it.is_alphanumeric() || *it == '_').collect()
    };
    let mut names = Vec::new();
    for path in code.split("crate::").skip(1) {
        let Some(group) = path.strip_prefix('{') else {
            names.push(word(path));
            continue;
        };
        let mut depth = 0;
        let ends_item = |letter: char| {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            letter == ',' && depth == 0
        };
        names.extend(group.split(';').next().unwrap().split(ends_item).map(word));
    }
    names.retain(|name| !name.is_empty());
    names
}

#[test]
fn each_module_imports_only_from_those_above_it_and_never_through_the_root() {
    let root = fs::read_to_string(format!("{SOURCE}/lib.rs")).unwrap();
    let order: Vec<_> =
        root.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect();
    let place = |name: &str| order.iter().position(|known| *known == name);
    let mut checked = 0;
    for file in WalkDir::new(SOURCE).into_iter().flatten().filter(|it| it.file_type().is_file()) {
        let top = file.path().strip_prefix(SOURCE).unwrap().iter().next().unwrap();
        let Some(own) = place(Path::new(top).file_stem().unwrap().to_str().unwrap()) else {
            continue;
        };
        for name in imported_modules(&fs::read_to_string(file.path()).unwrap()) {
            assert!(place(&name).is_some_and(|it| it <= own), "{:?} imports {name}", file.path());
            checked += 1;
        }
    }
    assert!(checked > 200, "{checked}");
}
