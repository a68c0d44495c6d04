"""What a commit's message says about it being a bug fix."""

from jitguard.linking.messages.evidence import Evidence
from jitguard.linking.messages.introducers import named_introducers
from jitguard.linking.messages.rules import MessageRules

__all__ = ["Evidence", "MessageRules", "named_introducers"]
