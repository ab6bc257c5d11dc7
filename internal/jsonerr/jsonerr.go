// Package jsonerr puts the errors of encoding/json in the terms of the file that was read.
package jsonerr

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"bicorn/internal/source"
)

// Explain returns the place and the cause of an error in decoding text, which stands at start.
func Explain(start source.Pos, text string, err error) (source.Pos, string) {
	offset, cause := int64(0), err.Error()
	if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = bad.Offset
	} else if bad, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset, cause = bad.Offset, fmt.Sprintf("expected %s, found %.40s", kind(bad.Type), bad.Value)
		if key := bad.Field[strings.LastIndexByte(bad.Field, '.')+1:]; key != "" {
			cause = fmt.Sprintf("in %q: %s", strings.ToLower(key), cause)
		}
	}
	return start.After(text[:min(max(int(offset)-1, 0), len(text))]), cause
}

func kind(t reflect.Type) string {
	if text := reflect.TypeFor[encoding.TextUnmarshaler](); t.Implements(text) || reflect.PointerTo(t).Implements(text) {
		return "a string"
	}
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		return "an object"
	case reflect.Slice:
		return "a list"
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Float64:
		return "a number"
	}
	return "an integer"
}
