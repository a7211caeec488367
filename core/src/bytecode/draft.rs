//! Bytes on their way out. Table entries are numbered by how often they are used, which is known
//! only at the end, so a draft has holes for their indices.

use super::format::{PADDING, section};
use std::borrow::Cow;
use std::fmt;
use std::io::{self, BufWriter, Write};
use std::ops::Range;

#[inline]
pub(super) fn push_varint(out: &mut Vec<u8>, value: u64) {
    if value < 1 << 7 {
        out.push((value as u8) << 1 | 1);
    } else if value < 1 << 56 {
        let len = value.ilog2() as usize / 7 + 1;
        let end = out.len() + len;
        out.extend_from_slice(&prefixed(value, len));
        out.truncate(end);
    } else {
        out.push(0);
        out.extend_from_slice(&value.to_le_bytes());
    }
}

/// A varint of `len` bytes, and then zeros.
#[inline]
pub(super) fn prefixed(value: u64, len: usize) -> [u8; 8] {
    ((value << 1 | 1) << (len - 1)).to_le_bytes()
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Table {
    OpNames,
    Properties,
    Attrs,
    Types,
}

/// What goes at a place in a draft. Entries are named by the order in which they were met.
#[derive(Clone, Copy)]
pub(super) enum Hole {
    Index(Table, u32),
    /// An index with a flag in its lowest bit.
    Flagged(Table, u32, bool),
    Blob(u32),
    /// The length of what lies before the matching [`Hole::SectionEnd`].
    SectionLength,
    SectionEnd,
}

#[derive(Default)]
pub(super) struct Draft {
    pub(super) bytes: Vec<u8>,
    /// With their offsets, in order.
    pub(super) holes: Vec<(usize, Hole)>,
}

/// A part of a draft.
#[derive(Clone, Default)]
pub(super) struct Span {
    pub(super) bytes: Range<usize>,
    pub(super) holes: Range<usize>,
}

impl Draft {
    #[inline]
    pub(super) fn hole(&mut self, hole: Hole) {
        self.holes.push((self.bytes.len(), hole));
    }

    /// An empty span at the end.
    #[inline]
    pub(super) fn start(&self) -> Span {
        let (bytes, holes) = (self.bytes.len(), self.holes.len());
        Span { bytes: bytes..bytes, holes: holes..holes }
    }

    #[inline]
    pub(super) fn since(&self, start: &Span) -> Span {
        Span {
            bytes: start.bytes.start..self.bytes.len(),
            holes: start.holes.start..self.holes.len(),
        }
    }

    pub(super) fn rewind(&mut self, start: &Span) {
        self.bytes.truncate(start.bytes.start);
        self.holes.truncate(start.holes.start);
    }
}

/// A finished file. It borrows its blobs from the context, so writing it copies them once.
#[derive(Default)]
#[must_use]
pub struct Bytecode<'c> {
    pieces: Vec<Cow<'c, [u8]>>,
    pieces_len: usize,
    /// What follows the pieces.
    pub(super) tail: Vec<u8>,
}

impl<'c> Bytecode<'c> {
    /// The number of bytes.
    #[inline]
    pub fn size(&self) -> usize {
        self.pieces_len + self.tail.len()
    }

    /// Writes the file. The sink needs no buffer of its own.
    pub fn write_to(&self, sink: impl Write) -> io::Result<()> {
        let mut sink = BufWriter::with_capacity(64 << 10, sink);
        self.slices().try_for_each(|slice| sink.write_all(slice))?;
        sink.flush()
    }

    /// The file in one piece.
    pub fn to_vec(&self) -> Vec<u8> {
        self.slices().collect::<Vec<_>>().concat()
    }

    fn slices(&self) -> impl Iterator<Item = &[u8]> {
        self.pieces.iter().map(|piece| &**piece).chain([&*self.tail])
    }

    #[inline]
    pub(super) fn varint(&mut self, value: u64) {
        push_varint(&mut self.tail, value);
    }

    #[inline]
    pub(super) fn count(&mut self, count: usize) {
        self.varint(count as u64);
    }

    pub(super) fn blob(&mut self, blob: impl Into<Cow<'c, [u8]>>) {
        for piece in [std::mem::take(&mut self.tail).into(), blob.into()] {
            self.pieces_len += piece.len();
            self.pieces.push(piece);
        }
    }

    pub(super) fn align(&mut self, alignment: usize) {
        let padding = self.size().next_multiple_of(alignment) - self.size();
        self.tail.resize(self.tail.len() + padding, PADDING);
    }

    pub(super) fn section(&mut self, id: u8, contents: Self) {
        self.aligned_section(id, contents, 1);
    }

    pub(super) fn aligned_section(&mut self, id: u8, contents: Self, alignment: usize) {
        self.tail.push(if alignment > 1 { id | section::IS_ALIGNED } else { id });
        self.count(contents.size());
        if alignment > 1 {
            self.count(alignment);
            self.align(alignment);
        }
        contents.pieces.into_iter().for_each(|piece| self.blob(piece));
        self.blob(contents.tail);
    }
}

impl fmt::Debug for Bytecode<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bytecode").field("size", &self.size()).finish_non_exhaustive()
    }
}
