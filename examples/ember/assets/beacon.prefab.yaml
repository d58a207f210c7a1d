# yaml-language-server: $schema=../molt.schema.json
name: Beacon
prefab: assets/lamp.prefab.yaml
without: [Checkpoint]
components:
  Beacon: {}
  Sprite: {frame: 17}
children:
  - name: Flame
    components:
      Transform: {scaleX: 3, scaleY: 3}
      Emitter: {rate: 160, speed: 80, size: 11, life: 900ms}
