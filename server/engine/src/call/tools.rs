//! The tool tables, and what each layer of a policy knows of a tool.

use std::sync::{LazyLock, OnceLock};

use callgate_model::table::{Table, built_in};
use foldhash::HashMap;
use smol_str::SmolStr;

use super::{McpName, ToolRow, has_mcp_prefix};
use crate::decision::Verdict;
use crate::pattern::Strictness;

/// The baseline, a tenant and a profile.
pub(crate) const MAX_LAYERS: usize = 3;

static BUILT_IN: LazyLock<ToolTable> = LazyLock::new(|| {
    let mut table = ToolTable::default();
    let lines = Vec::from_iter(include_str!(concat!(env!("OUT_DIR"), "/tools.tsv")).lines());
    table.rows.reserve_exact(lines.len());
    table.by_name.reserve(lines.len() + lines.len() / 2);
    for line in lines {
        let (names, json) = line.split_once('\t').unwrap_or((line, ""));
        table.add(names, Slot::Packed { names, json, row: OnceLock::new() }, has_mcp_prefix);
    }
    table
});

/// The built-in tool table, or the rows of one layer's settings.
#[derive(Debug, Default)]
pub(crate) struct ToolTable {
    rows: Vec<Slot>,
    by_name: HashMap<SmolStr, usize>,
    /// Those of its names that may be an MCP tool's, by what all their spellings have in common.
    mcp_names: HashMap<String, Vec<String>>,
}

/// A built-in row is read on first use, since a hook meets few tools.
#[derive(Debug)]
enum Slot {
    Read(Box<NamedRow>),
    Packed { names: &'static str, json: &'static str, row: OnceLock<Box<NamedRow>> },
}

/// A row with the names that share it.
#[derive(Debug)]
pub(crate) struct NamedRow {
    names: Vec<String>,
    /// What compiled rules know those names by: for a built-in tool, the first name of its row.
    keys: Vec<String>,
    has_fields: bool,
    pub row: ToolRow,
}

/// The built-in table, and then that of each layer which has one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ToolTables<'a>(pub [Option<&'a ToolTable>; 1 + MAX_LAYERS]);

/// A tool as a call names it.
///
/// A layer knows it by the rows of that layer and of those outside it. `depth` is 0 for the baseline.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tool<'a> {
    pub sent: &'a str,
    /// Its name may be one agent's spelling of an MCP tool.
    pub may_be_mcp: bool,
    /// Its row in each of the [`ToolTables`].
    rows: [Option<&'a NamedRow>; 1 + MAX_LAYERS],
    /// The tool that its row's `by` field picked.
    pub case: Option<&'a Tool<'a>>,
}

impl ToolTable {
    pub fn built_in() -> &'static Self {
        &BUILT_IN
    }

    /// The table of a layer's settings.
    pub fn new(table: Table<ToolRow>) -> Self {
        let mut this = Self::default();
        for (names, row) in table.0 {
            let keys = names.split_whitespace().map(|name| Self::built_in().key_of(name));
            let slot = Slot::Read(NamedRow::new(&names, keys, row));
            this.add(&names, slot, |name| Self::built_in().may_be_mcp(name));
        }
        this
    }

    fn add(&mut self, names: &str, slot: Slot, may_be_mcp: fn(&str) -> bool) {
        for name in names.split_whitespace() {
            if may_be_mcp(name) {
                let key = McpName::new(name).key().into_owned();
                self.mcp_names.entry(key).or_default().push(name.into());
            }
            self.by_name.insert(name.into(), self.rows.len());
        }
        self.rows.push(slot);
    }

    pub fn get(&self, name: &str) -> Option<&NamedRow> {
        self.slot(name).map(Slot::row)
    }

    fn slot(&self, name: &str) -> Option<&Slot> {
        self.rows.get(*self.by_name.get(name)?)
    }

    /// The row of an MCP tool that it has in another spelling.
    fn get_respelt(&self, called: &McpName<'_>) -> Option<&NamedRow> {
        let names = self.mcp_names.get(&*called.key())?;
        self.get(names.iter().find(|name| McpName::new(name).names(called, Strictness::Strict))?)
    }

    /// Whether a name may be an MCP tool's. In the built-in table only those that say so are.
    pub fn may_be_mcp(&self, name: &str) -> bool {
        has_mcp_prefix(name) || (name.contains('_') && !self.by_name.contains_key(name))
    }

    /// The first name of the row that `name` is in, or else `name`.
    pub fn key_of<'n>(&'n self, name: &'n str) -> &'n str {
        self.slot(name).and_then(Slot::first_name).unwrap_or(name)
    }

    pub fn rows(&self) -> impl Iterator<Item = &NamedRow> {
        self.rows.iter().map(Slot::row)
    }

    /// Whether it has a built-in tool read otherwise than the built-in table does.
    pub fn redefines_built_in(&self) -> bool {
        self.rows().filter(|own| own.has_fields).any(|own| {
            let mut built_in = own.names().filter_map(|name| Self::built_in().get(name));
            built_in.any(|other| !other.row.reads_as(&own.row))
        })
    }
}

