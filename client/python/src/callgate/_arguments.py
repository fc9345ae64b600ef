"""A call's arguments as its tool will get them, once pydantic has had its way with them."""

import json
from collections.abc import Mapping

from pydantic import BaseModel, RootModel
from pydantic_core import to_jsonable_python


def input_json(arguments: object, schema: type[BaseModel] | None) -> str:
    """Raises `ValueError` for arguments that do not fit the schema, or that JSON cannot hold."""
    if schema is not None:
        arguments = schema.model_validate_json(json.dumps(arguments))
    plain = _plain(arguments)
    if not isinstance(plain, dict):
        raise ValueError("the arguments are not a JSON object")
    return json.dumps(plain, allow_nan=False, ensure_ascii=False)


def _plain(value: object) -> object:
    """Unlike `model_dump`, it hides no field, and is the same each time for the same call."""
    if isinstance(value, RootModel):
        return _plain(value.root)
    if isinstance(value, BaseModel):
        fields = dict(value.model_extra or {})
        for name, field in type(value).model_fields.items():
            # A factory may give a new id or time on each try, which no approval would match.
            if name in value.model_fields_set or field.default_factory is None:
                alias = field.validation_alias
                fields[alias if isinstance(alias, str) else name] = getattr(value, name)
        return _plain(fields)
    if isinstance(value, Mapping):
        return {to_jsonable_python(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, set | frozenset):
        return sorted((_plain(item) for item in value), key=json.dumps)
    return to_jsonable_python(value)
