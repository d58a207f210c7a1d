# yaml-language-server: $schema=../molt.schema.json
name: Coin
components:
  Coin: {worth: 1}
  Shape: {radius: 9, color: gold}
