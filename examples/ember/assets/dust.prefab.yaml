# yaml-language-server: $schema=../molt.schema.json
components:
  Emitter: {burst: 7, destroy: true, life: 350ms, speed: 40, drag: 4, vary: 0.5, size: 4, endSize: 0.3, color: "#d9c7e8", alpha: 0.7, layer: 2}
