# yaml-language-server: $schema=../molt.schema.json
components:
  Emitter: {burst: 18, destroy: true, life: 500ms, speed: 110, drag: 3, vary: 0.6, gravity: [0, 160], size: 3, color: "#fff3b0", endColor: "#4ce0d2", additive: true, layer: 4}
