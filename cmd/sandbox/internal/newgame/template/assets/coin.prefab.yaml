# yaml-language-server: $schema=../molt.schema.json
name: Coin
components:
  Transform: {}
  Coin: {worth: 1}
  Disc: {radius: 6, color: gold}
