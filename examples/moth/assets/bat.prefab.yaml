# yaml-language-server: $schema=../molt.schema.json
components:
  Bat: {speed: 70}
  Velocity: {}
