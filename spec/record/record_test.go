package record

import (
	"reflect"
	"strings"
	"testing"

	"github.com/bufbuild/protocompile"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"

	"fixvenue/book"
)

// fill gives every field of a struct a different value, and returns them by lower-case name.
func fill(v reflect.Value, values map[string]reflect.Value) map[string]reflect.Value {
	for field, value := range v.Fields() {
		n := len(values) + 1
		switch {
		case value.Kind() == reflect.Struct:
			fill(value, values)
			continue
		case value.Kind() == reflect.Pointer || field.Name == "Legs":
			continue // TestControlFollowsTheSchema has these
		case value.Kind() == reflect.String:
			value.SetString(field.Name)
		case value.CanInt():
			value.SetInt(int64(n) << 33)
		case value.CanUint():
			value.SetUint(uint64(n))
		case value.Kind() == reflect.Bool:
			value.SetBool(true)
		default:
			value.SetBytes([]byte(field.Name))
		}
		values[strings.ToLower(field.Name)] = value
	}
	return values
}

// parse reads data with the Protobuf library, as another system would.
func parse(t *testing.T, name protoreflect.Name, data []byte) *dynamicpb.Message {
	t.Helper()
	files, err := (&protocompile.Compiler{Resolver: &protocompile.SourceResolver{}}).Compile(t.Context(), "venue.proto")
	if err != nil {
		t.Fatal(err)
	}
	message := dynamicpb.NewMessage(files[0].Messages().ByName(name))
	if err := proto.Unmarshal(data, message); err != nil || len(message.GetUnknown()) > 0 {
		t.Fatalf("%s: %v, unknown fields %q", name, err, message.GetUnknown())
	}
	return message
}

// agrees checks that each field of the schema holds the value of the Go field of the same name.
func agrees(t *testing.T, message protoreflect.Message, values map[string]reflect.Value) {
	t.Helper()
	fields := message.Descriptor().Fields()
	scalars := 0
	for i := range fields.Len() {
		field := fields.Get(i)
		if field.Message() != nil {
			continue
		}
		scalars++
		got := reflect.ValueOf(message.Get(field).Interface())
		want := values[strings.ReplaceAll(string(field.Name()), "_", "")]
		if !want.IsValid() || !reflect.DeepEqual(got.Convert(want.Type()).Interface(), want.Interface()) {
			t.Errorf("%s is %v, want %v", field.FullName(), got, want)
		}
	}
	if scalars != len(values) {
		t.Errorf("the schema has %d fields, and Go %d", scalars, len(values))
	}
}

func only(t *testing.T, items Items) []byte {
	t.Helper()
	item, err := items.Next()
	if err != nil || len(items) > 0 {
		t.Fatalf("%v, with %d bytes left", err, len(items))
	}
	return item
}

func same[T any](t *testing.T, got, want T, err error) {
	t.Helper()
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("decoded %+v, %v\nwant    %+v", got, err, want)
	}
}

func TestCommandFollowsTheSchema(t *testing.T) {
	var cmd, decoded book.Command
	values := fill(reflect.ValueOf(&cmd).Elem(), map[string]reflect.Value{})
	cmd.Seq = 0 // the reader gives it
	delete(values, "seq")
	item := only(t, AppendCommand(nil, &cmd))
	agrees(t, parse(t, "Command", item), values)
	err := DecodeCommand(item, &decoded)
	same(t, decoded, cmd, err)
	same(t, SessionOf(item), cmd.Session, nil)
}

func TestEventFollowsTheSchema(t *testing.T) {
	var ev, decoded book.Event
	values := fill(reflect.ValueOf(&ev).Elem(), map[string]reflect.Value{})
	item := only(t, AppendEvent(nil, &ev))
	agrees(t, parse(t, "Event", item), values)
	err := DecodeEvent(item, &decoded)
	same(t, decoded, ev, err)
	same(t, FirmOf(item), ev.Firm, nil)
	same(t, SessionOf(only(t, AppendEvent(nil, &book.Event{Kind: book.Noted}))), nil, nil)
}

func TestControlFollowsTheSchema(t *testing.T) {
	var control book.Control
	values := fill(reflect.ValueOf(&control).Elem(), map[string]reflect.Value{})
	ev, decodedEvent := book.Event{Control: &control}, book.Event{}
	item := only(t, AppendEvent(nil, &ev))
	message := parse(t, "Event", item)
	agrees(t, message.Get(message.Descriptor().Fields().ByName("control")).Message(), values)
	err := DecodeEvent(item, &decodedEvent)
	same(t, decodedEvent, ev, err)

	control.Legs = []book.Event{{Session: []byte("ALICE")}, {Maker: true}}
	cmd, decoded := book.Command{Control: &control}, book.Command{}
	item = only(t, AppendCommand(nil, &cmd))
	parse(t, "Command", item)
	err = DecodeCommand(item, &decoded)
	same(t, decoded, cmd, err)
}

func TestChunkFollowsTheSchema(t *testing.T) {
	var chunk Chunk
	values := fill(reflect.ValueOf(&chunk).Elem(), map[string]reflect.Value{})
	item := only(t, AppendChunk(nil, &chunk))
	agrees(t, parse(t, "Chunk", item), values)
	decoded, err := DecodeChunk(item)
	same(t, decoded, chunk, err)
}

