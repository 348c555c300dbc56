package audit

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"fixvenue/book"
	"fixvenue/internal/audit/message"
	"fixvenue/internal/audit/sheet"
	"fixvenue/internal/audit/store/storetest"
	"fixvenue/internal/audit/when"
)

// table returns what write writes as CSV, with each row by its columns' names.
func table(t *testing.T, write func(io.Writer) (int, error)) (rows []map[string]string) {
	t.Helper()
	var out strings.Builder
	count, err := write(&out)
	check(t, err)
	lines, err := csv.NewReader(strings.NewReader(out.String())).ReadAll()
	if check(t, err); count != len(lines)-1 {
		t.Fatalf("%d rows were counted, and %d written", count, len(lines)-1)
	}
	for _, line := range lines[1:] {
		row := map[string]string{}
		for i, cell := range line {
			row[lines[0][i]] = cell
		}
		rows = append(rows, row)
	}
	return rows
}

func TestGeneratedHistory(t *testing.T) {
	history, open := generate(t, storetest.Plan{Messages: 12_000, Shards: 2, SnapshotEvery: 500, Span: 50 * time.Hour})
	r, ctx, middle := open(), t.Context(), book.Time(history.Sample.Time.UnixNano())
	orders := func(span when.Span) []map[string]string {
		return table(t, func(w io.Writer) (int, error) {
			return r.WriteOrders(ctx, w, sheet.CSV, Export{Scope: Scope{Span: span}})
		})
	}
	all := orders(when.Span{})

	t.Run("every message is found, in either order", func(t *testing.T) {
		var found [2][]string
		for i := range found {
			_, err := r.Messages(ctx, Search{Backward: i == 1}, func(m *message.Message) error {
				found[i] = append(found[i], string(m.Raw))
				return nil
			})
			check(t, err)
		}
		if slices.Reverse(found[1]); len(found[0]) != history.Messages || !slices.Equal(found[0], found[1]) {
			t.Errorf("found %d and %d of %d", len(found[0]), len(found[1]), history.Messages)
		}
		tally, err := r.Messages(ctx, Search{Limit: 3}, func(*message.Message) error { return nil })
		if check(t, err); tally != (Tally{3, true}) {
			t.Errorf("a limit gives %+v", tally)
		}
	})

	t.Run("an export is in order, and its parts add up to it", func(t *testing.T) {
		cut := middle + book.Time(time.Hour)
		parts := slices.Concat(orders(when.Span{To: middle}), orders(when.Span{From: middle, To: cut}), orders(when.Span{From: cut}))
		if diff := cmp.Diff(all, parts); diff != "" {
			t.Errorf("(-whole +parts):\n%.2000s", diff)
		}
		if !slices.IsSortedFunc(all, func(a, b map[string]string) int { return strings.Compare(a["time"], b["time"]) }) {
			t.Error("the shards are not merged by time")
		}
	})

	t.Run("the book has the export's open orders, by its priority times", func(t *testing.T) {
		open := map[string]map[string]string{}
		for _, row := range orders(when.Span{To: middle + 1}) {
			if open[row["order_id"]] = row; row["symbol"] != "SYM1" || row["remaining_quantity"] == "0" || row["order_id"] == "" {
				delete(open, row["order_id"])
			}
		}
		stood, err := r.Book(ctx, "SYM1", Point{Time: middle})
		check(t, err)
		rows := table(t, func(w io.Writer) (int, error) { return stood.WriteOrders(w, sheet.CSV, 0) })
		if len(rows) != len(open) || len(rows) < 10 {
			t.Fatalf("the book has %d orders, and the export %d", len(rows), len(open))
		}
		for i, row := range rows {
			record, ahead := open[row["order_id"]], open[rows[max(i-1, 0)]["order_id"]]
			if record["displayed_quantity"] != row["shown"] || ahead["price"] == row["price"] && ahead["priority_time"] > record["priority_time"] {
				t.Errorf("%v is behind %v, and exported as %v", row, ahead, record)
			}
		}
	})

	t.Run("days add up", func(t *testing.T) {
		days, messages := map[string]bool{}, 0
		for _, row := range table(t, func(w io.Writer) (int, error) { return r.WriteDaily(ctx, w, sheet.CSV, Scope{}) }) {
			in, _ := strconv.Atoi(row["in"])
			out, _ := strconv.Atoi(row["out"])
			days[row["date"]], messages = true, messages+in+out
		}
		if len(days) != 3 || messages != history.Messages {
			t.Errorf("%d of %d messages, on %v", messages, history.Messages, days)
		}
	})
}

func TestAWrongClockMovesNoOtherRecordsDay(t *testing.T) {
	var got []string
	days := daily[int]{write: func(date string, _ [2]string, count *int) error {
		got = append(got, date+" "+strconv.Itoa(*count))
		return nil
	}}
	for _, hour := range []int{23, 24, 23, 24 * 365, 25, 48, 72} {
		*days.row(second(hour*3600), nil, nil)++
	}
	if check(t, days.finish()); strings.Join(got, ",") != "2027-01-04 2,2027-01-05 2,2027-01-06 1,2027-01-07 1,2028-01-04 1" {
		t.Errorf("the days are %q", got)
	}
}
