"""The course in other languages: one copy of the code, and a catalog of translated text."""
