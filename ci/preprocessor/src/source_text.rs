//! One source file as the site shows it: where it is, and its text with links and with
//! places for captions to land on.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::Result;
use export::marker;
use html_escape::encode_text;
use records::{Course, normalise, sources};
use regex::Regex;

use crate::markup::{anchor, slashed};
use crate::snippet::language;

static INCLUDE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"^\s*#\s*include\s*(["<])([^">]+)"#).unwrap());

/// Where the book lists the headers that are not the course's own.
const OTHER_HEADERS: &str = "appendix/cuda-names.html#headers";

/// Where the site shows a file, or the part of it between two anchor comments.
pub struct Place {
    /// The name of a page under `source/`.
    pub page: String,
    pub id: String,
}

impl Place {
    pub fn of(file: &Path, part: Option<&str>) -> Self {
        let path = slashed(file);
        let page = match Vec::from_iter(path.split('/'))[..] {
            ["listings", _, name, _, ..] => name,
            ["kernels", name, _, ..] if name != "src" => name,
            ["ci", "peers", peer] if !peer.starts_with(sources::SHARED_MODULE) => {
                peer.strip_suffix(".cu").or(peer.strip_suffix(".py")).unwrap_or("ci")
            }
            ["exercises", _, "solution.cu"] => "solutions",
            [folder, _, ..] => folder,
            _ => "workspace",
        };
        let mut id =
            path.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-");
        id.extend(part.map(|part| format!("--{part}")));
        Self { page: page.to_owned(), id }
    }

    /// Its address from the root of the book.
    pub fn address(&self) -> String {
        format!("source/{}.html#{}", self.page, self.id)
    }
}

/// The course's file that `file` includes as `"name"`.
fn header(course: &Course, file: &Path, name: &str) -> Option<PathBuf> {
    let places = [Path::new("kernels").join(name), file.with_file_name(name)];
    places.iter().map(|path| normalise(path)).find(|path| course.contains(path))
}

/// The course's headers that `file` names.
pub fn includes(course: &Course, file: &Path) -> Result<Vec<PathBuf>> {
    if language(file) != "cpp" {
        return Ok(Vec::new());
    }
    let text = course.read(file)?;
    let names = text.lines().filter_map(|line| INCLUDE.captures(line));
    Ok(names.filter_map(|name| header(course, file, &name[2])).collect())
}

/// The `files`, and all that `next` leads to from them.
pub fn closure(
    files: impl IntoIterator<Item = PathBuf>,
    mut next: impl FnMut(&Path) -> Result<Vec<PathBuf>>,
) -> Result<BTreeSet<PathBuf>> {
    let (mut all, mut pending) = (BTreeSet::new(), Vec::from_iter(files));
    while let Some(file) = pending.pop() {
        if !all.contains(&file) {
            pending.extend(next(&file)?);
            all.insert(file);
        }
    }
    Ok(all)
}

/// `file` as HTML for a page under `source/`. Each anchored part is a box that the style
/// sheet lays over its lines, since parts may overlap and highlighting rewrites the text.
pub fn block(course: &Course, file: &Path) -> Result<String> {
    let (text, language) = (course.read(file)?, language(file));
    let (mut lines, mut open, mut parts) = (Vec::new(), BTreeMap::new(), String::new());
    for line in text.lines() {
        match marker(line) {
            Some((name, false)) => _ = open.insert(name, lines.len()),
            Some((name, true)) => {
                let Some(start) = open.remove(name) else { continue };
                parts += &format!(
                    "<span class=\"part\" id=\"{}\" style=\"--start:{start};--lines:{}\"></span>",
                    Place::of(file, Some(name)).id,
                    lines.len() - start
                );
            }
            None if language == "cpp" => lines.push(linked(course, file, line)),
            None => lines.push(encode_text(line).into_owned()),
        }
    }
    Ok(format!(
        "<pre class=\"source\">{parts}<code class=\"nohighlight\" \
         data-language=\"{language}\">{}</code></pre>",
        lines.join("\n")
    ))
}

/// A line of C++ as HTML, in which an included header's name is a link.
fn linked(course: &Course, file: &Path, line: &str) -> String {
    let Some(name) = INCLUDE.captures(line).and_then(|include| include.get(2)) else {
        return encode_text(line).into_owned();
    };
    let address = header(course, file, name.as_str())
        .map_or(OTHER_HEADERS.to_owned(), |own| Place::of(&own, None).address());
    format!(
        "{}{}{}",
        encode_text(&line[..name.start()]),
        anchor(&format!("../{address}"), name.as_str()),
        encode_text(&line[name.end()..])
    )
}
