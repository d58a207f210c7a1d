objects:
  - name: Hero
    components: {Transform: {}, Velocity: {x: 6}, Health: {hp: 50}}
