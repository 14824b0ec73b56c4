"""JSON as every command prints it."""

import json


def format_json(data: object) -> str:
    return json.dumps(data, indent=2, ensure_ascii=False) + "\n"
