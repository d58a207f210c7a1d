# yaml-language-server: $schema=../molt.schema.json
# What every level has. A level overrides Map and Sky.
name: Stage
children:
  - name: Camera
    components:
      Lens: {height: 270, pixelPerfect: true}
      Follow: {lag: 140ms, deadZone: [24, 40]}
    children:
      - name: Sky
        components:
          Shape: {size: [2000, 560], layer: -9}
          Material: {shader: assets/sky.kage, uniforms: {Zenith: [0.10, 0.08, 0.26], Horizon: [0.95, 0.48, 0.42]}}
  - name: Far hills
    components:
      Sprite: {image: assets/hills.png, cell: [1152, 180], color: "#6b4a86", layer: -8}
      Parallax: {share: 0.85, period: 288, y: 52}
  - name: Near hills
    components:
      Sprite: {image: assets/hills.png, cell: [1152, 180], frame: 1, color: "#3a2c5c", layer: -7}
      Parallax: {share: 0.6, period: 288, y: 78}
  - name: Map
    components:
      TileMap:
        image: assets/tiles.png
        cell: [16, 16]
        legend:
          "#": {solid: true, joined: true}
          "=": {frame: 16, oneWay: true}
          ",": {frame: 17}
          "*": {frame: 18}
      Level:
        prefabs:
          P: assets/hero.prefab.yaml
          o: assets/gem.prefab.yaml
          s: assets/slime.prefab.yaml
          b: assets/bat.prefab.yaml
          "^": assets/spikes.prefab.yaml
          J: assets/spring.prefab.yaml
          L: assets/lamp.prefab.yaml
          B: assets/beacon.prefab.yaml
  - name: Scoreboard
    components:
      HUD: {}
      Scoreboard: {hearts: Hearts, gems: Gems}
    children:
      - {name: Hearts, components: {Transform: {x: 18, y: 28}, Text: {size: 34, color: "#ef476f", pivot: [-0.5, 0]}}}
      - {components: {Transform: {x: 30, y: 66, scaleX: 2, scaleY: 2}, Sprite: {image: assets/things.png, cell: [16, 16], frame: 8}}}
      - {name: Gems, components: {Transform: {x: 50, y: 66}, Text: {size: 24, pivot: [-0.5, 0]}}}
