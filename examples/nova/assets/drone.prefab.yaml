# yaml-language-server: $schema=../molt.schema.json
components:
  Drone: {speed: 150, sight: 210}
  Sprite: {image: assets/drone.png, smooth: true, additive: true, layer: 1}
