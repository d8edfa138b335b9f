package logs

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// formatArguments writes the arguments of console.log as DevTools would, %s and its kin included.
func formatArguments(args []gjson.Result) string {
	var parts []string
	if len(args) > 1 && args[0].Get("type").Str == "string" {
		var first string
		first, args = substitute(args[0].Get("value").Str, args[1:])
		parts = append(parts, first)
	}
	for _, arg := range args {
		parts = append(parts, formatValue(arg))
	}
	return strings.Join(parts, " ")
}

func substitute(format string, args []gjson.Result) (text string, unused []gjson.Result) {
	var out strings.Builder
	for i := 0; i < len(format); i++ {
		switch {
		case strings.HasPrefix(format[i:], "%%"):
			out.WriteByte('%')
			i++
		case format[i] == '%' && i+1 < len(format) && len(args) > 0 && strings.IndexByte("sdifoOc", format[i+1]) >= 0:
			if i++; format[i] != 'c' { // %c takes a style.
				out.WriteString(formatValue(args[0]))
			}
			args = args[1:]
		default:
			out.WriteByte(format[i])
		}
	}
	return out.String(), args
}

// formatValue writes a Runtime.RemoteObject.
func formatValue(object gjson.Result) string {
	if preview := object.Get("preview"); preview.Exists() {
		return formatPreview(preview, object.Get("description").Str)
	}
	if value := object.Get("value"); value.Type == gjson.String {
		return value.Str
	} else if value.Exists() {
		return cmp.Or(object.Get("description").Str, value.Raw)
	}
	return cmp.Or(object.Get("description").Str, object.Get("type").Str)
}

func formatPreview(preview gjson.Result, description string) string {
	subtype := preview.Get("subtype").Str
	switch kind := preview.Get("type").Str; {
	case kind == "string":
		return strconv.Quote(description)
	case kind != "object", subtype == "error", subtype == "date", subtype == "regexp", subtype == "node", subtype == "null":
		return description
	}
	isList := subtype == "array" || subtype == "typedarray"
	parts := previewParts(preview, isList)
	if preview.Get("overflow").Bool() {
		parts = append(parts, "…")
	}
	inside := strings.Join(parts, ", ")
	switch {
	case isList:
		return "[" + inside + "]"
	case description == "Object":
		return "{" + inside + "}"
	}
	return description + " {" + inside + "}"
}

func previewParts(preview gjson.Result, isList bool) (parts []string) {
	nested := func(inner gjson.Result) string { return formatPreview(inner, inner.Get("description").Str) }
	if entries := preview.Get("entries"); entries.Exists() {
		for _, entry := range entries.Array() {
			part := nested(entry.Get("value"))
			if key := entry.Get("key"); key.Exists() {
				part = nested(key) + " => " + part
			}
			parts = append(parts, part)
		}
		return parts
	}
	for _, property := range preview.Get("properties").Array() {
		name, kind := property.Get("name").Str, property.Get("type").Str
		part := cmp.Or(property.Get("value").Str, kind)
		switch inner := property.Get("valuePreview"); {
		case inner.Exists():
			part = nested(inner)
		case kind == "string":
			part = strconv.Quote(property.Get("value").Str)
		case part == "Object":
			part = "{…}"
		}
		if _, err := strconv.Atoi(name); err != nil || !isList {
			part = name + ": " + part
		}
		parts = append(parts, part)
	}
	return parts
}
