//! Takes pasted punctuation out of a settings file.

use callgate_model::Budget;

use super::tree::{Node, Pair, Table, Value};
use super::{Problem, cost, pasted};

/// The lists of a guard entry, whose items refuse calls as a deny does.
const GUARD_PATTERNS: [&str; 3] = ["commands", "statements", "writes"];
/// The key of a guard entry's sentence, which keeps its typography.
const GUARD_SENTENCE: &str = "why";

/// The settings as they would be typed.
pub fn straightened<'a>(node: &'a Node<'a>, budget: &Budget) -> Result<Node<'a>, Problem> {
    budget.charge(cost::NODE)?;
    let value = match &node.value {
        Value::Null | Value::Literal(_) => node.value.clone(),
        Value::Text(text) => {
            let text = pasted::plain(text);
            budget
                .charge(cost::BYTE * text.len() + cost::WORD * text.split_whitespace().count())?;
            Value::Text(text)
        }
        Value::List(items) => {
            let items = items.iter().map(|item| straightened(item, budget));
            Value::List(items.collect::<Result<_, _>>()?)
        }
        Value::Table(_) => {
            let mut pairs = Vec::new();
            for pair in node.pairs()? {
                let key = pair.name();
                let node = match &pair.node.value {
                    Value::Text(_) if key == GUARD_SENTENCE => pair.node.clone(),
                    Value::List(_) if GUARD_PATTERNS.contains(&&*key) => {
                        every_reading(&pair.node, budget)?
                    }
                    _ => straightened(&pair.node, budget)?,
                };
                pairs.push(Pair { key, at: pair.at, node });
            }
            Value::Table(Table::new(pairs))
        }
    };
    Ok(Node { at: node.at, value })
}

/// A list of patterns, with an item for each reading of each.
fn every_reading<'a>(list: &'a Node<'a>, budget: &Budget) -> Result<Node<'a>, Problem> {
    let mut items = Vec::new();
    for item in list.items()? {
        for reading in pasted::readings(item.text()?, false, budget)? {
            budget.charge(cost::NODE)?;
            items.push(Node { at: item.at, value: Value::Text(reading) });
        }
    }
    Ok(Node { at: list.at, value: Value::List(items.into()) })
}
