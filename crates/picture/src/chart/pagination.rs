//! Breaks text into lines, and a column of blocks into pages.

use crate::captions::text_width;
use crate::sheet::Sheet;

/// A strip as wide as the text, which no page break divides.
pub struct Block {
    pub sheet: Sheet,
    /// Whether it must be on one page with the next.
    pub is_tied: bool,
}

pub fn height_of<'b>(blocks: impl IntoIterator<Item = &'b Block>) -> f64 {
    blocks.into_iter().map(|block| block.sheet.size().y).sum()
}

/// The page of each block, and how far down its text area the block starts.
pub fn paginate(blocks: &[&Block], room: f64) -> Vec<(usize, f64)> {
    let (mut places, mut page, mut y) = (Vec::new(), 0, 0.0);
    for run in blocks.chunk_by(|first, _| first.is_tied) {
        let whole = height_of(run.iter().copied());
        let is_blank = run.iter().all(|block| block.sheet.marks().is_empty());
        for (index, block) in run.iter().enumerate() {
            let height = block.sheet.size().y;
            let needed = if index == 0 && whole <= room { whole } else { height };
            if y + needed > room && !is_blank {
                (page, y) = (page + 1, 0.0);
            }
            places.push((page, y));
            y += height;
        }
    }
    places
}

/// Whether a break between two words would part a formula, or a number from its unit.
fn belong_together(first: &str, second: &str) -> bool {
    let is_operator = |word| ["+", "−", "-", "=", "×", "/", "≈", "<", ">"].contains(&word);
    is_operator(first) || is_operator(second) || first.ends_with(|end: char| end.is_ascii_digit())
}

/// The lines of a text that is broken at spaces, and within anything that is too long for a line.
pub fn wrapped(text: &str, size: f64, width: f64) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in text.lines() {
        let (mut line, words) = (String::new(), Vec::from_iter(paragraph.split_ascii_whitespace()));
        for phrase in words.chunk_by(|a, b| belong_together(a, b)).map(|words| words.join(" ")) {
            let pieces = match text_width(&phrase, size) > width {
                true => phrase.split(' ').collect(),
                false => vec![phrase.as_str()],
            };
            for piece in pieces {
                if !line.is_empty() && text_width(&format!("{line} {piece}"), size) > width {
                    lines.push(std::mem::take(&mut line));
                }
                line.extend((!line.is_empty()).then_some(' '));
                for letter in piece.chars() {
                    if text_width(&line, size) > width - size && !line.contains(' ') {
                        lines.push(std::mem::take(&mut line));
                    }
                    line.push(letter);
                }
            }
        }
        lines.push(line);
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_line_ends_within_a_formula_or_before_a_unit() {
        for width in (110..300).step_by(7) {
            let lines = wrapped("at 10 m/s the factor is (1 + β) as before", 10.0, width.into());
            for phrase in ["10 m/s", "(1 + β)"] {
                assert!(lines.iter().any(|line| line.contains(phrase)), "{lines:?}");
            }
            assert!(lines.iter().all(|line| text_width(line, 10.0) <= width.into()));
        }
    }
}
