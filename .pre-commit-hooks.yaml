# Lets a repository of annotations run nifcat before each commit. See docs/validation.md.
- id: nifcat-validate
  name: nifcat validate
  description: Checks entity-linking annotations against nifcat's shapes.
  language: python
  entry: nifcat validate
  # Only a project knows which of its sheets and JSON files are annotations, so it sets `files`.
  files: \.(ttl|nt|nq|trig|jsonld)(\.gz)?$
  exclude: (^|/)entities\.ttl$
  require_serial: true
