//! Takes out the links of a page that lead to files which a package lacks.

/// `text` with each such link reduced to its words. `page` and `present` are paths from the top of
/// the repository.
pub fn without_dead_links(text: &str, page: &str, present: &[String]) -> String {
    let mut kept = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once("](")
        && let Some((link, after)) = after.split_once(')')
    {
        let file = link.split('#').next().unwrap_or_default();
        let is_live =
            file.is_empty() || link.contains("://") || present.contains(&resolve(page, file));
        match before.rsplit_once('[') {
            Some((earlier, words)) if !is_live => kept.extend([earlier, words]),
            _ => kept.extend([before, "](", link, ")"]),
        }
        rest = after;
    }
    kept + rest
}

fn resolve(page: &str, file: &str) -> String {
    let mut names: Vec<&str> = page.split('/').collect();
    names.pop();
    for name in file.split('/') {
        if name == ".." {
            names.pop();
        } else {
            names.push(name);
        }
    }
    names.join("/")
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_links_to_missing_files_are_removed() {
        let text = "[a](b.md#c), [`d`](../src/d.rs), [e](https://e.example), [f](#f) and [g](../README.md)";
        let present = ["README.md", "docs/b.md"].map(String::from);
        assert_eq!(
            super::without_dead_links(text, "docs/a.md", &present),
            text.replace("[`d`](../src/d.rs)", "`d`")
        );
    }
}
