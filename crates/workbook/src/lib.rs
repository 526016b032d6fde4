//! The sheets of a workbook as CSV, so that one reader of tables serves for both.
//!
//! In a browser this crate is a wasm module of its own, which is fetched when a workbook is opened.

use std::fmt::Write;
use std::io::Cursor;

use calamine::{Data, Error, Reader, SheetType, SheetVisible, Sheets, open_workbook_auto_from_rs};

/// The name and the text of each sheet that is not hidden. `most_bytes` limits all texts together.
pub fn sheets(bytes: &[u8], most_bytes: usize) -> Result<Vec<(String, String)>, String> {
    let mut workbook = open_workbook_auto_from_rs(Cursor::new(bytes))
        .map_err(|_| "this is a zip archive, or a workbook that is damaged or has a password")?;
    let shown = workbook.sheets_metadata().iter().filter(|sheet| sheet.visible == SheetVisible::Visible);
    let names: Vec<String> = shown.filter(|it| it.typ == SheetType::WorkSheet).map(|it| it.name.clone()).collect();
    let mut room = most_bytes;
    let sheet = |name: String| {
        let mut csv = CsvSheet { text: String::new(), place: (0, 0), room };
        fill(&mut csv, &mut workbook, &name).map_err(|error| format!("the sheet “{name}” cannot be read: {error}"))?;
        room = room.saturating_sub(csv.text.len());
        Ok((name, csv.text))
    };
    names.into_iter().map(sheet).collect()
}

/// Names and texts, in turns.
#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen(js_name = sheets)]
pub fn sheets_in_browser(bytes: &[u8], most_bytes: usize) -> Result<Vec<String>, String> {
    Ok(sheets(bytes, most_bytes)?.into_iter().flat_map(<[String; 2]>::from).collect())
}

/// Where it can, this goes cell by cell: a range would take memory for each empty cell up to the furthest.
fn fill(csv: &mut CsvSheet, workbook: &mut Sheets<Cursor<&[u8]>>, name: &str) -> Result<(), Error> {
    match workbook {
        Sheets::Xlsx(workbook) => {
            let mut cells = workbook.worksheet_cells_reader(name)?;
            while let Some(cell) = cells.next_cell()? {
                csv.add(cell.get_position(), &cell.get_value().clone().into())?;
            }
        }
        Sheets::Xlsb(workbook) => {
            let mut cells = workbook.worksheet_cells_reader(name)?;
            while let Some(cell) = cells.next_cell()? {
                csv.add(cell.get_position(), &cell.get_value().clone().into())?;
            }
        }
        _ => {
            let range = workbook.worksheet_range(name)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, data) in range.used_cells() {
                csv.add((top + row as u32, left + column as u32), data)?;
            }
        }
    }
    Ok(())
}

/// Its lines have the numbers of the sheet's rows.
struct CsvSheet {
    text: String,
    /// The row and the column of the last cell.
    place: (u32, u32),
    room: usize,
}

impl CsvSheet {
    fn add(&mut self, (row, column): (u32, u32), data: &Data) -> Result<(), Error> {
        if *data == Data::Empty {
            return Ok(());
        }
        if (row, column) <= self.place && !self.text.is_empty() {
            return Err(Error::Msg("its cells are out of order"));
        }
        let (breaks, commas) = (row - self.place.0, if row == self.place.0 { column - self.place.1 } else { column });
        if self.text.len().saturating_add(breaks as usize).saturating_add(commas as usize) > self.room {
            return Err(Error::Msg("as text, it is past the limit on a file's size"));
        }
        self.text.extend(std::iter::repeat_n('\n', breaks as usize).chain(std::iter::repeat_n(',', commas as usize)));
        self.place = (row, column);
        _ = match data {
            Data::Int(_) | Data::Float(_) => write!(self.text, "{data}"),
            Data::DateTime(time) if time.is_duration() => {
                write!(self.text, "{}", (time.as_f64() * 86_400e3).round() / 1e3)
            }
            Data::DateTime(time) => match time.to_ymd_hms_milli() {
                (.., h, m, s, _) if time.as_f64() < 1.0 => write!(self.text, "{h:02}:{m:02}:{s:02}"),
                (year, month, day, 0, 0, 0, _) => write!(self.text, "{year}-{month:02}-{day:02}"),
                (year, month, day, h, m, s, _) => write!(self.text, "{year}-{month:02}-{day:02}T{h:02}:{m:02}:{s:02}"),
            },
            _ => write!(self.text, "\"{}\"", data.to_string().replace('"', "\"\"").replace(['\r', '\n'], " ")),
        };
        Ok(())
    }
}
