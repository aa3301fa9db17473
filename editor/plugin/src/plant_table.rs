//! Plants' placements as a CSV file, as spreadsheets and other tools save it.

use fyrox_grass::editing::PlantEdits;

/// The header may have a title or notes of up to this many lines above it.
const MAX_TITLE_LINES: usize = 20;

/// A spreadsheet would run a cell that starts with one of these as a formula.
const FORMULA_STARTS: [char; 7] = ['=', '+', '-', '@', '\t', '\r', '\''];

/// The names that each column answers to, in lower case and with letters only. The first is the one written.
const COLUMNS: [&[&str]; 7] = [
    &["species", "plant", "name"],
    &["x", "posx", "positionx"],
    &["y", "posy", "positiony"],
    &["z", "posz", "positionz"],
    &["heading", "yaw", "turn", "rotation"],
    &["height"],
    &["variant"],
];

/// One plant, in world space. What a file leaves out is `None`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Row {
    /// In its file, from 1.
    pub line: u64,
    pub species: Option<String>,
    pub x: f32,
    pub y: Option<f32>,
    pub z: f32,
    /// In degrees.
    pub heading: Option<f32>,
    pub height: Option<f32>,
    pub variant: Option<u32>,
}

pub(crate) fn write(rows: &[Row]) -> Result<Vec<u8>, csv::Error> {
    // Excel reads UTF-8 only after a byte order mark.
    let mut writer = csv::Writer::from_writer(Vec::from("\u{feff}"));
    writer.write_record(COLUMNS.map(|it| it[0]))?;
    for row in rows {
        let name = row.species.clone().unwrap_or_default();
        let name = if name.starts_with(FORMULA_STARTS) { format!("'{name}") } else { name };
        // With three decimals, a spreadsheet that has decimal commas would read them as thousands.
        let numbers = [Some(row.x), row.y, Some(row.z), row.heading, row.height]
            .map(|it| it.map(|it| format!("{it:.4}")));
        let cells =
            [Some(name)].into_iter().chain(numbers).chain([row.variant.map(|it| it.to_string())]);
        writer.write_record(cells.map(Option::unwrap_or_default))?;
    }
    writer.into_inner().map_err(|it| it.into_error().into())
}

/// The records that are not empty, each with its line.
fn records(text: &str, separator: u8) -> impl Iterator<Item = (u64, csv::StringRecord)> + '_ {
    let reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    let with_line = move |record: csv::StringRecord| {
        // A position is that of the empty lines before its record.
        let (line, byte) = record.position().map_or((0, 0), |it| (it.line(), it.byte() as usize));
        let skipped = text.as_bytes()[byte..]
            .iter()
            .take_while(|it| b"\r\n".contains(it))
            .filter(|it| **it == b'\n');
        (line + skipped.count() as u64, record)
    };
    reader
        .into_records()
        .flatten()
        .filter(|it| it.iter().any(|cell| !cell.is_empty()))
        .map(with_line)
}

/// Which of [`COLUMNS`] a heading names, and by which name. A unit in brackets is passed over.
fn column_of(heading: &str) -> Option<(usize, usize)> {
    let name: String =
        heading.split(['(', '[']).next()?.to_lowercase().matches(char::is_alphanumeric).collect();
    COLUMNS
        .iter()
        .enumerate()
        .find_map(|(at, names)| Some((at, names.iter().position(|it| *it == name)?)))
}

/// The separator, the header's line, and each column's place.
fn find_header(text: &str) -> Result<(u8, u64, [Option<usize>; 7]), String> {
    let has_place = |it: &csv::StringRecord| {
        it.iter().filter_map(column_of).filter(|it| (1..=3).contains(&it.0)).count() > 1
    };
    let header = |separator| {
        Some((
            separator,
            records(text, separator).take(MAX_TITLE_LINES + 1).find(|it| has_place(&it.1))?,
        ))
    };
    let found = b",;\t|".iter().copied().filter_map(header).min_by_key(|it| it.1 .0);
    let (separator, (line, header)) =
        found.ok_or("it has no header. One of its first lines must name the columns x and z")?;
    let mut columns = [None; 7];
    for (column, place) in columns.iter_mut().enumerate() {
        let named = header
            .iter()
            .enumerate()
            .filter_map(|(at, it)| Some((column_of(it).filter(|it| it.0 == column)?.1, at)));
        let mut named: Vec<_> = named.collect();
        named.sort_unstable();
        if named.len() > 1 && (named[0].0 == named[1].0 || column > 0) {
            return Err(format!(
                "line {line} has two columns for {}. Remove one",
                COLUMNS[column][0]
            ));
        }
        *place = named.first().map(|it| it.1);
    }
    if columns[1].is_none() || columns[3].is_none() {
        return Err(format!("line {line} must name both x and z, since y is up. If its y runs along the ground, rename that to z"));
    }
    Ok((separator, line, columns))
}