impl Slot {
    fn first_name(&self) -> Option<&str> {
        match self {
            Self::Read(row) => row.names().next(),
            Self::Packed { names, .. } => names.split_whitespace().next(),
        }
    }

    fn row(&self) -> &NamedRow {
        match self {
            Self::Read(row) => row,
            Self::Packed { names, json, row } => row.get_or_init(|| {
                NamedRow::new(names, names.split_whitespace().take(1), built_in(json))
            }),
        }
    }
}

impl NamedRow {
    fn new<'k>(names: &str, keys: impl Iterator<Item = &'k str>, row: ToolRow) -> Box<Self> {
        let names = names.split_whitespace().map(String::from).collect();
        let keys = keys.map(String::from).collect();
        Box::new(Self { names, keys, has_fields: row.has_fields(), row })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.names.iter().map(String::as_str)
    }
}

impl<'a> ToolTables<'a> {
    pub fn tool(self, sent: &'a str) -> Tool<'a> {
        let mut rows = self.0.map(|table| table?.get(sent));
        let [built_in, ..] = rows;
        let may_be_mcp = has_mcp_prefix(sent) || (built_in.is_none() && sent.contains('_'));
        if may_be_mcp {
            let called = McpName::new(sent);
            for (row, table) in rows.iter_mut().zip(self.0) {
                *row = row.or_else(|| table?.get_respelt(&called));
            }
        }
        Tool { sent, may_be_mcp, rows, case: None }
    }

    pub fn names(self) -> impl Iterator<Item = &'a str> {
        self.0.into_iter().flatten().flat_map(ToolTable::rows).flat_map(NamedRow::names)
    }
}

