# yaml-language-server: $schema=../molt.schema.json
objects:
  - name: Moth
    components:
      Transform: {x: 480, y: 270}
      Velocity: {}
      Moth: {thrust: 1500}
      Glow: {radius: 46}
