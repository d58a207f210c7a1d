# yaml-language-server: $schema=../molt.schema.json
name: Gem
components:
  Gem: {}
  Collider: {radius: 7, trigger: true}
  Sprite: {image: assets/things.png, cell: [16, 16], frame: 8, layer: 1}
  Animation: {clip: turn, clips: {turn: {frames: [8, 9, 10, 9], each: 140ms}}}
children:
  - components:
      Sprite: {image: assets/glow.png, smooth: true, additive: true, color: "#4ce0d2", alpha: 0.3}
      Transform: {scaleX: 0.5, scaleY: 0.5}
