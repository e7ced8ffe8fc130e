"""The audit of a toss study: reasons to look again, never proof."""

from fakecoin.study.audit.checks import Audit, audit_study
from fakecoin.study.audit.findings import Finding, findings
from fakecoin.study.audit.sampling import Pick, trials_to_recode

__all__ = ["Audit", "Finding", "Pick", "audit_study", "findings", "trials_to_recode"]
