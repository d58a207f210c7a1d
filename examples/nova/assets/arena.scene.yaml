# yaml-language-server: $schema=../molt.schema.json
objects:
  - name: Ship
    components:
      Transform: {}
      Ship: {speed: 290, guns: 3, volleys: 8, pierce: 4, nova: 300, recharge: 0.14, repair: 0.035, shield: 1, charge: 1}
      Shape: {points: [[22, 0], [-14, 14], [-7, 0], [-14, -14]], color: white, layer: 4}
      Emitter: {rate: 90, area: [4, 4], life: 450ms, speed: 140, direction: 180deg, focus: 0.9, vary: 0.4, size: 11, endSize: 0.1, color: "#4cc9f0", additive: true, layer: 3}
  - name: Compass
    components:
      Shape: {points: [[62, -8], [72, 0], [62, 8]], stroke: 3, open: true, color: "#ffb703", layer: 4}
  - name: Camera
    components:
      Lens: {height: 960}
      Follow: {target: /Ship, lag: 160ms}
      Background: {color: "#070814"}
  - name: Stars
    components:
      Transform: {scaleX: 7, scaleY: 7}
      Sprite: {image: assets/stars.png, smooth: true, layer: -1}
  - name: Edge
    components:
      Shape: {radius: 2700, stroke: 8, color: "#4cc9f0", alpha: 0.4}

  - {prefab: assets/hive.prefab.yaml, components: {Transform: {x: 900, y: -160}}}
  - {prefab: assets/hive.prefab.yaml, components: {Transform: {x: -880, y: 260}, Hive: {color: "#7b8cff"}}}
  - {prefab: assets/hive.prefab.yaml, components: {Transform: {x: -260, y: -1000}, Hive: {color: "#43e6a4", health: 2000}}}
  - {prefab: assets/hive.prefab.yaml, components: {Transform: {x: 300, y: 1040}, Hive: {color: "#ffa24c", health: 2000}}}
  - {prefab: assets/hive.prefab.yaml, components: {Transform: {x: 1100, y: -1560}, Hive: {color: "#c77dff", health: 5000, rate: 2}}}
  - {prefab: assets/hive.prefab.yaml, components: {Transform: {x: 1700, y: 980}, Hive: {color: "#4cc9f0", health: 5000, rate: 2}}}
  - {prefab: assets/hive.prefab.yaml, components: {Transform: {x: -1100, y: 1600}, Hive: {color: "#f9e45b", health: 8000, rate: 3}}}
  - {prefab: assets/hive.prefab.yaml, components: {Transform: {x: -1700, y: -960}, Hive: {color: "#ff4d4d", health: 8000, rate: 3}}}

  - name: Dashboard
    components:
      HUD: {}
      Dashboard: {shield: Shield, charge: Charge, level: Level, score: Score, compass: /Compass}
    children:
      - {components: {Transform: {x: 12, y: 44}, Shape: {size: [310, 68], radius: 8, pivot: &left [-0.5, 0], color: "#070814", alpha: 0.7}}}
      - {components: {Transform: {x: 22, y: 44}, Text: {text: "Shield\nNova\nUpgrade", size: 15, pivot: *left, layer: 1}}}
      - {name: Shield, components: {Transform: {x: 92, y: 25}, Shape: {size: [220, 10], radius: 5, pivot: *left, color: "#43e6a4", layer: 1}}}
      - {name: Charge, components: {Transform: {x: 92, y: 44}, Shape: {size: [220, 10], radius: 5, pivot: *left, color: "#4cc9f0", layer: 1}}}
      - {name: Level, components: {Transform: {x: 92, y: 63}, Shape: {size: [220, 10], radius: 5, pivot: *left, color: "#ffb703", layer: 1}}}
      - {name: Score, components: {HUD: {anchor: [1, 0]}, Transform: {x: -18, y: 40}, Text: {size: 20, pivot: [0.5, 0]}}}
