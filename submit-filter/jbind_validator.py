"""Flux's submit check for hwperf: turns away what the prolog would refuse.

Name this file in ingest.validator.plugins. Where the scheduler gives every job whole nodes unasked,
as Fluxion's lonodex does, add --hwperf-whole-nodes to ingest.validator.args.
"""

import errno
from argparse import ArgumentParser, Namespace
from typing import Any, Dict, List, Optional, Tuple

from flux.job.validator import ValidatorPlugin

PROPERTY = "hwperf"
SCOPES = ("cpu", "gpu", "all", "")


def asks(constraint: Dict[str, Any], positive: bool = True) -> bool:
    """Whether the constraint (RFC 31) names the property other than to avoid it."""
    if (PROPERTY if positive else "^" + PROPERTY) in constraint.get("properties", []):
        return True
    return any(
        asks(operand, positive != (operator == "not"))
        for operator in ("and", "or", "not")
        for operand in constraint.get(operator, [])
    )


def exclusive(resources: List[Dict[str, Any]]) -> bool:
    """Whether every branch of the request lies on nodes that the job has alone."""
    return bool(resources) and all(
        entry.get("exclusive") is True
        if entry["type"] == "node"
        else exclusive(entry.get("with", []))
        for entry in resources
    )


def obstacle(jobspec: Dict[str, Any], whole_nodes: bool) -> Optional[str]:
    system = jobspec["attributes"].get("system", {})
    if not asks(system.get("constraints", {})):
        if PROPERTY in system:
            return "the hwperf attribute only narrows a request; add --requires=hwperf"
        return None
    scope = system.get(PROPERTY, "all")
    if str(scope).strip().lower() not in SCOPES:
        return f"hwperf must be cpu, gpu or all, not {scope!r:.60}"
    if not whole_nodes and not exclusive(jobspec["resources"]):
        return "hwperf needs whole nodes: give a node count with -N, and add --exclusive"
    return None


class Validator(ValidatorPlugin):
    def __init__(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--hwperf-whole-nodes",
            action="store_true",
            help="the scheduler gives every job whole nodes, so hwperf needs no --exclusive",
        )
        self.whole_nodes = False

    def configure(self, args: Namespace) -> None:
        self.whole_nodes = args.hwperf_whole_nodes

    def validate(self, job: Any) -> Optional[Tuple[int, str]]:
        try:
            found = obstacle(job.jobspec, self.whole_nodes)
        except (AttributeError, KeyError, TypeError, RecursionError):
            # A malformed jobspec is for Flux's own validator, and the prolog grants it nothing.
            return None
        return (errno.EINVAL, f"jbind: {found}") if found else None
