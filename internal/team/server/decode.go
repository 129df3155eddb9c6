package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"reflect"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// A request type with defaults sets them before it is decoded.
type defaulter interface{ setDefaults() }

// decode fills a request's struct from the body of a POST or PUT, and otherwise from the query.
func decode(r *http.Request, into any) error {
	if _, ok := into.(*none); ok {
		return nil
	}
	if d, ok := into.(defaulter); ok {
		d.setDefaults()
	}
	if r.Method != http.MethodPost && r.Method != http.MethodPut {
		return decodeQuery(r, reflect.ValueOf(into).Elem())
	}
	body, err := readBody(r)
	if err != nil {
		return err
	}
	if isZekra(r) {
		body = withoutUnderscores(body)
	}
	return explainJSON(json.Unmarshal(body, into))
}

func readBody(r *http.Request) ([]byte, error) {
	body, err := io.ReadAll(r.Body)
	switch _, tooLarge := errors.AsType[*http.MaxBytesError](err); {
	case err == nil, tooLarge:
		return bytes.TrimPrefix(body, []byte("\uFEFF")), err
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, refusal{http.StatusRequestTimeout, "the request's body did not arrive in time"}
	}
	return nil, invalidf("the request's body broke off")
}

// withoutUnderscores lets source_ref stand for sourceRef, as Zekra does. Letter case is the decoder's job.
func withoutUnderscores(body []byte) []byte {
	var fields map[string]json.RawMessage
	if json.Unmarshal(body, &fields) != nil {
		return body
	}
	renamed := make(map[string]json.RawMessage, len(fields))
	for name, value := range fields {
		renamed[strings.ReplaceAll(name, "_", "")] = value
	}
	body, _ = json.Marshal(renamed) // it was JSON a moment ago
	return body
}

func explainJSON(err error) error {
	wrongType, isWrongType := errors.AsType[*json.UnmarshalTypeError](err)
	_, isWrongTime := errors.AsType[*time.ParseError](err)
	switch {
	case err == nil:
		return nil
	case isWrongType && wrongType.Field == "":
		return invalidf("the body must be a JSON object")
	case isWrongType:
		return invalidf("%s must be %s", wrongType.Field[strings.LastIndex(wrongType.Field, ".")+1:], describeKind(wrongType.Type.Kind()))
	case isWrongTime:
		return invalidf("a time must be RFC 3339, such as 2026-01-05T09:00:00Z")
	}
	return invalidf("the body is not valid JSON: %v", err)
}

func describeKind(kind reflect.Kind) string {
	switch kind {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Float64:
		return "a number"
	case reflect.Slice:
		return "a list"
	case reflect.Struct, reflect.Map:
		return "an object"
	default:
		return "a whole number"
	}
}

// decodeQuery fills the string, bool and integer fields that the query names by their JSON names.
func decodeQuery(r *http.Request, into reflect.Value) error {
	query := r.URL.Query()
	for field, value := range into.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		text := query.Get(name)
		if text == "" {
			continue
		}
		if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
			return invalidf("%s must be UTF-8 text", name)
		}
		var err error
		switch value.Kind() {
		case reflect.String:
			value.SetString(text)
		case reflect.Bool:
			var on bool
			on, err = strconv.ParseBool(text)
			value.SetBool(on)
		default:
			var n int64
			n, err = strconv.ParseInt(text, 10, 64)
			value.SetInt(n)
		}
		if err != nil {
			return invalidf("%s must be %s", name, describeKind(value.Kind()))
		}
	}
	return nil
}

// required refuses a field that is missing or blank.
func required(name, value string) error {
	if strings.TrimSpace(value) == "" {
		return invalidf("%s is required", name)
	}
	return nil
}

// within refuses a number outside its range.
func within[T int | float64](name string, value, least, most T) error {
	if value < least || value > most {
		return invalidf("%s must be between %v and %v", name, least, most)
	}
	return nil
}

// plausible refuses a time that is given, and could not be stored and written back as RFC 3339.
func plausible(name string, t time.Time) error {
	if t.IsZero() {
		return nil
	}
	return within("the year of "+name, t.UTC().Year(), 1, 9998)
}
