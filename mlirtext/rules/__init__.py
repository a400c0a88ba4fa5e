"""The built-in rule sets, a folder each, and the loading of rule files."""
