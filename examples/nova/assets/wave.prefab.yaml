# yaml-language-server: $schema=../molt.schema.json
components:
  Wave: {}
  Shape: {radius: 1, stroke: 14, color: "#bff6ff", additive: true, layer: 3}
  Emitter: {burst: 260, life: 650ms, speed: 900, drag: 2.5, vary: 0.8, size: 9, color: white, endColor: "#4cc9f0", additive: true, layer: 3}
