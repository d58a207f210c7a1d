# yaml-language-server: $schema=../molt.schema.json
name: Hive
components:
  Hive: {drones: 2500, reach: 620, rate: 1, health: 900, color: "#ff5d8f"}
  Shape: {points: [[46, 0], [23, 40], [-23, 40], [-46, 0], [-23, -40], [23, -40]], stroke: 6, color: "#fff1e6", layer: 2}
  Tweens: [{field: Transform.rotation, to: 60deg, relative: true, over: 1.5s, mode: Loop}]
children:
  - name: Core
    components:
      Transform: {scaleX: 4, scaleY: 4}
      Sprite: {image: assets/glow.png, smooth: true, additive: true, color: "#ffb703", layer: 2}
      Tweens: [{field: Sprite.alpha, to: 0.5, over: 600ms, ease: Smooth, mode: PingPong}]
