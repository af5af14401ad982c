# For Records, set `files` in your own configuration: their names follow no pattern.
- id: assay
  name: assay verify
  description: Checks that KNOBE files and nomue Records still match their seals.
  entry: assay verify
  language: golang
  files: '\.knobe\.md$|\.nomue\.json$'
  require_serial: true
