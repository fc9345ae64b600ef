//! Reads `limit`.

use super::conditions::Reader;
use super::known_pairs;
use super::test::number;
use crate::condition::{Field, Limit};
use crate::format::Problem;
use crate::format::tree::{Node, Pair, Value};

const SHAPES: &str = "write `{calls: N}` or `{sum: FIELD, max: N}`";

pub fn read(pair: &Pair<'_>, reader: &mut Reader<'_>) -> Result<Limit, Problem> {
    let node = &pair.node;
    if !matches!(node.value, Value::Table(_)) {
        return Err(node.mismatch("a table").help(SHAPES));
    }
    known_pairs(node, "key", &["calls", "sum", "max"])?;
    match (node.get("calls"), node.get("sum"), node.get("max")) {
        (Some(calls), None, None) => {
            let count = calls.name().ok().and_then(|text| text.parse().ok());
            count.map(Limit::Calls).ok_or_else(|| calls.mismatch("a whole number, 0 or more"))
        }
        (None, Some(sum), Some(max)) => {
            let field = summed_field(sum, reader).map_err(|problem| problem.at(sum.at))?;
            let greatest = number(max, reader.budget)?;
            if greatest.is_negative() {
                return Err(max.mismatch("a number, 0 or more"));
            }
            Ok(Limit::Sum { field, max: greatest })
        }
        _ => Err(Problem::error("this is not a limit").at(pair.at).help(SHAPES)),
    }
}

fn summed_field(node: &Node<'_>, reader: &mut Reader<'_>) -> Result<Field, Problem> {
    match reader.field(&node.name()?)? {
        field @ (Field::Input(_) | Field::Option(_) | Field::Attribute(_)) => Ok(field),
        field => Err(Problem::error(format!("`{field}` is not an amount"))
            .help("sum a field that holds a number, such as `input.amount`")),
    }
}