func TestSectionFollowsTheSchema(t *testing.T) {
	var entry Entry
	entryValues := fill(reflect.ValueOf(&entry).Elem(), map[string]reflect.Value{})
	entry.Shard = 3
	section := Section{Session: []byte("ALICE"), Epoch: 2, Number: 12, Refused: []uint32{10, 11}, Entries: AppendEntry(nil, &entry)}
	section.Position = Position{Mark: Mark{Resets: 4, NextOut: 5}, NextIn: 6, Firm: []byte("ACME"), Dialect: 2, Spent: []byte("{}"), Cursors: []Cursor{{}, {Event: 7, Unanswered: 8, Earlier: Link{Number: 3}}}}
	section.Previous.Offset, section.Began, section.Rewinds, section.Gatherings = 9, 13, 14, make([]Gathering, 1)
	gatheringValues := fill(reflect.ValueOf(&section.Gatherings[0]).Elem(), map[string]reflect.Value{})
	section.Gatherings[0].Shards = 2
	skipValues := fill(reflect.ValueOf(&section.Skip).Elem(), map[string]reflect.Value{})

	item := only(t, AppendSection(nil, &section))
	message := parse(t, "Section", item)
	in := func(m protoreflect.Message, name protoreflect.Name) protoreflect.Value {
		return m.Get(m.Descriptor().Fields().ByName(name))
	}
	get := func(name protoreflect.Name) protoreflect.Value { return in(message, name) }
	agrees(t, get("entries").List().Get(0).Message(), entryValues)
	agrees(t, get("gatherings").List().Get(0).Message(), gatheringValues)
	agrees(t, get("skip").Message(), skipValues)
	cursor := get("cursors").List().Get(1).Message()
	same(t, []uint64{in(cursor, "event").Uint(), in(cursor, "unanswered").Uint(), in(in(cursor, "earlier").Message(), "number").Uint()}, []uint64{7, 8, 3}, nil)
	same(t, []uint64{get("epoch").Uint(), get("number").Uint(), get("resets").Uint(), get("next_out").Uint(), get("next_in").Uint()}, []uint64{2, 12, 4, 5, 6}, nil)

	same(t, get("refused").List().Get(1).Uint(), 11, nil)

	var decoded Section
	err := DecodeSection(item, &decoded)
	same(t, decoded, section, err)
	decodedEntry, err := decoded.Entries.Next()
	same(t, decodedEntry, entry, err)
}

func TestBatchFollowsTheSchema(t *testing.T) {
	items := AppendEvent(AppendEvent(nil, &book.Event{Kind: book.Noted}), &book.Event{Kind: book.Listed})
	batch := Batch{Writer: 1<<64 - 1, Counter: 1<<64 - 2, Epoch: 1<<64 - 3, First: 1<<64 - 4, Chain: Chain{Seen: 1<<64 - 5, Link: [32]byte{1, 31: 2}}, Items: items}
	data := batch.Encode()
	if len(data)-len(items) > MaxHeader {
		t.Errorf("the header takes %d bytes", len(data)-len(items))
	}
	message := parse(t, "Batch", data)
	fields := message.Descriptor().Fields()
	for name, want := range map[protoreflect.Name]uint64{"version": Version, "writer": 1<<64 - 1, "counter": 1<<64 - 2, "epoch": 1<<64 - 3, "first": 1<<64 - 4, "seen": 1<<64 - 5} {
		same(t, message.Get(fields.ByName(name)).Uint(), want, nil)
	}
	same(t, message.Get(fields.ByName("items")).List().Len(), 2, nil)
	decoded, err := DecodeBatch(data)
	same(t, decoded, batch, err)
}

func TestUnknownVersionIsRefused(t *testing.T) {
	if _, err := DecodeBatch(putInt(nil, 1, 2)); err == nil || !strings.Contains(err.Error(), "version 2") {
		t.Errorf("got %v", err)
	}
}

func TestCodingAllocatesNothing(t *testing.T) {
	var ev, decoded book.Event
	fill(reflect.ValueOf(&ev).Elem(), map[string]reflect.Value{})
	buffer := make(Items, 0, 1024)
	allocs := testing.AllocsPerRun(100, func() {
		items := AppendEvent(buffer, &ev)
		item, _ := items.Next()
		_ = DecodeEvent(item, &decoded)
	})
	same(t, allocs, 0, nil)
}

// Whatever decodes must encode to something that decodes the same.
func FuzzRecords(f *testing.F) {
	var ev book.Event
	fill(reflect.ValueOf(&ev).Elem(), map[string]reflect.Value{})
	f.Add((&Batch{Items: AppendEvent(nil, &ev)}).Encode())
	f.Add((&Batch{Items: AppendSection(nil, &Section{Position: Position{Cursors: []Cursor{{Event: 1, Unanswered: 2}}}, Entries: AppendEntry(nil, &Entry{Kind: Sent})})}).Encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		batch, err := DecodeBatch(data[:min(len(data), 1<<20)])
		for err == nil && len(batch.Items) > 0 {
			var item []byte
			item, err = batch.Items.Next()
			stable(t, item, DecodeCommand, AppendCommand)
			stable(t, item, DecodeEvent, AppendEvent)
			stable(t, item, DecodeSection, AppendSection)
			_, _ = DecodeChunk(item)
			var section Section
			for err := DecodeSection(item, &section); err == nil && len(section.Entries) > 0; {
				_, err = section.Entries.Next()
			}
		}
	})
}

func stable[T any](t *testing.T, item []byte, decode func([]byte, *T) error, encode func(Items, *T) Items) {
	t.Helper()
	var first, second T
	if len(item) > 1<<18 || decode(item, &first) != nil {
		return
	}
	encoded := encode(nil, &first)
	err := decode(only(t, encoded), &second)
	same(t, encode(nil, &second), encoded, err)
}
