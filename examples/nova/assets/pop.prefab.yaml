# yaml-language-server: $schema=../molt.schema.json
components:
  Emitter: {burst: 4, destroy: true, life: 400ms, speed: 150, drag: 4, vary: 0.6, size: 7, endSize: 0.2, color: white, endColor: "#ff7b54", additive: true, layer: 2}
