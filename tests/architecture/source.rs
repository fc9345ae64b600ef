//! Reads a crate into its modules and the paths that each names. It goes by tokens, so it sees into
//! macros, and never into comments or strings.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

/// The text of a file within a crate's `src`, if there is one.
pub type Files<'a> = &'a dyn Fn(&str) -> Option<String>;

#[derive(Default)]
pub struct Module {
    /// Its names from the crate's root down.
    pub place: Vec<String>,
    pub file: String,
    /// Empty for a module that is written inline.
    pub text: String,
    pub paths: Vec<NamedPath>,
    pub children: Vec<Module>,
}

/// A path, in a `use` or anywhere else. `a::{b, c}` is two.
pub struct NamedPath {
    pub segments: Vec<String>,
    /// The name that a `use` gives it.
    pub imported_as: Option<String>,
}

impl Module {
    pub fn read_crate(files: Files<'_>) -> Self {
        Self::read_file(Vec::new(), files)
    }

    pub fn name(&self) -> &str {
        self.place.last().map_or("crate", String::as_str)
    }

    pub fn child(&self, name: &str) -> &Self {
        self.children.iter().find(|child| child.name() == name).unwrap()
    }

    /// Itself, and every module within it.
    pub fn family(&self) -> Vec<&Self> {
        let mut family = vec![self];
        family.extend(self.children.iter().flat_map(Self::family));
        family
    }

    fn read_file(place: Vec<String>, files: Files<'_>) -> Self {
        let stem = if place.is_empty() { "lib".into() } else { place.join("/") };
        for file in [format!("{stem}.rs"), format!("{stem}/mod.rs")] {
            if let Some(text) = files(&file) {
                let tokens = text.parse().unwrap();
                let mut module = Self { place, file, text, ..Self::default() };
                module.scan(tokens, files);
                return module;
            }
        }
        panic!("the module {stem} has no file");
    }

    fn scan(&mut self, tokens: TokenStream, files: Files<'_>) {
        use TokenTree::{Group, Ident, Punct};
        let tokens = Vec::from_iter(tokens);
        let mut rest = tokens.as_slice();
        loop {
            rest = match rest {
                [] => return,
                [Punct(hash), Group(attribute), after @ ..]
                    if hash.as_char() == '#' && is_cfg_test(attribute) =>
                {
                    after_item(after)
                }
                // `pub(super)` names nothing.
                [Ident(word), Group(_), after @ ..] if word == "pub" => after,
                [Ident(word), Ident(name), body, after @ ..] if word == "mod" => {
                    self.add_child(name.to_string(), body, files);
                    after
                }
                [Ident(word), after @ ..] if word == "use" && !starts_with(after, '<') => {
                    self.read_path(Vec::new(), after, true)
                }
                [Ident(_), after @ ..] if after_separator(after).is_some() => {
                    self.read_path(Vec::new(), rest, false)
                }
                [Group(group), after @ ..] => {
                    self.scan(group.stream(), files);
                    after
                }
                [_, after @ ..] => after,
            };
        }
    }

    fn add_child(&mut self, name: String, body: &TokenTree, files: Files<'_>) {
        let place = [self.place.as_slice(), &[name]].concat();
        let TokenTree::Group(inline) = body else {
            return self.children.push(Self::read_file(place, files));
        };
        let mut child = Self { place, file: self.file.clone(), ..Self::default() };
        child.scan(inline.stream(), files);
        self.children.push(child);
    }

    /// Reads the rest of a path that starts with `segments`, and returns the tokens after it.
    fn read_path<'t>(
        &mut self,
        mut segments: Vec<String>,
        tokens: &'t [TokenTree],
        is_import: bool,
    ) -> &'t [TokenTree] {
        let mut rest = after_separator(tokens).unwrap_or(tokens);
        loop {
            match rest {
                [TokenTree::Group(list), after @ ..] if is_import => {
                    let items = Vec::from_iter(list.stream());
                    let is_comma = |token: &TokenTree| token.to_string() == ",";
                    for item in items.split(is_comma).filter(|item| !item.is_empty()) {
                        self.read_path(segments.clone(), item, true);
                    }
                    return after;
                }
                // In a macro, `$crate`.
                [_, after @ ..] if starts_with(rest, '$') => {
                    rest = after;
                    continue;
                }
                [name, after @ ..] if matches!(name, TokenTree::Ident(_)) || is_import => {
                    segments.push(name.to_string());
                    rest = after;
                }
                _ => break,
            }
            let Some(after) = after_separator(rest) else { break };
            rest = after;
        }
        let name = match rest {
            [TokenTree::Ident(word), alias, ..] if word == "as" => Some(alias.to_string()),
            _ => segments.iter().rfind(|segment| *segment != "self").cloned(),
        };
        self.paths.push(NamedPath { segments, imported_as: name.filter(|_| is_import) });
        rest
    }
}

fn is_cfg_test(attribute: &Group) -> bool {
    attribute.stream().to_string().replace(' ', "") == "cfg(test)"
}

fn starts_with(tokens: &[TokenTree], character: char) -> bool {
    matches!(tokens, [TokenTree::Punct(first), ..] if first.as_char() == character)
}

/// What follows `::`, if the tokens start with that.
fn after_separator(tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    let (colons, after) = tokens.split_at_checked(2)?;
    colons.chunks(1).all(|colon| starts_with(colon, ':')).then_some(after)
}

/// What follows the first item, which ends in `;` or in braces.
fn after_item(mut tokens: &[TokenTree]) -> &[TokenTree] {
    while let [first, after @ ..] = tokens {
        let is_body =
            matches!(first, TokenTree::Group(body) if body.delimiter() == Delimiter::Brace);
        if is_body || starts_with(tokens, ';') {
            return after;
        }
        tokens = after;
    }
    tokens
}
