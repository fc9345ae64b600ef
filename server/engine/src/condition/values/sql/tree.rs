//! Searches a parsed statement for anything but reading.

use std::ops::ControlFlow;

use sqlparser::ast::{
    AccessExpr, BinaryOperator, Expr, ObjectName, PipeOperator, Query, Select, SelectItem,
    Statement, TableFactor, Visit, Visitor,
};

use super::{NotRead, functions};
use crate::condition::values::Unreadable;

pub fn check(statement: &Statement) -> Result<(), NotRead> {
    statement.visit(&mut Search).break_value().map_or(Ok(()), Err)
}

struct Search;

impl Visitor for Search {
    type Break = NotRead;

    fn pre_visit_statement(&mut self, statement: &Statement) -> ControlFlow<NotRead> {
        stop_at(check_statement(statement))
    }

    fn pre_visit_query(&mut self, query: &Query) -> ControlFlow<NotRead> {
        stop_at(check_query(query))
    }

    fn pre_visit_select(&mut self, select: &Select) -> ControlFlow<NotRead> {
        stop_at(changes_if(select.into.is_some() || select.projection.iter().any(sets_variable)))
    }

    fn pre_visit_table_factor(&mut self, table: &TableFactor) -> ControlFlow<NotRead> {
        stop_at(check_table(table))
    }

    fn pre_visit_expr(&mut self, expression: &Expr) -> ControlFlow<NotRead> {
        stop_at(check_expression(expression))
    }
}

/// The statement inside an `EXPLAIN` or a `WITH` is visited in its turn.
fn check_statement(statement: &Statement) -> Result<(), NotRead> {
    changes_if(!matches!(
        statement,
        Statement::Query(_)
            | Statement::Explain { .. }
            | Statement::ExplainTable { .. }
            | Statement::ShowCatalogs { .. }
            | Statement::ShowCharset(_)
            | Statement::ShowCollation { .. }
            | Statement::ShowColumns { .. }
            | Statement::ShowCreate { .. }
            | Statement::ShowDatabases { .. }
            | Statement::ShowFunctions { .. }
            | Statement::ShowObjects(_)
            | Statement::ShowProcessList { .. }
            | Statement::ShowSchemas { .. }
            | Statement::ShowStatus { .. }
            | Statement::ShowTables { .. }
            | Statement::ShowVariable { .. }
            | Statement::ShowVariables { .. }
            | Statement::ShowViews { .. }
    ))
}

fn check_query(query: &Query) -> Result<(), NotRead> {
    for operator in &query.pipe_operators {
        if let PipeOperator::Call { function, .. } = operator {
            check_function(&function.name)?;
        }
    }
    changes_if(!query.locks.is_empty())
}

/// SQL Server's `SELECT @total = 1`, which other dialects take for a comparison.
fn sets_variable(item: &SelectItem) -> bool {
    match item {
        SelectItem::ExprWithAlias { alias, .. } => alias.value.starts_with('@'),
        SelectItem::UnnamedExpr(Expr::BinaryOp { left, op: BinaryOperator::Eq, .. }) => {
            matches!(&**left, Expr::Identifier(name) if is_variable(&name.value))
        }
        _ => false,
    }
}

fn is_variable(name: &str) -> bool {
    name.starts_with('@') && !name.starts_with("@@")
}

fn check_table(table: &TableFactor) -> Result<(), NotRead> {
    match table {
        TableFactor::Function { name, .. } | TableFactor::Table { name, args: Some(_), .. } => {
            check_function(name)
        }
        // To DuckDB, a string in place of a table is a file or a URL.
        TableFactor::Table { name, .. } if name.to_string().starts_with('\'') => {
            Err(Unreadable::new("names a file in place of a table").into())
        }
        _ => Ok(()),
    }
}

fn check_expression(expression: &Expr) -> Result<(), NotRead> {
    match expression {
        Expr::Function(function) => check_function(&function.name),
        Expr::BinaryOp { op: BinaryOperator::Assignment, .. } => Err(NotRead::Changes),
        Expr::CompoundIdentifier(parts) => {
            parts.last().map_or(Ok(()), |last| functions::check_field(&last.value))
        }
        Expr::CompoundFieldAccess { access_chain, .. } => {
            for access in access_chain {
                if let AccessExpr::Dot(Expr::Identifier(field)) = access {
                    functions::check_field(&field.value)?;
                }
            }
            Ok(())
        }
        _ => Ok(()),
    }
}

fn check_function(name: &ObjectName) -> Result<(), NotRead> {
    functions::check(&name.to_string())
}

fn changes_if(changes: bool) -> Result<(), NotRead> {
    if changes { Err(NotRead::Changes) } else { Ok(()) }
}

fn stop_at(checked: Result<(), NotRead>) -> ControlFlow<NotRead> {
    checked.map_or_else(ControlFlow::Break, ControlFlow::Continue)
}
