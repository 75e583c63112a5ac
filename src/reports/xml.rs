//! Reads XML as a stream of tags. No DTD is read, so no entity that a file declares is expanded.

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::File;
use std::io::BufReader;

use quick_xml::encoding::DecodingReader;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::attributes::Attribute;
use quick_xml::events::{BytesDecl, BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::xml_text::read_up_to_tag;
use crate::domain::{Error, Job, Result};

/// Only this much of an element's text is kept.
const MAX_TEXT_BYTES: usize = 32 << 10;
const MAX_DEPTH: usize = 256;

type DecodedFile = DecodingReader<BufReader<File>>;

/// A position in an XML file, which only moves forward.
pub(super) struct XmlReader {
    reader: Reader<DecodedFile>,
    buffer: Vec<u8>,
    /// How many elements are open.
    depth: usize,
    job: Job,
}

/// The start or the end of an element. An empty element has both.
pub(super) enum Tag {
    Open(Element),
    Close,
}

/// The name and the attributes of an element.
pub(super) struct Element(BytesStart<'static>);

impl Element {
    /// The name without its namespace.
    pub fn name(&self) -> &str {
        self.0.local_name().into_inner()
    }

    pub fn attribute(&self, name: &str) -> Option<Cow<'_, str>> {
        let mut attributes = self.0.attributes();
        let attribute = attributes
            .with_checks(false)
            .flatten()
            .find(|attribute| attribute.key.0 == name)?;
        Some(value_of(attribute))
    }

    /// Reads several attributes in one pass, for the elements of which a report has millions.
    pub fn attributes_or_empty<const N: usize>(&self, names: [&str; N]) -> [Cow<'_, str>; N] {
        let mut values = [const { Cow::Borrowed("") }; N];
        for attribute in self.0.attributes().with_checks(false).flatten() {
            if let Some(index) = names.iter().position(|name| *name == attribute.key.0) {
                values[index] = value_of(attribute);
            }
        }
        values
    }

    pub fn attribute_or_empty(&self, name: &str) -> Cow<'_, str> {
        self.attribute(name).unwrap_or_default()
    }

    pub fn has_attribute(&self, name: &str) -> bool {
        self.attribute(name).is_some()
    }
}

fn value_of(attribute: Attribute<'_>) -> Cow<'_, str> {
    let normalized = attribute.normalized_value(XmlVersion::Implicit1_0);
    normalized.unwrap_or(attribute.value)
}

impl XmlReader {
    pub fn new(file: DecodedFile, job: &Job) -> Self {
        let mut reader = Reader::from_reader(file);
        reader.config_mut().expand_empty_elements = true;
        Self {
            reader,
            buffer: Vec::new(),
            depth: 0,
            job: job.clone(),
        }
    }

    /// Opens the file's first element.
    pub fn root(&mut self) -> Result<Element> {
        self.next_child()?
            .ok_or_else(|| Error::input("has no XML element"))
    }

    /// The next tag at any depth, or `None` at the end of the file.
    pub fn next_tag(&mut self) -> Result<Option<Tag>> {
        self.read_to_next_tag(None)
    }

    /// Opens the next element inside the current one, or returns `None` once that closes. The
    /// caller must read each child to its end.
    pub fn next_child(&mut self) -> Result<Option<Element>> {
        match self.next_tag()? {
            Some(Tag::Open(element)) => Ok(Some(element)),
            Some(Tag::Close) | None => Ok(None),
        }
    }

    /// Reads to the end of the current element, and returns the start of its text.
    pub fn read_element_text(&mut self) -> Result<String> {
        let mut text = String::new();
        let depth = self.depth;
        while self.depth >= depth && self.read_to_next_tag(Some(&mut text))?.is_some() {}
        Ok(text.trim().to_owned())
    }

    /// Reads to the end of the current element.
    pub fn skip_element(&mut self) -> Result<()> {
        let depth = self.depth;
        while self.depth >= depth && self.next_tag()?.is_some() {}
        Ok(())
    }

    /// An error about the current position.
    pub fn damaged(&self, problem: impl Display) -> Error {
        let position = self.reader.buffer_position();
        Error::input(format!("is damaged near byte {position}: {problem}"))
    }

    /// Reads the text that follows a tag, and appends its start to `text`, if that is given.
    fn pass_text(&mut self, text: Option<&mut String>) -> Result<()> {
        let most_bytes = if text.is_some() { MAX_TEXT_BYTES } else { 0 };
        let start = read_up_to_tag(&mut self.reader.stream(), most_bytes)
            .map_err(|error| self.damaged(error))?;
        if let Some(text) = text {
            let start = String::from_utf8_lossy(&start);
            let mut reader = Reader::from_str(&start);
            reader.config_mut().allow_dangling_amp = true;
            while let Ok(event) = reader.read_event()
                && event != Event::Eof
            {
                append_text(&event, text);
            }
        }
        Ok(())
    }

    /// Appends the text on the way to `text`, if that is given.
    fn read_to_next_tag(&mut self, mut text: Option<&mut String>) -> Result<Option<Tag>> {
        self.job.check_cancelled()?;
        if self.depth > 0 {
            self.pass_text(text.as_deref_mut())?;
        }
        loop {
            self.buffer.clear();
            let is_at_start = self.reader.buffer_position() == 0;
            let event = match self.reader.read_event_into(&mut self.buffer) {
                Ok(event) => event,
                Err(error) => return Err(self.damaged(error)),
            };
            match event {
                Event::Start(_) if self.depth == MAX_DEPTH => {
                    let message = format!("nests deeper than the limit of {MAX_DEPTH} elements");
                    return Err(Error::input(message));
                }
                Event::Start(start) => {
                    self.depth += 1;
                    return Ok(Some(Tag::Open(Element(start.into_owned()))));
                }
                Event::End(_) => {
                    self.depth -= 1;
                    return Ok(Some(Tag::Close));
                }
                Event::Eof if self.depth == 0 => return Ok(None),
                Event::Eof => {
                    return Err(Error::input("is cut short: its last element is not closed"));
                }
                Event::Decl(declaration) if is_at_start => {
                    use_declared_encoding(&declaration, self.reader.get_mut());
                }
                other => {
                    if let Some(text) = &mut text {
                        append_text(&other, text);
                    }
                }
            }
        }
    }
}

fn use_declared_encoding(declaration: &BytesDecl, file: &mut DecodedFile) {
    // A byte order mark outranks the declaration.
    if file.encoding() != encoding_rs::UTF_8 {
        return;
    }
    if let Some(encoding) = declaration.encoder() {
        // A declaration that could be read as UTF-8 is wrong if it says UTF-16, and
        // `output_encoding` turns that into UTF-8.
        file.set_encoding(encoding.output_encoding());
    }
}

/// Appends the event's text, if it has any, as far as the limit allows.
fn append_text(event: &Event, text: &mut String) {
    let piece = match event {
        Event::Text(piece) => piece.xml10_content(),
        Event::CData(piece) => piece.xml10_content(),
        Event::GeneralRef(reference) => resolve_reference(reference),
        _ => return,
    };
    let room = MAX_TEXT_BYTES.saturating_sub(text.len());
    text.push_str(&piece[..piece.floor_char_boundary(room)]);
}

/// The text that a reference such as `&#10;` or `&amp;` stands for. An unknown one stays as it is.
fn resolve_reference(reference: &BytesRef) -> Cow<'static, str> {
    if let Ok(Some(character)) = reference.resolve_char_ref() {
        return character.to_string().into();
    }
    match resolve_predefined_entity(reference) {
        Some(text) => text.into(),
        None => format!("&{};", &**reference).into(),
    }
}
