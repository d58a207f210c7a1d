# yaml-language-server: $schema=../molt.schema.json
components:
  Bolt: {}
  Shape: {size: [26, 4], color: "#bff6ff", additive: true, layer: 2}
