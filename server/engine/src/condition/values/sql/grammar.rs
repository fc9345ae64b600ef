//! Parses a statement in one dialect, with a limit on the work.
//!
//! The parser backtracks, which on some nestings takes exponential time. It has no limit of its own,
//! but it consults its dialect at every step, so a dialect that stands in for the real one keeps it.

use std::any::TypeId;
use std::cell::Cell;

use callgate_model::{Budget, OverBudget};
use sqlparser::ast::{self, DataType, Expr};
use sqlparser::dialect::{Dialect, Precedence};
use sqlparser::keywords::Keyword;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::Token;

use super::statements::Statement;
use super::words::without_query_hints;

/// What it costs the parser to pass a token, besides a step for each of its characters.
const TOKEN_STEPS: usize = 40;
/// How often the parser is expected to pass each token, and how often it may.
const USUAL_PASSES: usize = 6;
const MAX_PASSES: usize = 100;
/// How many tokens it looks ahead.
const LOOKAHEAD: usize = 3;

/// None if it is not one whole statement of the dialect, or is too intricate to tell.
pub fn parse(
    budget: &Budget,
    dialect: &'static dyn Dialect,
    statement: &Statement,
) -> Result<Option<ast::Statement>, OverBudget> {
    let start = statement.ends.first().copied().unwrap_or(0);
    let mut steps_to = vec![0];
    for (index, end) in statement.ends.iter().enumerate() {
        steps_to.push(TOKEN_STEPS * (index + 1) + end.saturating_sub(start));
    }
    let pass = steps_to.last().copied().unwrap_or(0);
    budget.charge(USUAL_PASSES * pass)?;

    let (position, spent) = Default::default();
    let limit = (MAX_PASSES * pass).min(USUAL_PASSES * pass + budget.left());
    let metered = Metered { dialect, steps_to, position, spent, limit };
    let tokens = without_query_hints(statement).to_vec();
    let mut parser = Parser::new(&metered).with_tokens_with_locations(tokens);
    let parsed = parser.parse_statement().ok();
    budget.charge(metered.spent.get().saturating_sub(USUAL_PASSES * pass))?;
    let is_whole = parser.peek_token_ref().token == Token::EOF;
    Ok(parsed.filter(|_| is_whole && metered.spent.get() <= limit))
}

#[derive(Debug)]
struct Metered {
    dialect: &'static dyn Dialect,
    /// What it costs to get to each token from the first.
    steps_to: Vec<usize>,
    /// The token that the parser was last seen at.
    position: Cell<usize>,
    spent: Cell<usize>,
    limit: usize,
}

impl Metered {
    /// Pays for the way that the parser has gone, in either direction, and for what it can see.
    fn follow(&self, parser: &Parser) -> Result<(), ParserError> {
        let (from, to) = (self.position.replace(parser.index()), parser.index());
        self.spend(self.steps_to(from.max(to) + LOOKAHEAD) - self.steps_to(from.min(to)))
    }

    fn spend(&self, steps: usize) -> Result<(), ParserError> {
        if self.spent.get() > self.limit {
            // The one error after which the parser tries nothing else.
            return Err(ParserError::RecursionLimitExceeded);
        }
        self.spent.set(self.spent.get() + steps);
        Ok(())
    }

    fn steps_to(&self, token: usize) -> usize {
        self.steps_to.get(token).or(self.steps_to.last()).copied().unwrap_or(0)
    }
}

/// Methods that only ask the real dialect.
macro_rules! forward {
    ($(fn $name:ident($($argument:ident: $kind:ty),*) -> $result:ty;)*) => {
        $(fn $name(&self, $($argument: $kind),*) -> $result { self.dialect.$name($($argument),*) })*
    };
    ($($flag:ident)*) => { forward! { $(fn $flag() -> bool;)* } };
}

impl Dialect for Metered {
    fn parse_prefix(&self, parser: &mut Parser) -> Option<Result<Expr, ParserError>> {
        self.follow(parser).err().map(Err).or_else(|| self.dialect.parse_prefix(parser))
    }

    fn parse_data_type(&self, parser: &mut Parser) -> Option<Result<DataType, ParserError>> {
        self.follow(parser).err().map(Err).or_else(|| self.dialect.parse_data_type(parser))
    }

    fn get_next_precedence(&self, parser: &Parser) -> Option<Result<u8, ParserError>> {
        self.follow(parser).err().map(Err).or_else(|| self.dialect.get_next_precedence(parser))
    }

