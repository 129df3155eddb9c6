package privacy

import (
	"encoding/json"
	"slices"
	"strconv"
)

func (p *pass) learnJSON(raw json.RawMessage) {
	editJSON(raw, func(_, value string) string {
		p.learn(value)
		return value
	})
}

// scrubJSON scrubs each key, string and number, and leaves every other byte as it is.
func (p *pass) scrubJSON(raw json.RawMessage) json.RawMessage {
	return editJSON(raw, func(key, value string) string {
		value = p.scrub(value).Text
		// Only its key shows the value of {"password": "…"} to be a credential.
		if meaningOf(key) != meansNothing && len(findCredentials(strconv.Quote(key)+": "+strconv.Quote(value))) > 0 {
			return SecretMask
		}
		return value
	})
}

// editJSON returns a copy of raw in which edit has rewritten the strings and
// numbers. Each comes with the key that it stands under, and a key with none.
// What is not JSON is edited as one text.
func editJSON(raw json.RawMessage, edit func(key, value string) string) json.RawMessage {
	if len(raw) == 0 {
		return slices.Clone(raw)
	}
	if !json.Valid(raw) {
		return json.RawMessage(edit("", string(raw)))
	}
	text, key := storable(string(raw)), ""
	out := make(json.RawMessage, 0, len(text))
	for i := 0; i < len(text); {
		value, end := scalarAt(text, i)
		if end == i {
			if text[i] == '}' {
				key = ""
			}
			out, i = append(out, text[i]), i+1
			continue
		}
		isKey := at(text, skip(text, end, space)) == ':'
		if isKey {
			key = ""
		}
		if edited := edit(key, value); edited == value {
			out = append(out, text[i:end]...)
		} else {
			literal, _ := json.Marshal(edited) // a string always encodes
			out = append(out, literal...)
		}
		if isKey {
			key = value[max(0, len(value)-maxNameBytes):]
		}
		i = end
	}
	return out
}

// scalarAt decodes the string or number at i in valid JSON. If there is neither, end is i.
func scalarAt(text string, i int) (value string, end int) {
	if is(text[i], digit|dash) {
		end = skip(text, i, opaque)
		return text[i:end], end
	}
	if text[i] != '"' {
		return "", i
	}
	for end = i + 1; text[end] != '"'; end++ {
		if text[end] == '\\' {
			end++
		}
	}
	_ = json.Unmarshal([]byte(text[i:end+1]), &value) // the text is valid
	return value, end + 1
}
