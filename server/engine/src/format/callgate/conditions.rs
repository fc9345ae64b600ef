//! Reads `when` and `unless`.

use callgate_model::Budget;

use super::test;
use crate::condition::{ActionKind, Condition, Field, Side};
use crate::format::tree::{Pair, Value};
use crate::format::{Problem, cost, nearest};

/// The fields that end in a name of the author's, up to that name.
const OPEN_FIELDS: [&str; 3] = ["input", "principal.attributes", "command.options"];

/// Reads the conditions of one rule.
pub struct Reader<'b> {
    pub budget: &'b Budget,
    /// The first field so far that is about an action.
    action_field: Option<Field>,
}

impl<'b> Reader<'b> {
    pub fn new(budget: &'b Budget) -> Self {
        Self { budget, action_field: None }
    }

    /// The kind of action that the fields so far are about.
    pub fn action_kind(&self) -> Option<ActionKind> {
        self.action_field.as_ref().and_then(Field::action_kind)
    }

    /// The conditions under a `when` or an `unless`, in the order of their fields.
    pub fn table(&mut self, table: &Pair<'_>, side: Side) -> Result<Vec<Condition>, Problem> {
        let help = "map fields to tests, as in `{input.amount: {gt: 100}}`";
        if !matches!(table.node.value, Value::Table(_) | Value::Null) {
            return Err(table.node.mismatch("a table").help(help));
        }
        let pairs = table.node.pairs()?;
        // Its entries may have slipped out of it, and without them the rule would be a wider one.
        if pairs.is_empty() {
            let problem = Problem::error(format!("`{}` has nothing under it", table.name()));
            return Err(problem.at(table.at).help(format!("remove it, or {help}")));
        }
        let mut read = Vec::with_capacity(pairs.len());
        for pair in pairs {
            self.budget.charge(cost::RULE + cost::BYTE * pair.key.len())?;
            let field = self.field(&pair.name()).map_err(|problem| problem.at(pair.at))?;
            if field == Field::Marks && side == Side::Loosens {
                let help = "put `session.marks` in the `when` of an `ask` or a `deny`";
                let problem = Problem::error("a mark can only tighten, and here it would loosen");
                return Err(problem.at(pair.at).help(help));
            }
            let test = test::read(pair, &field, side, self)?;
            read.push((Condition { field, test }, pair));
        }
        read.sort_by(|(a, _), (b, _)| a.field.cmp(&b.field));
        for [(first, _), (second, pair)] in read.array_windows() {
            if first.field == second.field {
                return Err(pair.given_twice());
            }
        }
        Ok(read.into_iter().map(|(condition, _)| condition).collect())
    }

    /// The field of this name, which must be about the same kind of action as the rule's others.
    pub fn field(&mut self, name: &str) -> Result<Field, Problem> {
        let field = Field::named(name).ok_or_else(|| unknown_field(name))?;
        check_own_name(&field)?;
        let Some(kind) = field.action_kind() else { return Ok(field) };
        match &self.action_field {
            None => self.action_field = Some(field.clone()),
            Some(first) if first.action_kind() == Some(kind) => {}
            Some(first) => {
                let message = format!("`{first}` and `{field}` are about two kinds of action");
                let help =
                    "a rule is tried on one action at a time, so give each a rule of its own";
                return Err(Problem::error(message).help(help));
            }
        }
        Ok(field)
    }
}

/// Refuses a name within a field that nothing could have.
fn check_own_name(field: &Field) -> Result<(), Problem> {
    let meant = match field {
        Field::Option(option) if !option.starts_with('-') => {
            let dashes = if option.chars().count() == 1 { "-" } else { "--" };
            format!("command.options.{dashes}{option}")
        }
        Field::Option(option) if let Some((name, _)) = option.split_once(['=', ' ']) => {
            format!("command.options.{name}")
        }
        Field::Input(path) if path.contains("[]") || path.contains("[*]") => {
            format!("input.{}", path.replace("[]", "").replace("[*]", ""))
        }
        Field::Input(path) if path.split('.').any(str::is_empty) => {
            let names = Vec::from_iter(path.split('.').filter(|name| !name.is_empty()));
            format!("input.{}", names.join("."))
        }
        _ => return Ok(()),
    };
    Err(Problem::error(format!("unknown field `{field}`")).help(format!("did you mean `{meant}`?")))
}

fn unknown_field(name: &str) -> Problem {
    let problem = Problem::unknown("field", name, &Field::NAMES);
    let within = format!("{}.", name.trim_end_matches('.'));
    if let Some(whole) = Field::NAMES.into_iter().find(|known| known.starts_with(&within)) {
        return problem.help(format!("write the whole field as one key, such as `{whole}`"));
    }
    if nearest(name, Field::NAMES).is_some() {
        return problem;
    }
    for (dot, _) in name.match_indices('.').take(2) {
        let (start, rest) = name.split_at(dot);
        if let Some(meant) = nearest(start, OPEN_FIELDS) {
            return problem.help(format!("did you mean `{meant}{rest}`?"));
        }
    }
    match name.split_once('.') {
        None if !name.contains([':', ' ']) => {
            problem.help(format!("for a field of the tool's input, write `input.{name}`"))
        }
        Some(("principal", rest)) => {
            problem.help(format!("did you mean `principal.attributes.{rest}`?"))
        }
        _ => problem,
    }
}
