package actions

import (
	"encoding"
	"encoding/json"
	"reflect"
)

// Schema returns the JSON Schema of an object with those fields. It keeps to the keywords that every
// model provider takes: no references, and no unions unless a type lists its JSONTypes.
func Schema(fields []Field) map[string]any {
	properties, required := map[string]any{}, []string{}
	for _, f := range fields {
		property := typeSchema(f.Type)
		if items, isList := property["items"].(map[string]any); isList && f.Enum != nil {
			items["enum"] = f.Enum
		} else if f.Enum != nil {
			property["enum"] = f.Enum
		}
		if f.Help != "" {
			property["description"] = f.Help
		}
		if properties[f.Name] = property; f.Required {
			required = append(required, f.Name)
		}
	}
	schema := map[string]any{"type": "object", "properties": properties}
	if len(required) > 0 {
		schema["required"] = required
	}
	return schema
}

func typeSchema(t reflect.Type) map[string]any {
	if either, ok := reflect.New(t).Interface().(interface{ JSONTypes() []string }); ok {
		return map[string]any{"type": either.JSONTypes()}
	}
	name := "string"
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Pointer:
		return typeSchema(t.Elem())
	case t == reflect.TypeFor[Duration](), zero.CanFloat():
		name = "number"
	case t == reflect.TypeFor[json.RawMessage](), t.Kind() == reflect.Map:
		name = "object"
	case reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
	case t.Kind() == reflect.Slice:
		return map[string]any{"type": "array", "items": typeSchema(t.Elem())}
	case t.Kind() == reflect.Struct:
		return Schema(fieldsOf(t))
	case t.Kind() == reflect.Bool:
		name = "boolean"
	case zero.CanInt():
		name = "integer"
	}
	return map[string]any{"type": name}
}
