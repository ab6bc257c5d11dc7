// Package replay spells the choices of a run as the values of command-line flags, and reads them back.
package replay

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"bicorn/logic/num"
)

const (
	maxInputs   = 1 << 24 // bounds what a list of inputs may expand to
	leastRepeat = 4       // fewer equal inputs in a row read better spelled out
)

// FormatInputs returns inputs separated by commas, with "1x1000" for a thousand ones in a row.
func FormatInputs(inputs []num.Int) string {
	var items []string
	for len(inputs) > 0 {
		count := 1
		for count < len(inputs) && inputs[count].Eq(inputs[0]) {
			count++
		}
		if count < leastRepeat {
			items, count = append(items, inputs[0].String()), 1
		} else {
			items = append(items, fmt.Sprintf("%sx%d", inputs[0], count))
		}
		inputs = inputs[count:]
	}
	return strings.Join(items, ",")
}

// ParseInputs reads what FormatInputs wrote.
func ParseInputs(text string) ([]num.Int, error) {
	var inputs []num.Int
	for _, item := range items(text) {
		value, count := counted(item)
		if count < 1 {
			return nil, fmt.Errorf("%q is neither a decimal integer nor one with a count, such as 1x1000", item)
		}
		if count > int64(maxInputs-len(inputs)) {
			return nil, fmt.Errorf("there are more inputs than the limit of %d", maxInputs)
		}
		inputs = append(inputs, slices.Repeat([]num.Int{value}, int(count))...)
	}
	return inputs, nil
}

// counted reads VALUE or VALUExCOUNT. The count is 0 if item is neither.
func counted(item string) (value num.Int, count int64) {
	digits, times, repeated := strings.Cut(item, "x")
	if !repeated {
		times = "1"
	}
	value, ok := num.Parse(digits)
	count, err := strconv.ParseInt(times, 10, 64)
	if !ok || err != nil {
		return value, 0
	}
	return value, count
}

// FormatInitial returns values as "a=1,b=2", in the order of their names.
func FormatInitial(values map[string]num.Int) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		pairs = append(pairs, name+"="+values[name].String())
	}
	return strings.Join(pairs, ",")
}

// ParseInitial reads what FormatInitial wrote.
func ParseInitial(text string) (map[string]num.Int, error) {
	values := map[string]num.Int{}
	for _, item := range items(text) {
		name, digits, _ := strings.Cut(item, "=")
		value, ok := num.Parse(strings.TrimSpace(digits))
		if !ok {
			return nil, fmt.Errorf("%q is not of the form NAME=INTEGER", item)
		}
		values[strings.TrimSpace(name)] = value
	}
	return values, nil
}

func items(text string) []string {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	list := strings.Split(text, ",")
	for i := range list {
		list[i] = strings.TrimSpace(list[i])
	}
	return list
}
