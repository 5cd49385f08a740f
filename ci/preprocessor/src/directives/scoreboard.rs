//! The scoreboard: each pattern's worst, mean and best on each card, and every case.

use anyhow::Result;
use itertools::Itertools;
use records::cards::Run;
use records::scoreboard::{Score, Summary, default_rung, scores_in, summaries};
use report::Measurement;

use super::cards::{share_of_size, short_name};
use super::survey::Figures;
use super::tables::{captioned, table, two_lines};
use crate::charts::Side;
use crate::markup::{html, plain};
use crate::page::Page;

/// A listing that has a peer on some card.
struct Pattern<'a> {
    listing: &'a str,
    /// Its chapter's place in the book, title and address.
    order: usize,
    title: &'a str,
    chapter: Option<String>,
    runs: &'a [Run],
    /// The short name of each run's card.
    cards: Vec<String>,
    scores: Vec<Score>,
}

impl<'a> Page<'a> {
    pub(super) fn scoreboard(&mut self) -> Result<String> {
        let (site, figures) = (self.site, &self.site.figures);
        let listings = site.course.listings.iter().map(|listing| &*listing.name);
        let runs = listings.clone().flat_map(|name| figures.runs(name));
        let stamps = runs.map(|run| &run.record.stamp).unique_by(|stamp| &stamp.gpu);
        let gpus = stamps.map(|stamp| &*stamp.gpu).collect_vec();
        let patterns = listings.map(|name| self.pattern(figures, name, &gpus));
        let patterns = patterns.filter(|it| !it.scores.is_empty());
        let patterns = patterns.sorted_by_key(|it| it.order).collect_vec();
        let stale = patterns.iter().filter(|it| it.runs[0].stale);
        self.stale.extend(stale.map(|it| it.listing.to_owned()));

        let headings = ["Pattern", "Card", "Worst", "Mean", "Best"];
        let caption = format!(
            "The default variant's speed over its peer's. The mean is geometric, and ▼ marks \
             a loss. {}.",
            gpus.join("; ")
        );
        let summary = table(&headings, patterns.iter().flat_map(Pattern::summary));
        let mut board = captioned(&summary, &caption);
        for pattern in &patterns {
            board += &self.cases(pattern)?;
        }
        Ok(board)
    }

    fn pattern(
        &self,
        figures: &'a Figures,
        listing: &'a str,
        gpus: &[&str],
    ) -> Pattern<'a> {
        let chapter =
            figures.chapters.iter().find_position(|[stem, ..]| stem == listing);
        let runs = figures.runs(listing);
        let card = |run: &Run| short_name(&run.record.stamp.gpu, gpus.iter().copied());
        Pattern {
            listing,
            order: chapter.map_or(usize::MAX, |(order, _)| order),
            title: chapter.map_or(listing, |(_, [_, title, _])| title),
            chapter: chapter.map(|(_, [.., path])| self.address(path)),
            runs,
            cards: runs.iter().map(card).collect(),
            scores: runs.iter().flat_map(|run| scores_in(listing, run)).collect(),
        }
    }

    /// A folded table, with a row for each case and a column for each card.
    fn cases(&self, pattern: &Pattern) -> Result<String> {
        let Pattern { listing, scores, runs, .. } = pattern;
        let figures = &self.site.figures;
        let section = |score: &Score| figures.section(listing, &score.theirs.case);
        let mut cases = scores.iter().unique_by(|score| &score.case).collect_vec();
        cases
            .sort_by_key(|score| section(score).map_or(usize::MAX, |(order, _)| order));
        let mut body = Vec::new();
        for &case in &cases {
            let run = runs.iter().find(|run| run.record.stamp.gpu == case.gpu);
            let record = &run.unwrap_or(&runs[0]).record;
            let words = figures.cases.describe(listing, record, &[&case.ours])?;
            let address = section(case).map(|(_, address)| self.address(address));
            let name = link(&words, address.as_ref().or(pattern.chapter.as_ref()));
            let sweep = if case.ours.at.is_some() { ", in a sweep" } else { "" };
            let sides = format!("{} against {}{sweep}", case.ours.variant, case.peer);
            let cells = runs.iter().map(|run| pattern.cell(run, case));
            body.push([two_lines(&name, &sides)].into_iter().chain(cells).collect());
        }
        let lost = scores.iter().filter(|score| is_loss(score.ratio));
        let lost = match lost.unique_by(|score| &score.case).count() {
            0 => "none".to_owned(),
            count => count.to_string(),
        };
        let headings = ["Case"].into_iter().chain(pattern.cards.iter().map(|it| &**it));
        let caption = "Each ratio stands over our rate and the peer's.";
        Ok(format!(
            "\n<details class=\"scores\"><summary>{}: {}, {lost} with a loss</summary>\n\n{}\n</details>\n",
            html(pattern.title),
            counted(cases.len()),
            captioned(&table(&headings.collect_vec(), body), caption)
        ))
    }
}

