"""The files that users write and keep: tables and models."""

from nvcore.logic.storage.models import load_model, save_model

__all__ = ["load_model", "save_model"]
