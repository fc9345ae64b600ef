//! Matches the named arguments of a file, web, search or subagent tool.

use crate::call::{Action, Subject};
use crate::pattern::{Alternative, PathPattern, Pattern, Reading, UrlPattern};
use crate::rule::ArgumentFilter;

#[derive(Debug)]
pub(in crate::policy) struct Arguments {
    pub path: Option<PathPattern>,
    url: Option<UrlPattern>,
    /// The pattern, include, model and agent.
    texts: [Option<Pattern>; 4],
}

impl Arguments {
    pub fn new(filter: &ArgumentFilter, reading: Reading) -> Self {
        let ArgumentFilter { path, url, pattern, include, model, agent } = filter;
        Self {
            path: path.as_ref().map(|glob| PathPattern::new(glob, reading)),
            url: url.as_ref().map(|glob| UrlPattern::new(glob, reading)),
            texts: [pattern, include, model, agent].map(|glob| glob.as_ref().map(Pattern::new)),
        }
    }

    pub fn matches(&self, action: &Action<'_>) -> bool {
        let mut texts = self
            .texts
            .iter()
            .zip(action.texts())
            .filter_map(|(pattern, text)| Some((pattern.as_ref()?, text)));
        texts.all(|(pattern, text)| text.map_or(pattern.matches_anything(), |text| pattern.matches(text)))
            && self.path.as_ref().is_none_or(|pattern| action.place().is_some_and(|place| pattern.matches(place)))
            && self.url.as_ref().is_none_or(|pattern| matches!(action.subject, Subject::Url(address) if pattern.matches(address)))
    }

    pub fn musts(&self) -> Vec<Vec<Alternative<'_>>> {
        let texts = self.texts.iter().flatten().map(|pattern| pattern.alternatives().collect());
        let path = self.path.iter().map(|pattern| pattern.alternatives().collect());
        texts
            .chain(path)
            .chain(self.url.iter().map(|pattern| pattern.alternatives().collect()))
            .collect()
    }
}
