package scenefile

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/molt-engine/molt/internal/schema"
)

// rule is a JSON Schema.
type rule = map[string]any

// JSONSchema describes the game's scene and prefab files for editors. It offers the usual spellings, and accepts the others.
func (ts *Types) JSONSchema() []byte {
	w := schemaWriter{rule{}}
	components := rule{}
	for _, k := range ts.kinds {
		s := ts.shapeOf(k.Type.Go)
		components[k.name] = either(w.rule(s), rule{"type": "null"})
		w.addDefaults(s, reflect.ValueOf(k.Default).Elem())
	}
	text, objects := rule{"type": []string{"string", "number"}}, rule{"type": []string{"array", "null"}, "items": rule{"$ref": "#/definitions/object"}}
	keys := rule{"name": text, "id": text, "tags": either(text, rule{"type": "array", "items": text}), "enabled": rule{"type": "boolean"},
		"prefab": rule{"type": "string", "pattern": `\.prefab\.ya?ml$`}, "components": either(w.object("components", components), rule{"type": "null"}),
		"without": either(text, rule{"type": "array", "items": rule{"type": "string", "examples": slices.Sorted(maps.Keys(components))}}), "children": objects}
	w.object("object", keys)
	top := maps.Clone(keys)
	top["version"], top["objects"] = rule{"type": "integer", "minimum": 1, "maximum": version}, objects
	data, _ := json.MarshalIndent(rule{"$schema": "http://json-schema.org/draft-07/schema#", "$comment": `Written by "sandbox check".`,
		"allOf": []rule{w.object("file", top)}, "definitions": w.definitions}, "", "  ")
	return append(data, '\n')
}

type schemaWriter struct{ definitions rule }

func either(rules ...rule) rule { return rule{"anyOf": rules} }

var unsafeInPointer = regexp.MustCompile(`[^A-Za-z0-9_.-]`)

func definitionName(s *shape) string {
	return "type." + unsafeInPointer.ReplaceAllStringFunc(schema.NameOf(s.Type), func(c string) string { return fmt.Sprintf("-%x", c) })
}

func reference(name string) rule { return rule{"$ref": "#/definitions/" + name} }

// object defines a mapping whose keys may be spelled in any way that fold allows.
func (w schemaWriter) object(name string, properties rule) rule {
	patterns := rule{}
	for key := range properties {
		patterns[anySpelling(key)] = true
	}
	w.definitions[name] = rule{"type": "object", "properties": properties, "patternProperties": patterns, "additionalProperties": false}
	return reference(name)
}

func anySpelling(name string) string {
	var letters []string
	for _, r := range fold(name) {
		if unicode.ToUpper(r) != r {
			letters = append(letters, "["+string(r)+string(unicode.ToUpper(r))+"]")
		} else {
			letters = append(letters, regexp.QuoteMeta(string(r)))
		}
	}
	return "^" + strings.Join(letters, "[-_ ]?") + "$"
}

func (w schemaWriter) rule(s *shape) rule {
	none := rule{"type": "null"}
	switch s.form {
	case asBool:
		return either(rule{"type": "boolean"}, rule{"type": "string", "pattern": "^([yY]es|[nN]o|[oO]n|[oO]ff)$"})
	case asInteger:
		return integerRule(s)
	case asFloat:
		return either(rule{"type": "number"}, rule{"type": "string", "pattern": `^[-+0-9. ]+(deg|°)$`})
	case asString, asText:
		return rule{"type": []string{"string", "number", "boolean", "null"}}
	case asDuration:
		return either(rule{"type": "string", "pattern": `^-?([0-9.]+ ?(ns|us|µs|ms|s|m|h) ?)+$`, "examples": []string{"1.5s", "200ms"}}, rule{"const": 0})
	case asColor:
		return rule{"type": []string{"string", "integer", "array", "object"}, "format": "color", "examples": []string{"#ff8800", "orange"}}
	case asReference:
		return rule{"type": []string{"string", "null"}, "description": "The path of an object: /Boss from the top, or Gun and ../Door from this one."}
	case asPointer:
		return either(w.recursive(s.elem), none)
	case asList:
		items := w.recursive(s.elem)
		list := rule{"type": []string{"array", "null"}, "items": items}
		if s.Kind() == reflect.Array {
			list["maxItems"] = s.Len()
		} else if s.elem.form == asString {
			return either(list, items)
		}
		return list
	case asMap:
		return rule{"type": []string{"object", "null"}, "additionalProperties": w.recursive(s.elem)}
	case asFields:
		return w.fields(s)
	case asAnything:
		return rule{}
	}
	return rule{"not": rule{}}
}

// recursive is rule for an element, which may be of the type that holds it.
func (w schemaWriter) recursive(s *shape) rule {
	if s.form != asList && s.form != asMap && s.form != asPointer {
		return w.rule(s)
	}
	name := definitionName(s)
	if w.definitions[name] == nil {
		w.definitions[name] = rule{}
		w.definitions[name] = w.rule(s)
	}
	return reference(name)
}

func (w schemaWriter) fields(s *shape) rule {
	name := definitionName(s)
	if w.definitions[name] == nil {
		w.definitions[name] = rule{}
		properties := rule{}
		for _, f := range slices.Backward(s.fields) {
			if f.form != unwritable {
				properties[lowerCamel(f.name)] = w.rule(f.shape)
			}
		}
		w.object(name, properties)
	}
	if s.vector {
		return either(reference(name), rule{"type": "array", "minItems": 2, "maxItems": len(s.fields)}, rule{"type": "string", "pattern": "[0-9].*[, ].*[0-9]"})
	}
	return either(reference(name))
}

func integerRule(s *shape) rule {
	number := rule{"type": "integer", "minimum": 0}
	if reflect.Zero(s.Type).CanInt() {
		number["minimum"] = int64(-1) << (s.Bits() - 1)
		number["maximum"] = uint64(1)<<(s.Bits()-1) - 1
	} else {
		number["maximum"] = ^uint64(0) >> (64 - s.Bits())
	}
	if s.Bits() == 64 { // which editors would round
		delete(number, "maximum")
		if number["minimum"] != 0 {
			delete(number, "minimum")
		}
	}
	if s.enum == nil {
		return number
	}
	var spellings []string
	for _, name := range s.constantNames() {
		spellings = append(spellings, anySpelling(name))
	}
	name := either(rule{"enum": s.constantNames()}, rule{"type": "string", "pattern": strings.Join(append(spellings, `\|`), "|")})
	return either(name, number, rule{"type": "array", "items": name})
}

// addDefaults shows the simple defaults of a component's fields.
func (w schemaWriter) addDefaults(s *shape, v reflect.Value) {
	if s.form != asFields {
		return
	}
	properties := w.definitions[definitionName(s)].(rule)["properties"].(rule)
	for _, f := range s.fields {
		property, _ := properties[lowerCamel(f.name)].(rule)
		switch value := f.in(v); {
		case property == nil || value.IsZero():
		case f.enum != nil || f.form == asDuration:
			property["default"] = fmt.Sprint(value.Interface())
		case f.form == asFloat && !math.IsInf(value.Float(), 0) && !math.IsNaN(value.Float()), f.form == asBool, f.form == asInteger, f.form == asString:
			property["default"] = value.Interface()
		}
	}
}
