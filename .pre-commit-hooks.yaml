- id: forewarn-check
  name: forewarn check
  description: Runs the affected tests, and stops a push for a new failure or a crash.
  # Building forewarn takes minutes, so the hook uses the one that is installed.
  language: system
  entry: forewarn check
  stages: [pre-push]
  pass_filenames: false
  always_run: true
