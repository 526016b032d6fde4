//! Detects a file's format from its content, or from its name if the content does not decide it.

use superstep_base::{Error, Result};

use super::lines::lines;
use super::table;
use super::{cytoscape, dimacs, dot, gml, matrix_market, metis, xml};
use crate::{GraphFormat, ReadOptions};

/// The format that the name's ending stands for.
pub fn by_name(file_name: &str) -> Option<GraphFormat> {
    file_name.to_lowercase().trim_end_matches(".gz").rsplit_once('.')?.1.parse().ok()
}

pub fn format(text: &str, file_name: &str, options: &ReadOptions) -> Result<GraphFormat> {
    let (start, named) = (text.trim_start(), by_name(file_name));
    if start.starts_with('<') {
        let is_xml = ["<?xml", "<!", "<html"].iter().any(|mark| start.starts_with(mark));
        match xml::root_name(text) {
            Ok(root) if root == "graphml" => return Ok(GraphFormat::Graphml),
            Ok(root) if root == "gexf" => return Ok(GraphFormat::Gexf),
            Ok(root) if root.eq_ignore_ascii_case("html") => {
                let hint = "Download the raw file, and not the page that shows it.".to_owned();
                return Err(Error::input("this is a web page, not a graph").hint(hint));
            }
            Ok(root) if is_xml => return Err(Error::input(format!("this XML is <{root}>, not GraphML or GEXF"))),
            Err(error) if is_xml => return Err(error),
            _ => {}
        }
    }
    let first_line = lines(text).find(|line| !line.starts_with('%')).unwrap_or_default();
    let starts = |word: &str| first_line.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    Ok(match json(start) {
        Some(format) => format,
        None if matrix_market::banner(start).is_some() => GraphFormat::MatrixMarket,
        None if starts("*vertices") || starts("*network") => GraphFormat::Pajek,
        None if dimacs::starts(text) => GraphFormat::Dimacs,
        None if dot::starts(text) => GraphFormat::Dot,
        None if gml::starts(text) => GraphFormat::Gml,
        None => match named {
            Some(format) if !format.is_table() => format,
            None if metis::fits(text) => GraphFormat::Metis,
            _ => table::format(text, file_name, options),
        },
    })
}

fn json(start: &str) -> Option<GraphFormat> {
    let after = |open: char| start.strip_prefix(open).and_then(|rest| rest.trim_start().chars().next());
    match (after('{'), after('[')) {
        (Some('"' | '\'' | '}'), _) | (_, Some('{' | '[' | ']')) => {
            Some(if cytoscape::fits(&super::json::standard(start)) {
                GraphFormat::CytoscapeJson
            } else {
                GraphFormat::NodeLinkJson
            })
        }
        (_, Some('0'..='9' | '-' | '"')) if lines(start).next()?.ends_with(']') => Some(GraphFormat::GiraphJson),
        _ => None,
    }
}
