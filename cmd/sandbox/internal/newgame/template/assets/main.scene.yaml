# yaml-language-server: $schema=../molt.schema.json
objects:
  - name: Player
    components:
      Transform: {x: 480, y: 270}
      Player: {speed: 200, label: /Score} # Try a speed of 600, and save.
      Shape: {radius: 22, color: lightskyblue}

  - name: Score
    components:
      Transform: {x: 16, y: 12}
      HUD: {}
      Text: {size: 24, pivot: [-0.5, -0.5]}
      Background: {color: "#161822"}

  - {prefab: assets/coin.prefab.yaml, components: {Transform: {x: 180, y: 120}}}
  - {prefab: assets/coin.prefab.yaml, components: {Transform: {x: 780, y: 120}}}
  - {prefab: assets/coin.prefab.yaml, components: {Transform: {x: 180, y: 420}}}
  - {prefab: assets/coin.prefab.yaml, components: {Transform: {x: 780, y: 420}}}
