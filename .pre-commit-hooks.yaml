# Flags stand in `entry`, since a user's `args` replace a hook's. The commands share out their own work.
- id: mlirtext
  name: mlirtext
  description: Rewrite MLIR in place, with the rules in `args` or in the configuration.
  entry: mlirtext rewrite --hook -i
  language: python
  files: \.mlir$
  require_serial: true
- id: mlirtext-check
  name: mlirtext check
  description: Report syntax errors, undefined names, wrong types, dead directives, and what verifier rules find.
  entry: mlirtext check --hook
  language: python
  files: \.mlir$
  require_serial: true
- id: mlirtext-golden
  name: mlirtext golden
  description: Run all golden cases, or those in the folders in `args`, when a case or a rule file changes.
  entry: mlirtext golden --hook
  language: python
  files: \.(mlir|rules|expected\.txt)$
  pass_filenames: false
