//! XML as a stream of tags. No DTD is read, so no entity that a file declares is ever expanded.

use std::borrow::Cow;
use std::fs::File;
use std::io::BufReader;

use quick_xml::encoding::DecodingReader;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::domain::{Error, Job, Result};

const MAX_TEXT_BYTES: usize = 32 << 10;
const MAX_DEPTH: usize = 256;

type Text = DecodingReader<BufReader<File>>;

pub struct Xml {
    reader: Reader<Text>,
    buffer: Vec<u8>,
    depth: usize,
    job: Job,
}

pub enum Step {
    Open(Tag),
    Close,
}

pub struct Tag(BytesStart<'static>);

impl Tag {
    pub fn name(&self) -> &str {
        self.0.local_name().into_inner()
    }

    pub fn attribute(&self, name: &str) -> Option<Cow<'_, str>> {
        let found = self
            .0
            .attributes()
            .with_checks(false)
            .flatten()
            .find(|attribute| attribute.key.0 == name)?;
        Some(
            found
                .normalized_value(XmlVersion::Implicit1_0)
                .unwrap_or(found.value),
        )
    }

    pub fn text(&self, name: &str) -> Cow<'_, str> {
        self.attribute(name).unwrap_or_default()
    }
}

impl Xml {
    pub fn new(text: Text, job: &Job) -> Self {
        let mut reader = Reader::from_reader(text);
        reader.config_mut().expand_empty_elements = true;
        Self {
            reader,
            buffer: Vec::new(),
            depth: 0,
            job: job.clone(),
        }
    }

    pub fn root(&mut self) -> Result<Tag> {
        match self.step(None)? {
            Some(Step::Open(tag)) => Ok(tag),
            _ => Err(Error::input("has no XML element")),
        }
    }

    /// `None` at the end of the file.
    pub fn next(&mut self) -> Result<Option<Step>> {
        self.step(None)
    }

    /// The next element inside the one just opened; `None` once that closes. Each must be read to its end.
    pub fn child(&mut self) -> Result<Option<Tag>> {
        Ok(match self.next()? {
            Some(Step::Open(tag)) => Some(tag),
            _ => None,
        })
    }

    /// Reads to the end of the element just opened, and gives the start of its text.
    pub fn content(&mut self) -> Result<String> {
        let (mut text, depth) = (String::new(), self.depth);
        while self.depth >= depth && self.step(Some(&mut text))?.is_some() {}
        Ok(text.trim().to_owned())
    }

    pub fn skip(&mut self) -> Result<()> {
        let depth = self.depth;
        while self.depth >= depth && self.next()?.is_some() {}
        Ok(())
    }

    pub fn error(&self, what: impl std::fmt::Display) -> Error {
        Error::input(format!(
            "is damaged near byte {}: {what}",
            self.reader.buffer_position()
        ))
    }

    fn step(&mut self, mut text: Option<&mut String>) -> Result<Option<Step>> {
        self.job.check_cancelled()?;
        loop {
            self.buffer.clear();
            let at_start = self.reader.buffer_position() == 0;
            let piece = match self.reader.read_event_into(&mut self.buffer) {
                Ok(Event::Start(_)) if self.depth == MAX_DEPTH => {
                    return Err(Error::input(format!(
                        "nests deeper than the limit of {MAX_DEPTH} elements"
                    )));
                }
                Ok(Event::Start(tag)) => {
                    self.depth += 1;
                    return Ok(Some(Step::Open(Tag(tag.into_owned()))));
                }
                Ok(Event::End(_)) => {
                    self.depth -= 1;
                    return Ok(Some(Step::Close));
                }
                Ok(Event::Eof) if self.depth == 0 => return Ok(None),
                Ok(Event::Eof) => {
                    return Err(Error::input("is cut short: its last element is not closed"));
                }
                Ok(Event::Decl(declaration)) if at_start => {
                    // A declaration read as UTF-8 cannot be true if it says UTF-16, and a byte order mark outranks it.
                    let source = self.reader.get_mut();
                    if let Some(encoding) = declaration
                        .encoder()
                        .filter(|_| source.encoding() == encoding_rs::UTF_8)
                    {
                        source.set_encoding(encoding.output_encoding());
                    }
                    continue;
                }
                Err(error) => return Err(self.error(error)),
                _ if text.is_none() => continue,
                Ok(Event::Text(piece)) => piece.xml10_content(),
                Ok(Event::CData(piece)) => piece.xml10_content(),
                Ok(Event::GeneralRef(name)) => {
                    match (name.resolve_char_ref(), resolve_predefined_entity(&name)) {
                        (Ok(Some(character)), _) => character.to_string().into(),
                        (_, Some(known)) => known.into(),
                        _ => format!("&{};", &*name).into(),
                    }
                }
                Ok(_) => continue,
            };
            if let Some(text) = &mut text {
                text.push_str(
                    &piece[..piece.floor_char_boundary(MAX_TEXT_BYTES.saturating_sub(text.len()))],
                );
            }
        }
    }
}
