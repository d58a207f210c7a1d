# yaml-language-server: $schema=../molt.schema.json
name: Spikes
components:
  Hazard: {}
  Collider: {size: [12, 5], offset: [0, 5], trigger: true}
  Sprite: {image: assets/things.png, cell: [16, 16], frame: 13, layer: 1}
