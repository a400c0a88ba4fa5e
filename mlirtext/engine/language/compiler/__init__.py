"""From the text of a rule file to Python code. Only a run with a cold cache imports this."""
