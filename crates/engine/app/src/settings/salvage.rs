//! Reads the valid parts of a file that has mistakes, so that one bad value does not lose the rest.

use onigokko_document::Error;

/// A file with more mistakes than this is treated as wholly damaged.
const MAX_MISTAKES: usize = 20;

pub struct Salvaged<T> {
    pub value: T,
    /// The file's text, with each bad line commented out.
    pub text: String,
    /// The errors, in the order in which they were found.
    pub mistakes: Vec<Error>,
}

/// Comments out one bad line after another until `text` parses. Returns `None` if nothing valid is
/// left, if there are too many mistakes, or if an error has no line that can be removed.
pub fn salvage<T>(text: &str, parse: impl Fn(&str) -> Result<T, Error>) -> Option<Salvaged<T>> {
    let mut lines = Vec::from_iter(text.split_inclusive('\n').map(str::to_owned));
    let mut mistakes = Vec::new();
    while mistakes.len() <= MAX_MISTAKES {
        let text = lines.concat();
        match parse(&text) {
            Ok(value) => {
                // A file in which every line had to be commented out counts as wholly damaged.
                let keeps_anything =
                    mistakes.is_empty() || lines.iter().any(|line| has_content(line));
                return keeps_anything.then_some(Salvaged { value, text, mistakes });
            }
            Err(mistake) => {
                let line_index = mistake.line()? - 1;
                comment_out(&mut lines, line_index)?;
                mistakes.push(mistake);
            }
        }
    }
    None
}

/// Comments out the line at index `first`. For a table header this includes the table's keys, which
/// would otherwise join the table above. Returns `None` if that line has no content.
fn comment_out(lines: &mut [String], first: usize) -> Option<()> {
    let is_table_header = |line: &String| line.trim_start().starts_with('[');
    let bad_line = lines.get(first).filter(|line| has_content(line))?;
    let mut count = 1;
    if is_table_header(bad_line) {
        count += lines[first + 1..].iter().take_while(|line| !is_table_header(line)).count();
    }
    for line in lines[first..first + count].iter_mut().filter(|line| has_content(line)) {
        line.insert_str(0, "# ");
    }
    Some(())
}

/// Whether a line is neither blank nor a comment.
fn has_content(line: &str) -> bool {
    line.trim_start().chars().next().is_some_and(|first| first != '#')
}
