//! The JSON Schema of the format.

use schemars::{Schema, json_schema};
use serde_json::{Value, json};

use super::{FORMAT, MAX_NAME_BYTES, VERBS};

pub fn schema() -> Schema {
    json_schema!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "callgate rules",
        "description": "A callgate policy in its own format.",
        "type": "object",
        "required": ["format", "rules"],
        "additionalProperties": false,
        "properties": {
            "$schema": {"description": "Where an editor finds this schema.", "type": "string"},
            "format": {"description": "The format and its version.", "const": FORMAT},
            "rules": {
                "description": "The rules, in any order: deny beats ask, and ask beats allow.",
                "type": "array",
                "items": {"$ref": "#/$defs/Rule"},
            },
        },
        "$defs": {
            "Rule": rule(),
            "Conditions": conditions(),
            "Test": {"anyOf": [{"$ref": "#/$defs/Values"}, checks()]},
            "Values": one_or_more(json!({"type": ["string", "number", "boolean"]})),
            "Globs": one_or_more(json!({"type": "string", "minLength": 1})),
            "Number": {"type": ["number", "string"], "pattern": "^-?[0-9]+(\\.[0-9]+)?$"},
        },
    })
}

fn rule() -> Value {
    let name = |description: &str| json!({"description": description, "type": ["string", "number"], "maxLength": MAX_NAME_BYTES});
    json!({
        "type": "object",
        "additionalProperties": false,
        "oneOf": VERBS.map(|(verb, _)| json!({"required": [verb]})),
        "dependentRequired": {"mark": ["as"], "as": ["mark"]},
        "dependentSchemas": {"limit": {"anyOf": [{"required": ["deny"]}, {"required": ["ask"]}]}},
        "properties": {
            "allow": described("Globs", "The tools whose calls run unasked."),
            "ask": described("Globs", "The tools whose calls ask, whatever is allowed or granted."),
            "deny": described("Globs", "The tools whose calls are refused."),
            "mark": described("Globs", "The tools whose calls put the `as` label on the session."),
            "when": described("Conditions", "The rule applies if all of these hold."),
            "unless": described("Conditions", "The rule does not apply if all of these hold."),
            "limit": limit(),
            "as": name("The label that a `mark` puts on the session."),
            "id": name("A name for the rule, and for its count."),
            "message": {"description": "A reminder for the model.", "type": "string"},
            "shadow": {"description": "Only report what it would do.", "type": "boolean"},
        },
    })
}

fn limit() -> Value {
    json!({
        "description": "The rule applies only to a call that would take the session past this.",
        "type": "object",
        "additionalProperties": false,
        "oneOf": [{"required": ["calls"], "maxProperties": 1}, {"required": ["sum", "max"], "maxProperties": 2}],
        "properties": {
            "calls": {"description": "How many calls.", "type": "integer", "minimum": 0},
            "sum": {"description": "The field to add up, such as `input.amount`.", "type": "string"},
            "max": described("Number", "Its greatest total."),
        },
    })
}

fn conditions() -> Value {
    json!({
        "type": "object",
        "minProperties": 1,
        "additionalProperties": false,
        "properties": {
            "principal.id": described("Test", "The end user."),
            "principal.roles": described("Test", "Any of the end user's roles."),
            "session.marks": described("Test", "Any label that a `mark` has put on the session."),
            "command": described("Test", "One whole command, by a pattern such as `git push *`."),
            "command.program": described("Test", "A command's program."),
            "command.subcommand": described("Test", "A command's subcommand, such as `pr view`."),
            "command.effect": described("Test", "`read`, `write`, `destroy` or `secret`."),
            "url": described("Test", "One fetch, by a tool or by a command."),
            "url.host": described("Test", "The host of one fetch."),
            "file.read": described("Test", "One file that a tool or a command reads."),
            "file.write": described("Test", "One file that a tool or a command changes."),
        },
        "patternProperties": {
            "^input\\..": described("Test", "A value in the tool's input."),
            "^principal\\.attributes\\..": described("Test", "An attribute of the end user."),
            "^command\\.options\\.-": described("Test", "A command's option, by any of its names."),
        },
    })
}

fn checks() -> Value {
    json!({
        "type": "object",
        "minProperties": 1,
        "additionalProperties": false,
        "properties": {
            "is": described("Values", "It matches this glob or equals this value, or any in a list."),
            "gt": described("Number", "It is a number above this."),
            "gte": described("Number", "It is a number, and at least this."),
            "lt": described("Number", "It is a number below this."),
            "lte": described("Number", "It is a number, and at most this."),
            "regex": {"description": "The whole of it matches this.", "type": "string"},
            "email": described("Globs", "It is an address that matches, in any letter case."),
            "host": described("Globs", "It is a URL or a host whose host matches."),
            "sql": {"description": "It is SQL that only reads.", "const": "read"},
            "same_as": {"description": "It equals this other field.", "type": "string"},
            "present": {"description": "It is there, or it is not.", "type": "boolean"},
            "optional": {"description": "Its absence counts for the call.", "type": "boolean"},
        },
    })
}

fn described(definition: &str, description: &str) -> Value {
    json!({"description": description, "$ref": format!("#/$defs/{definition}")})
}

fn one_or_more(item: Value) -> Value {
    json!({"anyOf": [item, {"type": "array", "minItems": 1, "items": item}]})
}
