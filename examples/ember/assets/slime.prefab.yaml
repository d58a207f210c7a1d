# yaml-language-server: $schema=../molt.schema.json
name: Slime
components:
  Hazard: {soft: true}
  Walker: {speed: 30}
  Mover: {}
  Collider: {size: [12, 8], offset: [0, 4], layer: 2, ignores: [2]}
  Sprite: {image: assets/things.png, cell: [16, 16], frame: 6, layer: 2}
  Animation: {clip: creep, clips: {creep: {frames: [6, 7], each: 220ms}}}