impl<'a> Tool<'a> {
    /// Its rows that the layer at `depth` can see, outermost first.
    fn rows_at(
        &self,
        depth: usize,
    ) -> impl DoubleEndedIterator<Item = &'a NamedRow> + Clone + use<'a, '_> {
        let seen = self.rows.get(..depth + 2).unwrap_or(&self.rows);
        seen.iter().filter_map(|row| *row)
    }

    /// Its name as an MCP tool's, if it may be one.
    pub fn mcp_name(&self) -> Option<McpName<'a>> {
        self.may_be_mcp.then(|| McpName::new(self.sent))
    }

    /// Whether any table has it.
    pub fn is_known(&self) -> bool {
        self.rows.iter().any(Option::is_some)
    }

    /// Whether the built-in table says what it does: by its fields, or by a default.
    pub fn is_described_built_in(&self) -> bool {
        let [built_in, ..] = self.rows;
        built_in.is_some_and(|named| named.has_fields || named.row.default.is_some())
    }

    /// Whether some layer has no row that reads it, and so guesses from its fields.
    pub fn is_guessed_at(&self) -> bool {
        !self.is_described_built_in() && self.row_at(0).is_none()
    }

    /// Whether its name and its outermost row are the built-in table's or the baseline's.
    pub fn is_operators(&self) -> bool {
        self.case.is_none() && self.rows_at(0).next().is_some()
    }

    /// Whether any layer has a row for it.
    pub fn has_own_rows(&self) -> bool {
        self.rows.iter().skip(1).any(Option::is_some)
    }

    /// The first name of its outermost row, or of the row that it picked, or else its name as sent.
    pub fn name(&self) -> &'a str {
        let tool = self.case.unwrap_or(self);
        let first = tool.rows_at(MAX_LAYERS).next().and_then(|row| row.names().next());
        first.unwrap_or(self.sent)
    }

    /// Its outermost row or, if that picked another tool, the outermost row of that one.
    pub fn outermost_row(&self) -> Option<&'a ToolRow> {
        let row = &self.rows_at(MAX_LAYERS).next()?.row;
        match self.case {
            Some(case) if !row.by.is_empty() => case.outermost_row(),
            _ => Some(row),
        }
    }

    /// Its built-in row, if that reads any field.
    pub fn built_in_row(&self) -> Option<&'a ToolRow> {
        let [built_in, ..] = self.rows;
        built_in.filter(|named| named.has_fields).map(|named| &named.row)
    }

    /// The row that the layer at `depth` reads a call by: the innermost that it sees with any field.
    pub fn row_at(&self, depth: usize) -> Option<&'a ToolRow> {
        self.rows_at(depth).rfind(|named| named.has_fields).map(|named| &named.row)
    }

    /// Its outermost row that reads any field.
    pub fn first_row_with_fields(&self) -> Option<&'a ToolRow> {
        self.rows_at(MAX_LAYERS).find(|named| named.has_fields).map(|named| &named.row)
    }

    /// All of its rows, and those of the tool that it picked.
    pub fn all_rows(&self) -> impl Iterator<Item = &'a ToolRow> + use<'a, '_> {
        let picked = self.case.into_iter().flat_map(|case| case.rows_at(MAX_LAYERS));
        self.rows_at(MAX_LAYERS).chain(picked).map(|named| &named.row)
    }

    /// This tool, judged as the one that its row picked.
    pub fn picking(&self, case: &'a Self) -> Self {
        Self { case: Some(case), ..*self }
    }

    /// The row that the innermost layer reads a call by.
    pub fn row(&self) -> Option<&'a ToolRow> {
        self.row_at(MAX_LAYERS)
    }

    /// The verdict where no rule gives one: that of the outermost row which sets one.
    pub fn default_verdict(&self) -> Option<Verdict> {
        // A row that picked another tool leaves the default to that one.
        let rows =
            self.rows_at(MAX_LAYERS).filter(|named| self.case.is_none() || named.row.by.is_empty());
        let own = rows.into_iter().find_map(|named| named.row.default);
        own.or_else(|| self.case?.default_verdict())
    }

    /// Whether any name that the layer at `depth` has for it passes `test`.
    pub fn any_name(&self, depth: usize, test: &mut impl FnMut(&'a str) -> bool) -> bool {
        self.any(depth, |named| &named.names, test)
    }

    /// The same, with a built-in row's first name standing for all of its names.
    pub fn any_key(&self, depth: usize, test: &mut impl FnMut(&'a str) -> bool) -> bool {
        self.any(depth, |named| &named.keys, test)
    }

    #[inline]
    fn any(
        &self,
        depth: usize,
        names_of: impl Fn(&'a NamedRow) -> &'a [String],
        test: &mut impl FnMut(&'a str) -> bool,
    ) -> bool {
        let mut next = Some(self);
        while let Some(tool) = next {
            let mut has_row = false;
            for named in tool.rows_at(depth) {
                has_row = true;
                if names_of(named).iter().any(|name| test(name)) {
                    return true;
                }
            }
            if !has_row && test(tool.sent) {
                return true;
            }
            next = tool.case;
        }
        false
    }
}
