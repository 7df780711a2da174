collect_ignore = ["recipes.py"]  # importing it runs them all
