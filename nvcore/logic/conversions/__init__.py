"""Fixed rewritings of a form into other languages. Each raises an InputError for a form that has no counterpart."""

from nvcore.logic.conversions.action_laws import to_action_law
from nvcore.logic.conversions.asp import to_asp
from nvcore.logic.conversions.first_order import to_first_order
from nvcore.logic.conversions.realm import read_realm_names, to_realm
from nvcore.logic.conversions.temporal import to_temporal

__all__ = ["read_realm_names", "to_action_law", "to_asp", "to_first_order", "to_realm", "to_temporal"]
