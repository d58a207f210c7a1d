# yaml-language-server: $schema=../molt.schema.json
name: Lamp
components:
  Checkpoint: {}
  Collider: {size: [12, 120], offset: [0, -50], trigger: true}
  Sprite: {image: assets/things.png, cell: [16, 16], frame: 16}
children:
  - name: Flame
    enabled: false
    components:
      Transform: {y: -5}
      Sprite: {image: assets/glow.png, smooth: true, additive: true, color: "#ff9a3c", alpha: 0.6}
      Emitter: {rate: 50, area: [4, 2], life: 600ms, speed: 30, direction: -90deg, focus: 0.8, vary: 0.5, size: 6, endSize: 0.2, color: "#ffd166", endColor: "#ef476f", additive: true, layer: 1}
