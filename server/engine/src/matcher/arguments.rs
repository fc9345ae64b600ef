//! Matches the named arguments of a file, web, search or subagent tool.

use callgate_model::{Budget, Subject};

use super::{PreparedSubject, TextField};
use crate::pattern::{Alternative, PathPattern, Strictness, TextPattern, UrlPattern};
use crate::rule::ArgumentFilter;

#[derive(Debug)]
pub(crate) struct ArgumentsPattern {
    pub(super) path: Option<PathPattern>,
    pub(super) url: Option<UrlPattern>,
    texts: Box<[(TextField, TextPattern)]>,
}

impl ArgumentsPattern {
    pub fn new(filter: &ArgumentFilter, strictness: Strictness, budget: &Budget) -> Self {
        let ArgumentFilter { path, url, pattern, include, model, agent } = filter;
        let texts = [
            (TextField::Text, pattern),
            (TextField::Include, include),
            (TextField::Model, model),
            (TextField::Agent, agent),
        ];
        let texts = texts.into_iter().filter_map(|(field, glob)| {
            Some((field, TextPattern::new(glob.as_ref()?, strictness, budget)))
        });
        Self {
            path: path.as_ref().map(|glob| PathPattern::new(glob, strictness, budget)),
            url: url.as_ref().map(|glob| UrlPattern::new(glob, strictness, budget)),
            texts: texts.collect(),
        }
    }

    pub fn matches(&self, prepared: &PreparedSubject<'_>) -> bool {
        let budget = prepared.context.scratch.budget;
        let has_text = |(field, text): &(TextField, TextPattern)| {
            let matches = prepared.text_matches(*field, text);
            matches.unwrap_or_else(|| text.pattern().matches_anything(budget))
        };
        let has_path = |pattern: &PathPattern| {
            prepared.subject.path().is_some_and(|path| pattern.matches(path, budget))
        };
        let has_url = |pattern: &UrlPattern| match prepared.subject {
            Subject::Url(url) => pattern.matches(url, budget),
            _ => false,
        };
        self.texts.iter().all(has_text)
            && self.path.iter().all(has_path)
            && self.url.iter().all(has_url)
    }

    pub fn required_patterns(&self) -> Vec<Vec<Alternative<'_>>> {
        let mut patterns = Vec::new();
        patterns.extend(self.texts.iter().map(|(_, text)| text.pattern().alternatives().collect()));
        patterns.extend(self.path.iter().map(|pattern| pattern.alternatives().collect()));
        patterns.extend(self.url.iter().map(|pattern| pattern.alternatives().collect()));
        patterns
    }
}
