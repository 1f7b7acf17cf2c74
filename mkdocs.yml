site_name: tileproof
site_description: Verifies 2048 games, finds bugs in 2048 engines and draws boards
site_dir: target/site
strict: true
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections, search.highlight]
markdown_extensions:
  - pymdownx.superfences
  - toc: { permalink: true }
nav:
  - Home: README.md
  - install.md
  - Tutorials:
      - Verify the scores of your own game: tutorial-scores.md
      - Find a bug in an engine: tutorial-engine.md
      - Illustrate a guide: tutorial-diagrams.md
  - When you are stuck: [faq.md, codes.md, concepts.md]
  - Leaderboards: [verify.md, standings.md, tickets.md, server.md, audit.md]
  - Engines: [logs.md, test-engine.md, test-page.md, ci.md, statistics.md]
  - Writing and playing: [diagrams.md, review.md, play.md, strategy.md]
  - Libraries: [python.md, javascript.md, rust.md, api.md]
  - Reference:
      - log-reference.md
      - formats.md
      - sites.md
      - rules.md
      - files.md
      - performance.md
      - compatibility.md
      - architecture.md
