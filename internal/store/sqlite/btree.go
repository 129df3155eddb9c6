package sqlite

import (
	"bytes"
	"encoding/binary"
	"math"
	"unicode/utf8"
)

// The first byte of a b-tree's page. A table without row ids is stored like an index.
const (
	indexInterior = 0x02
	tableInterior = 0x05
	indexLeaf     = 0x0a
	tableLeaf     = 0x0d
)

// A record is a table's row or an index's entry. Each value is nil, or an int64, float64, string or []byte.
type record struct {
	values   []any
	rowid    int64
	hasRowid bool
}

// A node is what could be read of a b-tree's page.
type node struct {
	records  []record
	children []uint32
	damaged  bool
}

func (p *pages) node(number uint32) node {
	page := p.read(number)
	header := page
	if number == 1 {
		header = page[fileHeaderSize:]
	}
	var n node
	kind, pointers := header[0], header[8:]
	interior := kind == indexInterior || kind == tableInterior
	if interior {
		n.children, pointers = []uint32{binary.BigEndian.Uint32(pointers)}, pointers[4:]
	}
	cells := int(binary.BigEndian.Uint16(header[3:]))
	if !interior && kind != indexLeaf && kind != tableLeaf || 2*cells > len(pointers) {
		return node{damaged: true}
	}
	for i := range cells {
		offset := int(binary.BigEndian.Uint16(pointers[2*i:]))
		if offset < 8 || offset > pageSize-4 {
			n.damaged = true
			continue
		}
		cell := page[offset:]
		if interior {
			n.children, cell = append(n.children, binary.BigEndian.Uint32(cell)), cell[4:]
		}
		if kind == tableInterior {
			continue
		}
		r, ok := p.record(cell, kind == tableLeaf)
		if ok {
			n.records = append(n.records, r)
		}
		n.damaged = n.damaged || !ok
	}
	return n
}

func (p *pages) record(cell []byte, hasRowid bool) (record, bool) {
	r := record{hasRowid: hasRowid}
	size, cell := varint(cell)
	maxLocal := int64((pageSize-12)*64/255 - 23)
	if hasRowid {
		r.rowid, cell = varint(cell)
		maxLocal = pageSize - 35
	}
	payload, ok := p.payload(cell, size, maxLocal)
	if ok {
		r.values, ok = decodeValues(payload)
	}
	return r, ok
}

// payload joins the part of a record that is in its cell to the rest, which is in a chain of overflow pages.
func (p *pages) payload(cell []byte, size, maxLocal int64) ([]byte, bool) {
	if size <= 0 || size > int64(p.count)*pageSize {
		return nil, false
	}
	if size <= maxLocal {
		return cell[:min(size, int64(len(cell)))], size <= int64(len(cell))
	}
	const minLocal, perOverflowPage = (pageSize-12)*32/255 - 23, pageSize - 4
	local := minLocal + (size-minLocal)%perOverflowPage
	if local > maxLocal {
		local = minLocal
	}
	if local+4 > int64(len(cell)) {
		return nil, false
	}
	payload, next := bytes.Clone(cell[:local]), binary.BigEndian.Uint32(cell[local:])
	for int64(len(payload)) < size {
		if next == 0 || next > p.count {
			return nil, false
		}
		page := p.read(next)
		payload, next = append(payload, page[4:]...), binary.BigEndian.Uint32(page)
	}
	return payload[:size], next == 0
}

// decodeValues fails unless the record's header accounts for each of its bytes, and its text is text.
func decodeValues(payload []byte) ([]any, bool) {
	headerSize, rest := varint(payload)
	start := int64(len(payload) - len(rest))
	if headerSize <= start || headerSize > int64(len(payload)) {
		return nil, false
	}
	var values []any
	types, body := payload[start:headerSize], payload[headerSize:]
	for len(types) > 0 {
		var serialType int64
		serialType, types = varint(types)
		size := valueSize(serialType)
		if size < 0 || size > int64(len(body)) {
			return nil, false
		}
		value, ok := decodeValue(serialType, body[:size])
		if !ok {
			return nil, false
		}
		values, body = append(values, value), body[size:]
	}
	return values, len(body) == 0
}

// valueSize is negative for what is no serial type.
func valueSize(serialType int64) int64 {
	switch {
	case serialType >= 12:
		return (serialType - 12) / 2
	case serialType >= 0:
		return [...]int64{0, 1, 2, 3, 4, 6, 8, 8, 0, 0, -1, -1}[serialType]
	}
	return -1
}

func decodeValue(serialType int64, data []byte) (any, bool) {
	switch {
	case serialType == 0:
		return nil, true
	case serialType <= 6:
		n := int64(int8(data[0]))
		for _, b := range data[1:] {
			n = n<<8 | int64(b)
		}
		return n, true
	case serialType == 7:
		return math.Float64frombits(binary.BigEndian.Uint64(data)), true
	case serialType <= 9:
		return serialType - 8, true
	case serialType%2 == 0:
		return data, true
	}
	return string(data), utf8.Valid(data) && bytes.IndexByte(data, 0) < 0
}

// varint reads SQLite's big-endian variable-length integer, or gives -1 if data ends first.
func varint(data []byte) (n int64, rest []byte) {
	for i, b := range data {
		if i == 8 {
			return n<<8 | int64(b), data[i+1:]
		}
		n = n<<7 | int64(b&0x7f)
		if b < 0x80 {
			return n, data[i+1:]
		}
	}
	return -1, nil
}
