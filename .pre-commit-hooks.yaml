# A changed replay or default can make any page stale, so each hook reads the whole repository.
- id: tileproof-docs
  name: refresh 2048 diagrams
  description: Redraws the diagrams that are out of date, and fails if one is wrong.
  entry: tileproof docs --allow-empty
  args: [.]
  language: rust
  pass_filenames: false
  always_run: true
- id: tileproof-docs-check
  name: check 2048 diagrams
  description: Fails if a diagram is out of date or wrong, and writes nothing.
  entry: tileproof docs --check --allow-empty
  args: [.]
  language: rust
  pass_filenames: false
  always_run: true