/// Whether its only mark may as well set off thousands, as in `1,250`.
fn is_ambiguous(cell: &str) -> bool {
    match cell.trim_start_matches(['-', '+']).split([',', '.']).collect::<Vec<_>>()[..] {
        [whole, rest] => {
            (1..=3).contains(&whole.len())
                && !whole.starts_with('0')
                && rest.len() == 3
                && rest.bytes().all(|it| it.is_ascii_digit())
        }
        _ => false,
    }
}

/// The decimal mark of a file's numbers, which come with their lines.
fn decimal_mark<'a>(
    cells: impl Iterator<Item = (u64, &'a str)> + Clone,
    separator: u8,
) -> Result<char, String> {
    let marked = cells.filter_map(|(line, cell)| {
        Some((line, cell, cell.chars().rfind(|it| ",.".contains(*it))?))
    });
    let mut plain = marked.clone().filter(|it| !is_ambiguous(it.1));
    let Some((first, _, mark)) = plain.next() else {
        return match marked.clone().find(|it| it.2 == ',' || separator == b';') {
            Some((line, cell, _)) => Err(format!("\"{cell}\" on line {line} may have decimals or thousands. Save numbers with four decimals, and no mark for thousands")),
            None => Ok('.'),
        };
    };
    match plain.find(|it| it.2 != mark) {
        Some((line, cell, _)) => {
            Err(format!("\"{cell}\" on line {line} has another decimal mark than line {first}"))
        }
        None => Ok(mark),
    }
}

fn number(cell: &str, mark: char) -> Option<f32> {
    let (whole, decimals) = cell.split_once(mark).unwrap_or((cell, ""));
    let groups: Vec<_> = whole.split([',', '.', ' ', '\u{a0}', '\u{202f}']).collect();
    let text = format!(
        "{}{}{decimals}",
        groups.concat().replace('−', "-"),
        if decimals.is_empty() { "" } else { "." }
    );
    text.parse()
        .ok()
        .filter(|it: &f32| it.is_finite() && groups[1..].iter().all(|it| it.len() == 3))
}

