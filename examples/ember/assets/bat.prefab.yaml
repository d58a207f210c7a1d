# yaml-language-server: $schema=../molt.schema.json
name: Bat
components:
  Hazard: {soft: true}
  Collider: {radius: 5, trigger: true}
  Sprite: {image: assets/things.png, cell: [16, 16], frame: 11, layer: 2}
  Animation: {clip: flap, clips: {flap: {frames: [11, 12], each: 130ms}}}
  Tweens:
    - {field: Transform.y, to: 44, relative: true, over: 1.3s, ease: Smooth, mode: PingPong}
    - {field: Transform.x, to: 20, relative: true, over: 2.1s, ease: Smooth, mode: PingPong}
