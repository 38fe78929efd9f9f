"""The wire format, version 1: one JSON object on each line. docs/protocol.md specifies it."""

import json
from collections.abc import Mapping
from typing import Any

from ...errors import InputError
from ...numeric import expm1, log
from .messages import Failure, FailureKind, Request, Response

FORMAT = 1
OUTPUTS = ("log_proba", "proba", "discriminants", "labels")

type Message = dict[str, Any]


def format_request(request: Request) -> Message:
    data = {"X": request.X, "y": request.y, "X_test": request.X_test}
    return {"format": FORMAT, "id": request.id} | data


def parse_reply(reply: Message) -> Response:
    """Return the response that a reply stands for. Its outputs are validated against their case."""
    for kind in FailureKind.REFUSED, FailureKind.ERROR:
        if reply.get(kind) is not None:
            return Response(failure=Failure(kind, " ".join(str(reply[kind]).split())[:200]))
    return Response({key: reply[key] for key in OUTPUTS if key in reply})


def parse_message(line: str) -> Message:
    """Return one line as a JSON object with an id, or raise InputError."""
    try:
        reply = json.loads(line)
    except (ValueError, RecursionError):
        reply = None
    if not isinstance(reply, dict) or not isinstance(reply.get("id"), str):
        raise InputError(f"not a JSON object with an id: {line.strip()[:60]!r}")
    return reply


def read_outputs(reply: Mapping[str, Any], query_count: int, K: int) -> dict[str, Any]:
    """Return rows of K floats, or labels, for each output. Raise InputError if one is invalid."""
    outputs = {}
    for key in OUTPUTS:
        if reply.get(key) is not None:
            try:
                outputs[key] = _parse_output(key, reply[key], query_count, K)
            except (ValueError, TypeError, OverflowError) as error:
                raise InputError(f"its {key} are garbled: {error}") from None
    if not outputs:
        raise InputError(f"the reply has none of {', '.join(OUTPUTS)}")
    return outputs


def _parse_output(key: str, value: Any, query_count: int, K: int) -> Any:
    items = value if isinstance(value, list) else [value]
    if query_count == 1 and len(items) == K and key != "labels":  # a lone row, unwrapped
        items = [items]
    rows = [list(map(_parse_number, item if isinstance(item, list) else [item])) for item in items]
    if len(rows) != query_count:
        raise ValueError(f"{len(rows)} rows for {query_count} queries")
    if key == "labels":
        if invalid_rows := [row for row in rows if len(row) != 1 or row[0] not in range(K)]:
            raise ValueError(f"{str(invalid_rows[0])[:40]} is not one of the labels 0 to {K - 1}")
        return [int(label) for (label,) in rows]
    if K == 2:
        rows = [_expand_to_two_classes(key, *row) if len(row) == 1 else row for row in rows]
    if invalid_rows := [row for row in rows if len(row) != K]:
        raise ValueError(f"{len(invalid_rows[0])} columns for {K} classes")
    return rows


def _parse_number(value: Any) -> float:
    return float("nan" if value is None or value == "NA" else value)


def _expand_to_two_classes(key: str, value: float) -> list[float]:
    """One number for two classes belongs to class 1."""
    if key == "log_proba":
        return [log(-expm1(value)) if value <= 0 else float("nan"), value]
    return [1 - value, value] if key == "proba" else [0.0, value]
