//! A recursive-descent XML reader for GraphML and GEXF. A DTD is skipped, and none of its entities is expanded.

use foldhash::HashMap;
use quick_xml::escape::{EscapeError, resolve_xml_entity};
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use superstep_base::{Error, Result, abridged};
use superstep_graph::Limit;

use super::attributes::{Attribute, AttributeType};
use super::collector::located;

pub struct XmlReader<'a> {
    text: &'a str,
    reader: Reader<&'a [u8]>,
    depth: u64,
}

/// A start tag. Its name has no prefix.
pub struct XmlElement {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub at: usize,
}

impl XmlElement {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| &**value)
    }

    pub fn need(&self, name: &str) -> Result<&str> {
        self.get(name).ok_or_else(|| Error::input(format!("this <{}> has no `{name}`", self.name)))
    }

    /// Its XML attributes as data, less those that are the format's own.
    pub fn data(&self, own: &[&str]) -> impl Iterator<Item = Attribute<'static>> {
        let others = self.attributes.iter().filter(|(key, _)| !own.iter().any(|own| own.eq_ignore_ascii_case(key)));
        others.map(|(key, value)| Attribute::new(key.clone(), value.clone(), AttributeType::Untyped))
    }
}

/// The attributes that a file declares for its vertices, or for its edges.
#[derive(Default)]
pub struct DeclaredAttributes {
    by_id: HashMap<String, (String, AttributeType)>,
    pub defaults: Vec<Attribute<'static>>,
}

impl DeclaredAttributes {
    pub fn add(&mut self, id: &str, name: &str, kind: AttributeType, default: Option<String>) {
        self.by_id.insert(id.to_owned(), (name.to_owned(), kind));
        if let Some(default) = default.filter(|text| !text.trim().is_empty()) {
            self.defaults.push(self.datum(id, default));
        }
    }

    /// An id that was never declared serves as the name.
    pub fn datum(&self, id: &str, text: String) -> Attribute<'static> {
        let (name, kind) = self.by_id.get(id).map_or((id, AttributeType::Untyped), |(name, kind)| (name, *kind));
        Attribute::new(name.to_owned(), text, kind)
    }
}

pub fn root_name(text: &str) -> Result<String> {
    Ok(XmlReader::new(text).child()?.map(|root| root.name).unwrap_or_default())
}

impl<'a> XmlReader<'a> {
    fn new(text: &'a str) -> Self {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        Self { text, reader, depth: 0 }
    }

    /// Hands each child of the root to `visit`, which must read it to its end.
    pub fn read(text: &'a str, root: &str, visit: impl FnMut(&mut Self, &XmlElement) -> Result<()>) -> Result<()> {
        let mut xml = Self::new(text);
        if xml.child()?.is_none_or(|element| element.name != root) {
            return Err(Error::input(format!("the file does not start with <{root}>")).on_line(1));
        }
        xml.children(visit)?;
        let more =
            |element: XmlElement| located(Error::input(format!("the file goes on after </{root}>")), text, element.at);
        xml.child()?.map(more).map_or(Ok(()), Err)
    }

    /// Hands each child of the open element to `visit`, which must read it to its end. An error gets its line.
    pub fn children(&mut self, mut visit: impl FnMut(&mut Self, &XmlElement) -> Result<()>) -> Result<()> {
        while let Some(element) = self.child()? {
            visit(self, &element).map_err(|error| located(error, self.text, element.at))?;
        }
        Ok(())
    }

    pub fn skip(&mut self) -> Result<()> {
        self.children(|xml, _| xml.skip())
    }

    /// The open element's own text. Its children go to `visit`.
    pub fn content(&mut self, mut visit: impl FnMut(&mut Self, &XmlElement) -> Result<()>) -> Result<String> {
        let mut text = String::new();
        while let Some(element) = self.next(Some(&mut text))? {
            visit(self, &element)?;
        }
        Ok(text)
    }

    pub fn text(&mut self) -> Result<String> {
        self.content(|xml, _| xml.skip())
    }

    /// The text of the open element's child `<default>`.
    pub fn default(&mut self) -> Result<Option<String>> {
        let mut default = None;
        self.children(|xml, child| match &*child.name {
            "default" => xml.text().map(|text| default = Some(text)),
            _ => xml.skip(),
        })?;
        Ok(default)
    }

    fn child(&mut self) -> Result<Option<XmlElement>> {
        self.next(None)
    }

    /// The next start tag, or `None` at the end of the open element.
    fn next(&mut self, mut text: Option<&mut String>) -> Result<Option<XmlElement>> {
        loop {
            let (whole, at) = (self.text, self.reader.buffer_position() as usize);
            let here = |error| located(error, whole, at);
            match (self.reader.read_event().map_err(|error| here(malformed(error)))?, &mut text) {
                (Event::Start(tag), _) => {
                    self.depth += 1;
                    return Limit::NESTING.check(self.depth).and_then(|()| element(&tag, at)).map(Some).map_err(here);
                }
                (Event::End(_), _) => {
                    self.depth = self.depth.saturating_sub(1);
                    return Ok(None);
                }
                (Event::Eof, _) if self.depth == 0 => return Ok(None),
                (Event::Eof, _) => return Err(here(Error::input("the XML is cut short: an element is never closed"))),
                (Event::Text(part), Some(text)) => text.push_str(&part.xml10_content()),
                (Event::CData(part), Some(text)) => text.push_str(&part.xml10_content()),
                (Event::GeneralRef(entity), Some(text)) => text.push_str(&resolved(&entity).map_err(here)?),
                // An entity between elements could expand to whole vertices, so it is checked too.
                (Event::GeneralRef(entity), None) => _ = resolved(&entity).map_err(here)?,
                _ => {}
            }
        }
    }
}

fn element(tag: &BytesStart<'_>, at: usize) -> Result<XmlElement> {
    let attributes = tag.attributes().map(|attribute| {
        let attribute = attribute?;
        let value = attribute.normalized_value(XmlVersion::Implicit1_0)?;
        Ok((attribute.key.into_inner().to_owned(), value.into_owned()))
    });
    let attributes = attributes.collect::<Result<_, quick_xml::Error>>().map_err(malformed)?;
    Ok(XmlElement { name: tag.local_name().into_inner().to_owned(), attributes, at })
}

fn resolved(entity: &BytesRef<'_>) -> Result<String> {
    let character = entity.resolve_char_ref().map_err(malformed)?.map(String::from);
    character.or_else(|| resolve_xml_entity(entity).map(str::to_owned)).ok_or_else(|| not_expanded(entity))
}

fn not_expanded(entity: &str) -> Error {
    Error::input(format!("`&{};` is not one of XML's own entities, and none is taken from a DTD", abridged(entity, 40)))
}

fn malformed(error: quick_xml::Error) -> Error {
    match error {
        quick_xml::Error::Escape(EscapeError::UnrecognizedEntity(_, entity)) => not_expanded(&entity),
        _ => Error::input(format!("the XML is malformed: {}", abridged(&error.to_string(), 160))),
    }
}