impl Pattern<'_> {
    /// A row for each kind of peer on each card.
    fn summary(&self) -> Vec<Vec<String>> {
        let summaries = summaries(&self.scores);
        let kinds =
            summaries.iter().map(|summary| summary.against_copy).sorted().dedup();
        let cards = self.runs.iter().zip(&self.cards);
        let row = |(against_copy, (run, card)): (bool, (&Run, &String))| {
            let peer = if against_copy { "against a copy" } else { self.library() };
            let own = summaries.iter().find(|summary| {
                summary.against_copy == against_copy
                    && summary.gpu == run.record.stamp.gpu
            });
            let (note, ratios) = match own {
                Some(&Summary { cases, worst, mean, best, .. }) => (
                    format!("{} {peer}", counted(cases)),
                    [worst, mean, best].map(ratio),
                ),
                None => (
                    format!("no peer, so not scored {peer}"),
                    ["–"; 3].map(String::from),
                ),
            };
            let note = note + if run.stale { ", with older code" } else { "" };
            let name = two_lines(&link(self.title, self.chapter.as_ref()), &note);
            [name, plain(card)].into_iter().chain(ratios).collect()
        };
        kinds.cartesian_product(cards).map(row).collect()
    }

    fn library(&self) -> &'static str {
        let peer =
            self.scores.iter().find(|score| Side::of(&score.theirs) != Side::Copy);
        match peer.map_or("", |score| &score.peer) {
            name if name.starts_with("CUB") => "against CUB",
            name if name.starts_with("cublas") => "against cuBLAS",
            name if name.starts_with("cuSPARSE") => "against cuSPARSE",
            name if name.starts_with("PyTorch") || name.starts_with("torch.") => {
                "against PyTorch"
            }
            "best peer" => "against the best peer",
            "NPP" => "against NPP",
            "CUDA C++" => "against CUDA C++",
            _ => "against a library",
        }
    }

    /// How one card did in the case that `case` scores, perhaps for another card.
    fn cell(&self, run: &Run, case: &Score) -> String {
        let Measurement { case: name, at, .. } = &case.ours;
        let Some(ours) = default_rung(&run.record.measurements, name, *at) else {
            return "not run".to_owned();
        };
        let gpu = &run.record.stamp.gpu;
        let score =
            self.scores.iter().find(|it| it.case == case.case && it.gpu == *gpu);
        let top = score.map_or("no peer".to_owned(), |score| ratio(score.ratio));
        let theirs = score.map(|score| score.theirs.shown());
        let under = [Some(ours.shown()), theirs, share_of_size(&case.ours, ours)];
        under.iter().flatten().fold(top, |cell, line| two_lines(&cell, line))
    }
}

/// Whether a ratio is shown as less than 1.
fn is_loss(ratio: f64) -> bool {
    ratio < 0.9995
}

fn ratio(ratio: f64) -> String {
    match ratio {
        _ if is_loss(ratio) => format!(
            "<strong class=\"loss\"><span role=\"img\" aria-label=\"loss\">▼</span>{ratio:.3}×</strong>"
        ),
        ..10.0 => format!("{ratio:.3}×"),
        _ => format!("{ratio:.1}×"),
    }
}

fn counted(cases: usize) -> String {
    format!("{cases} case{}", if cases == 1 { "" } else { "s" })
}

fn link(words: &str, address: Option<&String>) -> String {
    address.map_or(plain(words), |address| format!("[{}]({address})", plain(words)))
}
