"""The verdict, as a pure function of the evidence. No other module assigns one."""

from enum import StrEnum

from .evidence import CallEvidence, Evidence


class Verdict(StrEnum):
    AGREES = "agrees"
    CONVENTION = "convention"
    UNCONVERGED = "unconverged"
    WRONG = "wrong"
    FRAGILE = "fragile"
    INCONCLUSIVE = "inconclusive"


def decide_verdict(evidence: Evidence) -> Verdict:
    if evidence.patch_verified:
        return Verdict.WRONG
    if not evidence.has_comparisons:
        return Verdict.INCONCLUSIVE
    if evidence.ordinary_case_fails:
        return _decide_for_failures(evidence)
    if evidence.needs_options:
        return Verdict.CONVENTION
    if evidence.hard_case_fails or evidence.secondary_interface_fails:
        return Verdict.FRAGILE
    return Verdict.AGREES


def _decide_for_failures(evidence: Evidence) -> Verdict:
    if not evidence.fault_verified:
        if evidence.early_stop_verified:
            return Verdict.UNCONVERGED
        if evidence.benign_cause_possible:
            return Verdict.INCONCLUSIVE
    if evidence.call in (None, CallEvidence.GUESSED):
        return Verdict.INCONCLUSIVE
    return Verdict.WRONG
