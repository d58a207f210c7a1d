# yaml-language-server: $schema=../molt.schema.json
name: Lift
components:
  Collider: {size: [48, 6], oneWay: true}
  Sprite: {image: assets/things.png, region: [32, 32, 48, 8], layer: 1}
  Tweens: [{field: Transform.x, to: 112, relative: true, over: 2.6s, ease: Smooth, mode: PingPong}]
