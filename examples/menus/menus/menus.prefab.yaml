name: Menus
components: {Keep: {}}
children:
  - name: Title
    components:
      Anchor: &middle {at: [0.5, 0.5], layer: 10, shade: "#0a0814a8"}
      Stack: {gap: 10}
    children:
      - {name: Name, components: {Label: {size: 88, color: "#ffc857"}}}
      - {name: Tagline, components: {Label: {size: 18}}}
      - name: Buttons
        components: {Stack: {padding: 24, width: 320}}
        children:
          - {name: Continue, components: {Button: {text: Continue}}}
          - {name: New game, components: {Button: {text: New game}}}
          - {name: Options, components: {Button: {text: Options}}}
          - {name: Quit, components: {Button: {text: Quit}}}

  - name: Pause
    components:
      Anchor: *middle
      Stack: &panel {padding: 24, width: 320, color: "#1c1a2af0"}
    children:
      - {components: {Label: {text: Paused, size: 32}}}
      - {name: Resume, components: {Button: {text: Resume}}}
      - {name: Options, components: {Button: {text: Options}}}
      - {name: Leave, components: {Button: {text: Leave to the title}}}

  - name: Options
    components: {Anchor: *middle, Stack: *panel}
    children:
      - {name: Music, components: {Slider: {text: Music, step: 0.1}}}
      - {name: Effects, components: {Slider: {text: Effects, step: 0.1}}}
      - {name: Fullscreen, components: {Button: {text: Fullscreen}}}
      - {name: Keys, components: {Stack: {}}}
      - {name: Back, components: {Button: {text: Back}}}

  - name: End
    components: {Anchor: *middle, Stack: *panel}
    children:
      - {name: Headline, components: {Label: {size: 36, color: "#ffc857"}}}
      - {name: Detail, components: {Label: {}}}
      - {name: New game, components: {Button: {text: Play again}}}
      - {name: Leave, components: {Button: {text: Leave to the title}}}
