package jsonfile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const space = " \t\r\n"

// Set puts value under keys, creating the objects on the way. An equal value is left as it is written.
func (f *File) Set(value any, keys ...string) error {
	node, err := f.render(value, len(keys))
	if err != nil {
		return err
	}
	if old := f.Get(keys...); old != nil {
		if !bytes.Equal(Standard(old), Standard(&node)) {
			old.Value = node.Value
		}
		return nil
	}
	last := len(keys) - 1
	parent, err := f.container(struct{}{}, keys[:last])
	if err != nil {
		return err
	}
	object, ok := parent.Value.(*hujson.Object)
	if !ok {
		return f.wrongKind(parent, keys[:last], "an object")
	}
	node.BeforeExtra = hujson.Extra(" ")
	if n := len(object.Members); n > 0 {
		node.AfterExtra = trailingComma(&object.Members[n-1].Value)
	}
	name := hujson.Value{BeforeExtra: f.openLine(&object.AfterExtra, len(object.Members), last), Value: hujson.String(keys[last])}
	object.Members = append(object.Members, hujson.ObjectMember{Name: name, Value: node})
	return nil
}

// Append adds value to the array under keys, creating it if need be.
func (f *File) Append(value any, keys ...string) error {
	node, err := f.render(value, len(keys)+1)
	if err != nil {
		return err
	}
	parent, err := f.container([]struct{}{}, keys)
	if err != nil {
		return err
	}
	array, ok := parent.Value.(*hujson.Array)
	if !ok {
		return f.wrongKind(parent, keys, "a list")
	}
	if n := len(array.Elements); n > 0 {
		node.AfterExtra = trailingComma(&array.Elements[n-1])
	}
	node.BeforeExtra = f.openLine(&array.AfterExtra, len(array.Elements), len(keys))
	array.Elements = append(array.Elements, node)
	return nil
}

// Delete removes the value under keys and reports whether there was one. The comments before it stay.
func (f *File) Delete(keys ...string) bool {
	if f.Get(keys...) == nil {
		return false
	}
	last := len(keys) - 1
	holder := f.Get(keys[:last]...)
	i := index(holder, keys[last])
	switch parent := holder.Value.(type) {
	case *hujson.Object:
		parent.Members = remove(parent.Members, i, &parent.AfterExtra, func(m *hujson.ObjectMember) (_, _ *hujson.Extra) {
			return &m.Name.BeforeExtra, &m.Value.AfterExtra
		})
	case *hujson.Array:
		parent.Elements = remove(parent.Elements, i, &parent.AfterExtra, func(v *hujson.Value) (_, _ *hujson.Extra) {
			return &v.BeforeExtra, &v.AfterExtra
		})
	}
	return true
}

// Prune deletes the object or array under keys if it holds nothing, not even a comment, and so on upwards.
func (f *File) Prune(keys ...string) {
	for ; len(keys) > 0; keys = keys[:len(keys)-1] {
		v := f.Get(keys...)
		if v == nil {
			continue
		}
		if text := (hujson.Value{Value: v.Value}).String(); text != "{}" && text != "[]" {
			return
		}
		f.Delete(keys...)
	}
}

// remove takes item i out of a container whose text before the closing bracket is closing.
func remove[T any](items []T, i int, closing *hujson.Extra, around func(*T) (before, after *hujson.Extra)) []T {
	before, _ := around(&items[i])
	following := closing
	if i+1 < len(items) {
		following, _ = around(&items[i+1])
	}
	if comments := bytes.TrimRight(*before, space); len(comments) > 0 {
		if !bytes.Contains(*following, []byte("\n")) {
			comments = *before
		}
		*following = slices.Concat(comments, []byte(*following))
	}
	_, after := around(&items[i])
	hadComma := *after != nil
	items = slices.Delete(items, i, i+1)
	switch {
	case len(items) == 0 && closing.IsStandard():
		*closing = nil
	case len(items) > 0 && i == len(items): // the new last item ends as the old one did
		_, after = around(&items[i-1])
		if hadComma {
			*after = append(hujson.Extra{}, *after...)
		} else {
			*closing, *after = slices.Concat(*after, *closing), nil
		}
	}
	return items
}

// container returns the value under keys, which becomes empty if it is missing or null.
func (f *File) container(empty any, keys []string) (*hujson.Value, error) {
	if v := f.Get(keys...); v == nil || v.Value.Kind() == 'n' {
		if err := f.Set(empty, keys...); err != nil {
			return nil, err
		}
	}
	return f.Get(keys...), nil
}

func (f *File) wrongKind(v *hujson.Value, keys []string, want string) error {
	return fmt.Errorf("%s:%d: %q must be %s", f.Path, f.Line(v), strings.Join(keys, "."), want)
}

// trailingComma returns what makes a new last item end as the old one did.
func trailingComma(last *hujson.Value) hujson.Extra {
	if last.AfterExtra == nil {
		return nil
	}
	return hujson.Extra{}
}

// openLine makes room for a last item in a container at depth, and returns the text that goes before it.
// Comments before the closing bracket stay with the item that they followed.
// A bracket on the last item's line stays there, so that deleting the new item restores the text.
func (f *File) openLine(closing *hujson.Extra, items, depth int) hujson.Extra {
	newline, indent := f.style()
	comments := bytes.TrimRight(*closing, space)
	if items == 0 || len(comments) > 0 || bytes.Contains(*closing, []byte("\n")) {
		*closing = hujson.Extra(newline + strings.Repeat(indent, depth))
	}
	return slices.Concat(comments, []byte(newline+strings.Repeat(indent, depth+1)))
}

// style returns the file's line ending and its unit of indentation.
func (f *File) style() (newline, indent string) {
	newline, indent = "\n", "  "
	if bytes.Contains(f.text, []byte("\r\n")) {
		newline = "\r\n"
	}
	if root, ok := f.root.Value.(*hujson.Object); ok && len(root.Members) > 0 {
		before := root.Members[0].Name.BeforeExtra
		if i := bytes.LastIndexByte(before, '\n'); i >= 0 && before[i:].IsStandard() {
			indent = string(before[i+1:])
		}
	}
	return newline, indent
}

// render formats value as it should look at depth.
func (f *File) render(value any, depth int) (hujson.Value, error) {
	newline, indent := f.style()
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(strings.Repeat(indent, depth), indent)
	if err := encoder.Encode(value); err != nil {
		return hujson.Value{}, err
	}
	return hujson.Parse(bytes.ReplaceAll(bytes.TrimSpace(text.Bytes()), []byte("\n"), []byte(newline)))
}
