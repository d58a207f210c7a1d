# yaml-language-server: $schema=../molt.schema.json
name: Spring
components:
  Spring: {speed: 550}
  Collider: {size: [14, 6], offset: [0, 3], trigger: true}
  Sprite: {image: assets/things.png, cell: [16, 16], frame: 14, layer: 1}
  Animation: {clips: {throw: {frames: [15, 15, 14], once: true}}}
