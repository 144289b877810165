//! Reads the cells of a Jupyter notebook.

use std::ops::Range;

use serde::Deserialize;
use serde_json::value::RawValue;

/// A notebook's text with all but the cells' sources blanked out, and the lines of each source.
pub fn sources(json: &str) -> Option<(String, Vec<Range<usize>>)> {
    #[derive(Deserialize)]
    struct Notebook<'a> {
        #[serde(borrow)]
        cells: Vec<Cell<'a>>,
    }
    #[derive(Deserialize)]
    struct Cell<'a> {
        #[serde(borrow)]
        source: &'a RawValue,
    }

    let mut text = String::new();
    let mut cells = Vec::new();
    let mut offset = 0;
    let mut line = 0;
    for cell in serde_json::from_str::<Notebook>(json).ok()?.cells {
        let source = cell.source.get();
        let pieces = serde_json::from_str(source).unwrap_or_else(|_| vec![cell.source]);
        let mut first = None;
        for piece in pieces {
            let start = piece.get().as_ptr().addr() - json.as_ptr().addr();
            let skipped = json[offset..start].matches('\n').count();
            text.push_str(&if skipped > 0 { "\n".repeat(skipped) } else { " ".into() });
            text.push_str(&serde_json::from_str::<String>(piece.get()).ok()?.replace('\n', " "));
            offset = start;
            line += skipped;
            first.get_or_insert(line);
        }
        cells.extend(first.map(|first| first..line + 1));
    }
    Some((text, cells))
}