/// The error is a phrase that names the line and the cause.
pub(crate) fn read(bytes: &[u8]) -> Result<Vec<Row>, String> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let text = if text.contains('\n') { text } else { text.replace('\r', "\n").into() };
    let (separator, header_line, columns) = find_header(&text)?;
    let mut all = records(&text, separator).skip_while(|it| it.0 < header_line);
    let width = all.next().map_or(0, |it| it.1.len());
    let all: Vec<_> = all.take(PlantEdits::MAX + 1).collect();
    if all.is_empty() || all.len() > PlantEdits::MAX {
        return Err(format!("it must have from 1 to {} plants", PlantEdits::MAX));
    }
    if let Some((line, _)) = all.iter().find(|it| it.1.iter().skip(width).any(|it| !it.is_empty()))
    {
        return Err(format!("line {line} has more cells than the header. A decimal comma needs quotes, or another separator"));
    }
    let cells = all.iter().flat_map(|(line, record)| {
        columns[1..].iter().filter_map(|it| Some((*line, record.get((*it)?)?)))
    });
    let mark = decimal_mark(cells, separator)?;
    let row = |(line, record): &(u64, csv::StringRecord)| {
        let cell = |column: usize| record.get(columns[column]?).filter(|it| !it.is_empty());
        let wrong = |column: usize, what: &str| {
            format!(
                "its {} on line {line} is \"{}\", which is not {what}",
                COLUMNS[column][0],
                cell(column).unwrap_or_default()
            )
        };
        let value = |column: usize| {
            cell(column)
                .map(|it| number(it, mark).ok_or_else(|| wrong(column, "a number")))
                .transpose()
        };
        let variant = value(6)?;
        if variant.is_some_and(|it| it < 0.0 || it.fract() != 0.0) {
            return Err(wrong(6, "a whole number from 0"));
        }
        let name = |it: &str| {
            it.strip_prefix('\'')
                .filter(|it| it.starts_with(FORMULA_STARTS))
                .unwrap_or(it)
                .to_string()
        };
        Ok(Row {
            line: *line,
            species: cell(0).map(name),
            x: value(1)?.ok_or_else(|| wrong(1, "a number"))?,
            y: value(2)?,
            z: value(3)?.ok_or_else(|| wrong(3, "a number"))?,
            heading: value(4)?,
            height: value(5)?,
            variant: variant.map(|it| it as u32),
        })
    };
    all.iter().map(row).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn places(text: impl AsRef<[u8]>) -> Vec<(String, f32, f32)> {
        read(text.as_ref())
            .unwrap()
            .into_iter()
            .map(|it| (it.species.unwrap(), it.x, it.z))
            .collect()
    }

    #[test]
    fn a_file_reads_the_same_however_a_spreadsheet_has_saved_it() {
        let clean = "species,x,z\nÉrable,1.5,-1250\nOak,0.125,3\n";
        let utf_16: Vec<_> = format!("\u{feff}{}", clean.replace(',', "\t"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        assert_eq!(places(clean), [("Érable".into(), 1.5, -1250.0), ("Oak".into(), 0.125, 3.0)]);
        assert_eq!(places(utf_16), places(clean));
        for saved in [
            "\u{feff}Trees of the valley;;\r\n;;\r\nSPECIES;X (m);Z (m);\r\nÉrable;1,5;-1.250;\r\n;;\r\n\r\nOak;0,125;3\r\n",
            "sep=|\rid|Pos_Z|Pos_X|Name\r7| −1 250 |1.5|Érable\r8|3|1.25E-1|Oak",
            "Name,Species,x,z\na,Érable,\"1,5\",-1250\nb,\"Oak\",\"0,125\",3",
            "species,x,z\nÉrable,1.5,\"-1,250.00\"\nOak,.125,3.",
        ] {
            assert_eq!(places(saved), places(clean), "{saved}");
        }
    }

    #[test]
    fn an_ambiguous_file_is_refused_with_its_line_and_the_cause() {
        for (text, words) in [
            ("x;z\n\n\n1.250;2", ["line 4", "thousands"]),
            ("x;z\r\n1,5;2\r\n2.5;1", ["line 3", "decimal mark"]),
            ("Title\nx,y\n1,2", ["line 2", "y is up"]),
            ("x,z\n1,5,2,5", ["line 2", "more cells"]),
            ("x,z,X\n1,2,3", ["line 1", "two columns"]),
            ("x,z\n1,2\n3,NaN", ["line 3", "not a number"]),
            ("x,z\n1,2\n3", ["line 3", "not a number"]),
            ("x,z,variant\n1,2,0.5", ["line 2", "whole"]),
            ("1,2\n3,4", ["header", "x and z"]),
            ("x,z\n", ["from 1", "plants"]),
        ] {
            let error = read(text.as_bytes()).unwrap_err();
            assert!(words.iter().all(|it| error.contains(it)), "{text}: {error}");
        }
    }

    #[test]
    fn what_is_written_reads_back_and_no_name_is_a_formula() {
        let row = |name: &str, line| Row {
            line,
            species: Some(name.into()),
            x: 1.125,
            y: Some(-2.0),
            z: 300.5,
            heading: Some(90.0),
            height: Some(7.25),
            variant: Some(2),
        };
        let rows = [row("=1+1", 2), row("Oak, \"old\"", 3), row("'tis", 4)];
        let bytes = write(&rows).unwrap();
        assert!(String::from_utf8_lossy(&bytes).contains("\n'=1+1,"));
        assert_eq!(read(&bytes).unwrap(), rows);
    }
}
