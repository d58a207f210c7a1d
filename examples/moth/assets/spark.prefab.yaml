# yaml-language-server: $schema=../molt.schema.json
components:
  Spark: {}
  Glow: {radius: 18}
