# yaml-language-server: $schema=../molt.schema.json
name: Hero
components:
  Hero: {speed: 135, grip: 1100, jump: 300, airJumps: 1, hearts: 3}
  Mover: {}
  Collider: {size: [8, 12], offset: [0, 2], layer: 1}
  Sprite: {image: assets/things.png, cell: [16, 16], layer: 3}
  Animation:
    clip: idle
    clips:
      idle: {frames: [0, 1], each: 300ms}
      run: {frames: [2, 0, 3, 1], each: 80ms}
      rise: {frames: [4]}
      fall: {frames: [5]}
children:
  - name: Glow
    components:
      Sprite: {image: assets/glow.png, smooth: true, additive: true, color: "#ff9a3c", alpha: 0.45, layer: 2}
      Transform: {scaleX: 1.3, scaleY: 1.3}
      Emitter: {rate: 14, area: [6, 6], life: 700ms, speed: 16, direction: -90deg, focus: 0.7, vary: 0.5, size: 2, color: "#ffd166", endColor: "#ef476f", additive: true, layer: 2}
