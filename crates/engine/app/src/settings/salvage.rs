//! Reads what is good in a file that has mistakes, so that one bad value costs no other.

use onigokko_document::Error;

/// A file with more mistakes than this is taken to be damaged as a whole.
const MOST_MISTAKES: usize = 20;

pub struct Salvaged<T> {
    pub value: T,
    /// The file's text, in which each bad line has become a comment.
    pub text: String,
    /// In the order in which they were found.
    pub mistakes: Vec<Error>,
}

/// `None` if nothing good is left, or a mistake is on no line that can be left out.
pub fn salvage<T>(text: &str, parse: impl Fn(&str) -> Result<T, Error>) -> Option<Salvaged<T>> {
    let mut lines = Vec::from_iter(text.split_inclusive('\n').map(str::to_owned));
    let mut mistakes = Vec::new();
    while mistakes.len() <= MOST_MISTAKES {
        let text = lines.concat();
        match parse(&text) {
            Ok(value) => {
                let keeps_anything = mistakes.is_empty() || lines.iter().any(|line| is_live(line));
                return keeps_anything.then_some(Salvaged { value, text, mistakes });
            }
            Err(mistake) => {
                comment_out(&mut lines, mistake.line()? - 1)?;
                mistakes.push(mistake);
            }
        }
    }
    None
}

/// A table's heading takes its keys with it, which would otherwise join the table above.
fn comment_out(lines: &mut [String], first: usize) -> Option<()> {
    let is_a_heading = |line: &String| line.trim_start().starts_with('[');
    let bad_line = lines.get(first).filter(|line| is_live(line))?;
    let mut count = 1;
    if is_a_heading(bad_line) {
        count += lines[first + 1..].iter().take_while(|line| !is_a_heading(line)).count();
    }
    for line in lines[first..first + count].iter_mut().filter(|line| is_live(line)) {
        line.insert_str(0, "# ");
    }
    Some(())
}

/// Neither blank nor a comment.
fn is_live(line: &str) -> bool {
    line.trim_start().chars().next().is_some_and(|first| first != '#')
}
