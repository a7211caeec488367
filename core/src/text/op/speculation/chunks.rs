//! Cuts a file into runs of whole ops, going by how its lines start and end.
//!
//! This is a guess: a wrong one costs time, and never changes what is read.

/// An op of more lines is not a part of one chunk, but is cut into chunks itself.
const MAX_NESTED_LINES: usize = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Chunk {
    /// Where its first op or label starts.
    pub(super) start: usize,
    /// Where the token after it starts.
    pub(super) end: usize,
    /// How many braces are open around it.
    pub(super) level: isize,
}

impl Chunk {
    pub(super) fn len(self) -> usize {
        self.end - self.start
    }
}

/// Whether a line, without its indentation, looks like the start of an op or a block.
fn starts_statement(line: &[u8]) -> bool {
    let is_in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
    let word = line.iter().take_while(is_in_word).count();
    matches!((word, line.get(word)), (0, Some(b'%' | b'"' | b'^')) | (1.., Some(b'.')))
}

/// The chunks from `offset` on. Each has about `size` bytes, unless its region ends sooner.
pub(super) fn split(text: &[u8], offset: usize, size: usize) -> Vec<Chunk> {
    let mut chunks = Vec::new();
    let mut finish = |chunk: Chunk| chunks.extend((chunk.len() > size / 8).then_some(chunk));
    // The open chunk ends, so far, before its last statement, which has this many nested lines.
    let (mut open, mut nested_lines) = (None::<Chunk>, 0);
    let (mut level, mut line_start) = (0, offset);
    for newline in memchr::memchr_iter(b'\n', &text[offset..]) {
        let line_end = offset + newline;
        let line = text[line_start..line_end].trim_ascii_start();
        let start = line_end - line.len();
        line_start = line_end + 1;
        level -= isize::from(line.starts_with(b"}"));
        let is_statement = starts_statement(line);
        if let Some(chunk) = &mut open {
            if level > chunk.level {
                nested_lines += 1;
            } else if is_statement || level < chunk.level {
                (chunk.end, nested_lines) = (start, 0);
            }
            if level < chunk.level || chunk.len() >= size || nested_lines > MAX_NESTED_LINES {
                finish(*chunk);
                open = None;
            }
        }
        if is_statement && open.is_none() {
            (open, nested_lines) = (Some(Chunk { start, end: start, level }), 0);
        }
        level += isize::from(line.trim_ascii_end().ends_with(b"{"));
    }
    open.into_iter().for_each(finish);
    chunks
}