    fn parse_infix(
        &self,
        parser: &mut Parser,
        left: &Expr,
        precedence: u8,
    ) -> Option<Result<Expr, ParserError>> {
        let parsed = self.dialect.parse_infix(parser, left, precedence)?;
        // A dialect's own operator copies its left side, which may be all that went before.
        Some(self.spend(self.steps_to(parser.index())).and(parsed))
    }

    fn is_table_factor_alias(&self, explicit: bool, word: &Keyword, parser: &mut Parser) -> bool {
        self.follow(parser).is_ok() && self.dialect.is_table_factor_alias(explicit, word, parser)
    }

    // All that the dialects say differently of a query's syntax.
    forward! {
        fn dialect() -> TypeId;
        fn between_low_bound_precedence() -> u8;
        fn get_reserved_keywords_for_select_item_operator() -> &[Keyword];
        fn is_column_alias(word: &Keyword, parser: &mut Parser) -> bool;
        fn is_custom_type_typed_string(word: Keyword, qualified: bool) -> bool;
        fn is_identifier_part(character: char) -> bool;
        fn is_identifier_start(character: char) -> bool;
        fn is_interval_qualifier(word: Keyword) -> bool;
        fn is_reserved_for_identifier(word: Keyword) -> bool;
        fn is_select_item_alias(explicit: bool, word: &Keyword, parser: &mut Parser) -> bool;
        fn is_table_alias(word: &Keyword, parser: &mut Parser) -> bool;
        fn is_table_factor(word: &Keyword, parser: &mut Parser) -> bool;
        fn parse_statement(parser: &mut Parser) -> Option<Result<ast::Statement, ParserError>>;
        fn prec_value(precedence: Precedence) -> u8;
        fn supports_string_literal_column_alias(explicit: bool) -> bool;
        fn supports_string_literal_table_alias(explicit: bool) -> bool;
    }
    forward! {
        allow_extract_custom allow_extract_single_quotes convert_type_before_value
        describe_requires_table_keyword require_interval_qualifier support_map_literal_syntax
        supports_aggregate_order_by_with_empty_args supports_aliased_function_args
        supports_array_typedef_with_brackets supports_array_typedef_without_element_type
        supports_binary_kw_as_cast supports_bitwise_shift_operators supports_boolean_literals
        supports_comma_join_constraint supports_comma_separated_trim
        supports_comparison_in_between_low_bound supports_connect_by supports_cross_join_constraint
        supports_cte_materialization supports_data_type_signed_suffix supports_dictionary_syntax
        supports_dollar_placeholder supports_double_ampersand_operator supports_empty_projections
        supports_eq_alias_assignment supports_explain_with_utility_options
        supports_extract_comma_syntax supports_factorial_operator supports_filter_during_aggregation
        supports_from_first_select supports_from_trailing_commas supports_geometric_types
        supports_group_by_expr supports_group_by_with_modifier supports_in_empty_list
        supports_in_table_expression supports_indexed_by supports_interval_options
        supports_is_operator supports_lambda_functions
        supports_left_associative_joins_without_parens supports_limit_by supports_limit_comma
        supports_literal_prefix_in_qualified_name supports_match_against supports_match_recognize
        supports_named_fn_args_with_assignment_operator supports_named_fn_args_with_colon_operator
        supports_named_fn_args_with_eq_operator supports_named_fn_args_with_expr_name
        supports_named_fn_args_with_rarrow_operator supports_notnull_operator
        supports_numeric_prefix supports_object_name_double_dot_notation supports_order_by_all
        supports_order_by_using_operator supports_outer_join_operator
        supports_over_keyword_as_column_alias supports_parens_around_table_factor supports_partiql
        supports_pipe_operator supports_prewhere supports_projection_trailing_commas
        supports_select_expr_star supports_select_format supports_select_modifiers
        supports_select_wildcard_except supports_select_wildcard_exclude
        supports_select_wildcard_ilike supports_select_wildcard_rename
        supports_select_wildcard_replace supports_show_like_before_in
        supports_string_literal_column_names supports_string_literal_concatenation
        supports_struct_literal supports_subquery_as_function_arg supports_table_hints
        supports_table_inheritance_markers supports_table_partitions supports_table_versioning
        supports_tilde_like_match_operator supports_trailing_commas supports_try_convert
        supports_values_as_table_factor supports_window_clause_named_window_reference
        supports_window_function_null_treatment_arg supports_within_after_array_aggregation
        supports_xml_expressions
    }
}
