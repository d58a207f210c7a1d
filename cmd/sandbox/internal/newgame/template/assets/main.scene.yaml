# yaml-language-server: $schema=../molt.schema.json
objects:
  - name: Player
    components:
      Transform: {x: 320, y: 180}
      Player: {speed: 200} # Try 600, and save.
      Disc: {radius: 14, color: lightskyblue}

  - {prefab: assets/coin.prefab.yaml, components: {Transform: {x: 120, y: 80}}}
  - {prefab: assets/coin.prefab.yaml, components: {Transform: {x: 520, y: 80}}}
  - {prefab: assets/coin.prefab.yaml, components: {Transform: {x: 120, y: 280}}}
  - {prefab: assets/coin.prefab.yaml, components: {Transform: {x: 520, y: 280}}}
