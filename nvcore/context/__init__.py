"""The model that decides each occurrence of a word by its neighbours."""
