# yaml-language-server: $schema=../molt.schema.json
name: Offers
components:
  Anchor: {at: [0.5, 0.5], layer: 5, shade: "#0a081470"}
  Stack: {padding: 24, width: 360, color: "#1c1a2af0"}
children:
  - components: {Label: {text: Choose an upgrade, size: 28}}
