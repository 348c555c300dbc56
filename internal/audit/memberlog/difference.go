package memberlog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"fixvenue/internal/audit/message"
	"fixvenue/internal/audit/sheet"
)

// Difference is a message that only one side has, or that the two have in different forms.
type Difference struct{ Log, Journal *message.Message }

// pair matches up the forms of one message: those with its direction and number and, failing the same SendingTime,
// the same type. Numbers alone would not do, since they start again at each reset.
func pair(log, journal []message.Message) (differences []Difference) {
	for i := range log {
		differences = append(differences, Difference{Log: &log[i]})
	}
	taken := make([]bool, len(journal))
	for _, tag := range []int{message.SendingTime, message.MsgType} {
		key := func(m *message.Message) [4]string {
			return [...]string{string(m.Direction), m.Get(message.MsgSeqNum), m.Get(message.PossDupFlag), m.Get(tag)}
		}
		waiting := map[[4]string][]int{}
		for i := range journal {
			if k := key(&journal[i]); !taken[i] {
				waiting[k] = append(waiting[k], i)
			}
		}
		for i := range differences {
			d := &differences[i]
			if k := key(d.Log); d.Journal == nil && len(waiting[k]) > 0 {
				d.Journal, taken[waiting[k][0]], waiting[k] = &journal[waiting[k][0]], true, waiting[k][1:]
			}
		}
	}
	for i := range journal {
		if !taken[i] {
			differences = append(differences, Difference{Journal: &journal[i]})
		}
	}
	slices.SortStableFunc(differences, func(a, b Difference) int { return cmp.Compare(claimedTime(a.either()), claimedTime(b.either())) })
	return differences
}

func (d Difference) either() *message.Message { return cmp.Or(d.Journal, d.Log) }

// Columns are those of Write.
var Columns = []string{"difference", "line", "sending_time", "direction", "seq", "type", "details"}

// Write writes the difference as a row.
func (d Difference) Write(w *sheet.Writer) error {
	m := d.either()
	var kind, details string
	switch {
	case d.Journal == nil:
		kind, details = "only in the file", m.Details()
	case d.Log == nil:
		kind, details = "only in the journal", m.Details()
	default:
		kind, details = "changed", changes(d.Log.Raw, d.Journal.Raw)
	}
	if w.Word(kind); d.Log != nil {
		w.Count(int64(d.Log.Line))
	} else {
		w.Skip(1)
	}
	w.Time(claimedTime(m))
	w.Word(string(m.Direction))
	w.Count(int64(m.Number(message.MsgSeqNum)))
	w.String(m.Type())
	w.String(details)
	return w.End()
}

func changes(log, journal []byte) string {
	var tags []int
	values := map[int]*[2][]string{}
	for side, raw := range [][]byte{log, journal} {
		for _, f := range message.Fields(raw) {
			if values[f.Tag] == nil {
				tags, values[f.Tag] = append(tags, f.Tag), &[2][]string{}
			}
			values[f.Tag][side] = append(values[f.Tag][side], string(sheet.AppendWord(nil, []byte(cmp.Or(f.Meaning, f.Value)))))
		}
	}
	var phrases []string
	for _, tag := range tags {
		if v := values[tag]; tag != message.BodyLength && tag != message.CheckSum && !slices.Equal(v[0], v[1]) {
			phrases = append(phrases, fmt.Sprintf("%s is %s in the file and %s in the journal", message.Name(tag),
				cmp.Or(strings.Join(v[0], ", "), "absent"), cmp.Or(strings.Join(v[1], ", "), "absent")))
		}
	}
	return cmp.Or(strings.Join(phrases, "; "), "the same fields, in another order")
}
