package exports

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"github.com/tacit/tacit/internal/memory"
)

// MaxDocumentBytes is the size past which a document is refused. It is held in memory, unlike a file of lines.
const MaxDocumentBytes = 1 << 30

// IsDocument reports whether a file that starts so, past any comments, is a JSON document and not a row on each line.
func IsDocument(head []byte) bool {
	first, rest, _ := bytes.Cut(bytes.TrimSpace(head), []byte("\n"))
	first = bytes.TrimSpace(first)
	switch {
	case string(first) == "[": // brackets may also stand around rows that each have a line
		second, _, _ := bytes.Cut(bytes.TrimSpace(rest), []byte("\n"))
		return !json.Valid(bytes.TrimRight(second, ", \t\r"))
	case string(first) == "{" || bytes.HasPrefix(first, []byte("[")):
		return true
	}
	decoder := json.NewDecoder(bytes.NewReader(head))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		return false
	}
	for decoder.More() {
		key, _ := decoder.Token()
		switch key {
		case "memories", "export_metadata", "observations", "exportedAt", "exported_at":
			return true
		}
		if key == "content" || decoder.Decode(new(json.RawMessage)) != nil {
			break
		}
	}
	return false
}

// ReadDocument returns the rows of a tool's export or of a plain list, or of several of them one after another.
// A row's fault is in the row. With an error there are no rows.
func ReadDocument(data []byte) ([]Row, error) {
	switch {
	case len(data) > MaxDocumentBytes:
		return nil, memory.InvalidError("the file is over the limit of 1 GiB: split it, or write a row on each line")
	case !utf8.Valid(data):
		return nil, memory.InvalidError("the file is not UTF-8: save it as UTF-8, or as UTF-16 with a byte order mark")
	}
	rows, err := readValues(data)
	if err != nil {
		// Comments and trailing commas become spaces, so lines keep their numbers.
		if standard, lenient := hujson.Standardize(append(slices.Clip(data), '\n')); lenient == nil {
			rows, err = readValues(standard)
		}
	}
	rows = joinChunks(rows)
	findProjectsInTags(rows)
	return rows, err
}

// A document is being read from start to end.
type document struct {
	*json.Decoder
	data    []byte
	counted int // the offset up to which lines have been counted
	line    int
}

func readValues(data []byte) ([]Row, error) {
	d := &document{Decoder: json.NewDecoder(bytes.NewReader(data)), data: data, line: 1}
	var rows []Row
	for d.next() != 0 {
		read := d.list
		if d.next() != '[' {
			read = d.object
		}
		more, err := read()
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, memory.InvalidError("the file ends in the middle of its JSON: export it again")
		}
		if err != nil {
			return nil, memory.InvalidError(fmt.Sprintf("the JSON is faulty in what starts on line %d", d.line))
		}
		rows = append(rows, more...)
	}
	return rows, nil
}

// next returns the first byte of the next value, or 0 at the end, and brings the count of lines up to it.
func (d *document) next() byte {
	rest := bytes.TrimLeft(d.data[d.InputOffset():], ",: \t\r\n")
	at := len(d.data) - len(rest)
	d.line += bytes.Count(d.data[d.counted:at], []byte("\n"))
	d.counted = at
	if len(rest) == 0 {
		return 0
	}
	return rest[0]
}

// list reads a plain list, whose entries are rows of any format, or just texts.
func (d *document) list() ([]Row, error) { return d.rows(Convert) }

func (d *document) rows(convert func(Fields) Row) ([]Row, error) {
	if _, err := d.Token(); err != nil {
		return nil, err
	}
	var rows []Row
	for d.More() {
		first := d.next()
		var value json.RawMessage
		if err := d.Decode(&value); err != nil {
			return nil, err
		}
		row := Row{Err: memory.InvalidError("an entry of the list is neither an object nor a text")}
		var fields Fields
		if first == '"' {
			row = convert(Fields{"content": value})
		} else if first == '{' && json.Unmarshal(value, &fields) == nil {
			row = convert(fields)
		}
		row.Line = d.line
		rows = append(rows, row)
	}
	_, err := d.Token()
	return rows, err
}

// object reads a tool's export, of which only the lists of memories count: never its prompts. Any other object is one row.
func (d *document) object() ([]Row, error) {
	line, others, isExport := d.line, Fields{}, false
	if open, err := d.Token(); open != json.Delim('{') {
		return nil, errors.Join(err, errors.New("not an object"))
	}
	var rows []Row
	for d.More() {
		token, err := d.Token()
		if err != nil {
			return nil, err
		}
		key, _ := token.(string)
		if convert := converterFor(key, others); convert != nil && !others.hasAny("content") && d.next() != '"' {
			more, err := d.rowsOrNull(convert)
			if err != nil {
				return nil, err
			}
			rows, isExport = append(rows, more...), true
			continue
		}
		var value json.RawMessage
		if err := d.Decode(&value); err != nil {
			return nil, err
		}
		others[key] = value
	}
	if isExport {
		findProjectsInSessions(rows, others["sessions"])
	} else {
		rows = []Row{Convert(others)}
		rows[0].Line = line
	}
	_, err := d.Token()
	return rows, err
}

// rowsOrNull also takes null, as engram writes an empty list.
func (d *document) rowsOrNull(convert func(Fields) Row) ([]Row, error) {
	if d.next() == '[' {
		return d.rows(convert)
	}
	return nil, d.Decode(new([]Fields))
}

// converterFor returns the reader for the rows under a key of an export, given the members before it, or nil.
func converterFor(key string, before Fields) func(Fields) Row {
	switch {
	case key == "memories" && before.hasAny("export_metadata"):
		return memoryService().convert
	case key == "summaries", key == "observations" && before.hasAny("exportedAt"):
		return claudeMem().convert
	case key == "observations" && before.hasAny("exported_at"):
		return engram().convert
	case key == "memories", key == "observations":
		return Convert
	}
	return nil
}
