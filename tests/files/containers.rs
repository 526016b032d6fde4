//! Workbooks, archives, parts and encodings.

use std::io::{Cursor, Write};

use superstep_base::{File, Random, test_seed};
use superstep_formats::{ReadOptions, read_parts};

use crate::attributes::data;
use crate::formats::gzipped;
use crate::{assert_says, load, load_with, records, vertices};

const PARISH: &[u8] = include_bytes!("parish.xlsx");

/// Each sheet is written as `A1=text B1=#number`, with `@` before the number of a date.
fn workbook(sheets: &[(&str, &str)]) -> Vec<u8> {
    let cell = |cell: &str| {
        let (place, content) = cell.split_once('=').unwrap();
        let inner = match content.split_at(1) {
            ("#", number) => format!("><v>{number}</v>"),
            ("@", days) => format!(" s='1'><v>{days}</v>"),
            _ => format!(" t='inlineStr'><is><t>{}</t></is>", content.replace('_', " ")),
        };
        format!("<row r='{}'><c r='{place}'{inner}</c></row>", place.trim_start_matches(char::is_alphabetic))
    };
    let each = |part: &dyn Fn(usize) -> String| (0..sheets.len()).map(part).collect::<String>();
    let kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |id: &str, to: &str, role: &str| format!("<Relationship Id='{id}' Target='{to}' Type='{kind}/{role}'/>");
    let list = each(&|i| format!("<sheet name='{}' sheetId='{i}' r:id='s{i}'/>", sheets[i].0));
    let links = each(&|i| link(&format!("s{i}"), &format!("worksheets/{i}.xml"), "worksheet"));
    let mut files = vec![
        (
            "_rels/.rels".to_owned(),
            format!("<Relationships>{}</Relationships>", link("w", "xl/workbook.xml", "officeDocument")),
        ),
        ("xl/workbook.xml".into(), format!("<workbook xmlns:r='{kind}'><sheets>{list}</sheets></workbook>")),
        ("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{links}</Relationships>")),
        (
            "xl/styles.xml".into(),
            "<styleSheet><cellXfs><xf numFmtId='0'/><xf numFmtId='14'/></cellXfs></styleSheet>".into(),
        ),
    ];
    for (i, (_, cells)) in sheets.iter().enumerate() {
        let rows: String = cells.split_whitespace().map(cell).collect();
        files.push((format!("xl/worksheets/{i}.xml"), format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")));
    }
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn archive(files: &[(&str, &str)]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (name, text) in files {
        let mut header = tar::Header::new_ustar();
        header.set_size(text.len() as u64);
        tar.append_data(&mut header, name, text.as_bytes()).unwrap();
    }
    tar.into_inner().unwrap()
}

#[test]
fn a_workbook_has_a_sheet_of_edges_and_perhaps_one_of_vertices() {
    let loaded = load("", PARISH).unwrap();
    assert_eq!(vertices(&loaded.graph), "1(Mill) 2(Kiln) 3(Quay) 4(Ruin)");
    assert_eq!(loaded.notes[0], "from sheet “Edges” with the vertices of sheet “Nodes”");
    assert_eq!(records(Ok(loaded)), "1>2:2.5 2>3:4 1>3:9");

    let (people, ties) = ("A1=who B1=age A2=a;b B2=#30 A3=#7 B3=#41", "C3=from D3=to E3=met C4=a;b D4=#7 E4=@43831");
    let loaded = load("", workbook(&[("One", people), ("Blank", ""), ("Two", ties)])).unwrap();
    assert_eq!(data(&loaded.graph), "{'age': 41} {'age': 30} | {'met': '2020-01-01'}");
    assert_eq!(loaded.reading.unwrap().doubts, []);
    assert_eq!(records(load("", workbook(&[("M", "C2=a D2=b B3=a D3=#1.125 B4=b")]))), "a>b:1.125");
}

#[test]
fn a_sheet_that_is_left_out_is_named() {
    let book =
        workbook(&[("2019", "A1=from B1=to A2=a B2=b"), ("Last year", "A1=from B1=to C1=weight A3=b B3=a C3=x")]);
    let doubt = &load("g.xlsx", &book).unwrap().reading.unwrap().doubts[0];
    assert_says(
        doubt,
        "sheet “Last year” was left out\n  To take the edges from sheet “Last year”, add --sheet 'Last year'",
    );
    let sheet = |name: &str| records(load_with("g.xlsx", &book, |o| o.sheet = Some(name.into())));
    assert_says(sheet("last year"), "g.xlsx, sheet “Last year”:3: the weight `x` is not a number");
    assert_says(sheet("2018"), "there is no sheet called `2018`");
}

#[test]
fn a_far_cell_takes_no_room_for_those_before_it() {
    let book = workbook(&[("S", "A1=a B1=b XFD1048576=x")]);
    assert_says(records(load("", book)), ":1048576: an edge needs a source and a target");
}

#[test]
fn an_archive_holds_edges_and_vertices_in_any_order() {
    for files in [
        [("b.csv", "from,to\na,b\n"), ("a.csv", "code,kind,n\na,x,1\nb,y,2\nc,z,3\n")],
        [("g/graph.v", "a\nb\nc\n"), ("g/graph.e", "a b\n")],
    ] {
        let loaded = load("g.tar.gz", gzipped(&archive(&files))).unwrap();
        assert_eq!((&*vertices(&loaded.graph), &*records(Ok(loaded))), ("a b c", "a>b"));
    }
    let parts =
        archive(&[("out/part-1", "3 4\n"), ("out/_SUCCESS", "{}"), ("out/.part-0.crc", "\0"), ("out/part-0", "1 2")]);
    assert_eq!(records(load("", &parts)), "1>2 3>4");
    assert_says(records(load("", &parts[..514])), "the tar archive is damaged or cut short");
}

#[test]
fn parts_are_one_table_and_an_error_names_its_part() {
    let read = |parts: &[&[u8]]| {
        let files: Vec<File<'_>> =
            ["p0", "p1", "p2"].into_iter().zip(parts).map(|(name, bytes)| File { name, bytes }).collect();
        records(read_parts(&files, None, &ReadOptions::default(), &mut |_| {}))
    };
    assert_eq!(read(&[b"", b"u,v,km\r\n1,2,5", &gzipped(b"\xef\xbb\xbfu,v,km\n3,4,6\n")]), "1>2:5 3>4:6");
    assert_says(read(&[b"1 2\n2 3", b"", b"3 4\n5\n"]), "p2:2: an edge needs");
    assert_says(read(&[b"1 2 1\n2 3 x\n", b"3 4 1\n"]), "p0:2: the weight `x`");
    assert_says(read(&[b"PAR1\x15\x04"]), "p0: this file is Parquet");
}

#[test]
fn an_encoding_is_named_and_never_guessed() {
    let read = |bytes: &[u8], label: &str| records(load_with("g", bytes, |o| o.encoding = Some(label.into())));
    assert_says(
        records(load("g", b"a b\nZo\xeb b\n")),
        "g:2: the file is not UTF-8 text\n  To read it in another encoding",
    );
    assert_eq!([read(b"Zo\xeb b\n", "latin1"), read(b"\x93\x8c\x8b\x9e b\n", "Shift_JIS")], ["Zoë>b", "東京>b"]);
    assert_eq!(read(&gzipped(b"\xcc\xe8\xf0 b\n"), "windows-1251"), "Мир>b");
    assert_says(read(b"a b\n\x93 b\n", "sjis"), "g:2: the file is not sjis text");
    assert_says(read(b"a b\n", "klingon"), "there is no encoding called `klingon`");
    for (label, _) in superstep_formats::ENCODINGS {
        assert_eq!(read(if label == "utf-16le" { b"a\0 \0b\0" } else { b"a b" }, label), "a>b");
    }
}

#[test]
fn a_damaged_container_gives_a_graph_or_an_error() {
    let (mut random, mut outcomes) = (Random::new(test_seed(11)), [0, 0]);
    let whole = [PARISH.to_vec(), archive(&[("edges", "a,b\n"), ("nodes", "id,k\na,1\nb,2\n")])];
    for round in 0..300 {
        let mut bytes = whole[round % 2].clone();
        let at = random.below(bytes.len());
        if round % 5 == 0 {
            bytes.truncate(at)
        } else {
            bytes[at] = random.bits() as u8
        }
        outcomes[usize::from(load("", &bytes).is_ok())] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 20), "{outcomes:?}");
}
